package patch

import (
	"io/fs"
	"os"
	"time"

	"github.com/go-git/go-billy/v5"

	"git-codex-patch/patch/unixstat"
)

// Describes reports whether info, a fresh look at the disk, shows the file as its
// Stat does. A filesystem that keeps no metadata of its own is taken on trust.
func (f *File) Describes(info fs.FileInfo) bool {
	if f.Stat == nil || f.Stat.Sys() == nil {
		return true
	}
	if info.Size() != f.Stat.Size() || info.Mode() != f.Stat.Mode() || !info.ModTime().Equal(f.Stat.ModTime()) {
		return false
	}
	now, isUnix := unixstat.Of(info)
	if !isUnix {
		canCompare := os.SameFile(info, info) // false unless package os made it
		return !canCompare || os.SameFile(info, f.Stat)
	}
	then, _ := unixstat.Of(f.Stat)
	// Making or removing another link to the file, as the patch itself may, also counts as a change of it.
	return now.SameFile(then) && (now.Changed.Equal(then.Changed) || now.Links != then.Links)
}

// IsAt reports whether name still holds f, which was read from there or written there.
func (f *File) IsAt(fsys billy.Filesystem, name string) bool {
	info, err := fsys.Lstat(name)
	if err != nil {
		return false
	}
	same, err := f.isStillAt(fsys, name, info)
	return same && err == nil
}

// isStillAt reports whether name, which info describes, still holds f. An edit can keep
// the size and the modification time, so unless the change time rules one out, the bytes are compared.
func (f *File) isStillAt(fsys billy.Filesystem, name string, info fs.FileInfo) (bool, error) {
	if !f.Describes(info) {
		return false, nil
	}
	if f.settled && sameChangeTime(info, f.Stat) {
		return true, nil
	}
	// A link cannot be edited in place, and of a large file there is no copy to compare with.
	if _, loaded := f.Loaded(); !loaded || f.IsLink() {
		return true, nil
	}
	handle, err := fsys.Open(name)
	if err != nil {
		return false, err
	}
	same := NewFileAt(0, handle, info.Size()).Equal(f)
	return same, handle.Close()
}

// A file's clock moves in steps of a few milliseconds, so two changes that are close enough get one time.
const coarsestTick = 100 * time.Millisecond

// hasSettled reports whether any further change to a file is sure to move its change time.
func hasSettled(info fs.FileInfo) bool {
	stat, isUnix := unixstat.Of(info)
	countsWholeSeconds := stat.Changed.Nanosecond() == 0
	return isUnix && !countsWholeSeconds && time.Since(stat.Changed) > coarsestTick
}

func sameChangeTime(one, other fs.FileInfo) bool {
	first, _ := unixstat.Of(one)
	second, _ := unixstat.Of(other)
	return first.Changed.Equal(second.Changed)
}
