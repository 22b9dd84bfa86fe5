package fsfile

import (
	"io/fs"
	"os"
	"reflect"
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
	// Making or removing another link to the file, as the patch itself may, moves its change time too.
	linksExplainIt := now.Links != then.Links
	return now.SameFile(then) && (now.Changed.Equal(then.Changed) || linksExplainIt)
}

// IsAt reports whether name is still the very file that f was read from or written to, and unchanged.
func (f *File) IsAt(fsys billy.Filesystem, name string) bool {
	info, err := fsys.Lstat(name)
	if err != nil || !f.Describes(info) {
		return false
	}
	same, err := f.hasSameBytesAs(fsys, name, info)
	return same && err == nil
}

// StandsFor reports whether replacing the file at name, which info describes, would
// lose nothing that f does not have. It may be another file than the one that f was
// read from, as it is after a rollback, if it has the same bytes, mode and access.
func (f *File) StandsFor(fsys billy.Filesystem, name string, info fs.FileInfo) (bool, error) {
	if f.Describes(info) {
		return f.hasSameBytesAs(fsys, name, info)
	}
	// A large file is read through its handle, so f itself would show an edit that was made in place.
	if _, loaded := f.Loaded(); !loaded && !isAnotherFile(info, f.Stat) {
		return false, nil
	}
	if info.Mode() != f.Stat.Mode() || info.Size() != f.Stat.Size() {
		return false, nil
	}
	now, err := Read(fsys, name, info)
	if err != nil {
		return false, err
	}
	return now.Equal(f) && reflect.DeepEqual(now.Access, f.Access), nil
}

// isAnotherFile is false when in doubt.
func isAnotherFile(one, other fs.FileInfo) bool {
	first, isUnix := unixstat.Of(one)
	second, _ := unixstat.Of(other)
	return isUnix && !first.SameFile(second)
}

// hasSameBytesAs is for a file that looks unchanged. An edit can keep the size and the
// modification time, so unless the change time rules one out, the bytes are compared.
func (f *File) hasSameBytesAs(fsys billy.Filesystem, name string, info fs.FileInfo) (bool, error) {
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
	same := NewAt(0, handle, info.Size()).Equal(f)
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
