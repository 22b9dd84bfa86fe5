package git

import (
	"io/fs"
	"time"

	"git-codex-patch/patch/unixstat"
)

// StatData is what the index remembers of a file, cut to 32 bits as git does.
// The device is left out, as git leaves it out of its comparisons.
type StatData struct {
	Changed, Modified Stamp
	Inode, UID, GID   uint32
	Size              uint32
}

type Stamp struct {
	Seconds, Nanoseconds uint32
}

func StampOf(t time.Time) Stamp { return Stamp{uint32(t.Unix()), uint32(t.Nanosecond())} }

func (s Stamp) Time() time.Time { return time.Unix(int64(s.Seconds), int64(s.Nanoseconds)) }

// StatOf knows only the size and the modification time on Windows, which just makes git read the file once more.
func StatOf(info fs.FileInfo) StatData {
	data := StatData{Modified: StampOf(info.ModTime()), Size: uint32(info.Size())}
	if stat, ok := unixstat.Of(info); ok {
		data.Changed = StampOf(stat.Changed)
		data.Inode, data.UID, data.GID = uint32(stat.Inode), uint32(stat.UID), uint32(stat.GID)
	}
	return data
}
