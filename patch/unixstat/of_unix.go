//go:build linux || darwin

package unixstat

import (
	"io/fs"
	"syscall"
	"time"
)

// Of returns false for a file that is not the operating system's, as on memfs.
func Of(info fs.FileInfo) (Stat, bool) {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return Stat{}, false
	}
	return Stat{
		Changed: time.Unix(changeTime(stat)),
		Device:  widen(stat.Dev), Inode: stat.Ino, Links: widen(stat.Nlink),
		UID: int(stat.Uid), GID: int(stat.Gid),
	}, true
}

// widen takes a field whose size differs between systems.
func widen[T uint16 | int32 | uint32 | uint64](number T) uint64 { return uint64(number) }
