//go:build linux || darwin

package store

import (
	"io/fs"
	"syscall"
	"time"
)

func systemStat(info fs.FileInfo) (data statData, device uint32) {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return data, 0
	}
	return statData{changed: stampOf(time.Unix(changeTime(stat))), inode: uint32(stat.Ino), uid: stat.Uid, gid: stat.Gid}, uint32(stat.Dev)
}
