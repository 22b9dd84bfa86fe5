package store

import (
	"io/fs"
	"time"

	"git-codex-patch/patch/unixstat"
)

// statData is what the index remembers of a file, cut to 32 bits as git does.
// The device is left out, as git leaves it out of its comparisons.
type statData struct {
	changed, modified stamp
	inode, uid, gid   uint32
	size              uint32
}

type stamp struct {
	seconds, nanoseconds uint32
}

func stampOf(t time.Time) stamp { return stamp{uint32(t.Unix()), uint32(t.Nanosecond())} }

func (s stamp) time() time.Time { return time.Unix(int64(s.seconds), int64(s.nanoseconds)) }

// statOf knows only the size and the modification time on Windows, which just makes git read the file once more.
func statOf(info fs.FileInfo) statData {
	data := statData{modified: stampOf(info.ModTime()), size: uint32(info.Size())}
	if stat, ok := unixstat.Of(info); ok {
		data.changed = stampOf(stat.Changed)
		data.inode, data.uid, data.gid = uint32(stat.Inode), uint32(stat.UID), uint32(stat.GID)
	}
	return data
}
