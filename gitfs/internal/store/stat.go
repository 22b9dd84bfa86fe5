package store

import (
	"io/fs"
	"time"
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

func statOf(info fs.FileInfo) statData {
	data, _ := systemStat(info)
	data.modified, data.size = stampOf(info.ModTime()), uint32(info.Size())
	return data
}
