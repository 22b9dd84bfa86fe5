package git

import (
	"io/fs"
	"time"

	"git-codex-patch/patch/unixstat"
)

// StatData is what the index remembers of a file, cut to 32 bits as git does.
// The device is left out, as git leaves it out of its comparisons.
type StatData struct {
	// Changed and Modified are the file's ctime and mtime.
	Changed, Modified Stamp
	// Inode, UID and GID are the file's number, owner and group.
	Inode, UID, GID uint32
	// Size is the file's length. Git sets it to zero to make itself read the file again.
	Size uint32
}

// StatOf returns the stat data that git would keep for a file. On Windows it knows
// only the size and the modification time, which just makes git read the file once more.
func StatOf(info fs.FileInfo) StatData {
	data := StatData{Modified: StampOf(info.ModTime()), Size: uint32(info.Size())}
	if stat, ok := unixstat.Of(info); ok {
		data.Changed = StampOf(stat.Changed)
		data.Inode = uint32(stat.Inode)
		data.UID = uint32(stat.UID)
		data.GID = uint32(stat.GID)
	}
	return data
}

// Stamp is a time as the index holds it.
type Stamp struct {
	// Seconds count from 1970, and Nanoseconds from the start of that second.
	Seconds, Nanoseconds uint32
}

// StampOf converts from Go's form.
func StampOf(t time.Time) Stamp {
	return Stamp{Seconds: uint32(t.Unix()), Nanoseconds: uint32(t.Nanosecond())}
}

// Time converts to Go's form.
func (s Stamp) Time() time.Time { return time.Unix(int64(s.Seconds), int64(s.Nanoseconds)) }
