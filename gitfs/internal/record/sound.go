package record

import (
	"strings"

	"git-codex-patch/gitfs/internal/git"
)

// isSound checks a description that has been read, since anyone may have edited the file.
// Paths are checked where they are used; ids are checked here, as they reach git's command line.
func (r *Record) isSound() bool {
	if !isIDOrEmpty(r.Head) || !isIDOrEmpty(r.RedoneAt) || !isSoundTempPrefix(r.TempPrefix) {
		return false
	}
	if r.Commit != nil && !r.Commit.isSound() {
		return false
	}
	for file := range r.allFiles() {
		if file == nil || !file.isSound(r.size) {
			return false
		}
	}
	return true
}

// isSoundTempPrefix matters because undo removes the files whose names start with it.
func isSoundTempPrefix(prefix string) bool {
	if prefix == "" {
		return true
	}
	return strings.HasPrefix(prefix, ".codex-patch-") && !strings.ContainsAny(prefix, `/\`)
}

func (c *Commit) isSound() bool {
	for _, id := range c.New {
		if !isIDOrEmpty(id) {
			return false
		}
	}
	return len(c.New) > 0 && isIDOrEmpty(c.Old)
}

func (f *File) isSound(recordSize int64) bool {
	for content := range f.contents() {
		if content.Blob == nil || !content.Blob.liesWithin(recordSize) {
			return false
		}
	}
	return isSoundEntry(f.Index) && isSoundEntry(f.IndexAfter())
}

// liesWithin leaves the pieces in other records to be checked when they are read.
func (b *Blob) liesWithin(recordSize int64) bool {
	for _, p := range b.Chain {
		if p.record == thisRecord && !p.liesWithin(recordSize) {
			return false
		}
	}
	last := b.lastPiece()
	return b.Size >= 0 && last.record == thisRecord && last.liesWithin(recordSize)
}

func (p piece) liesWithin(recordSize int64) bool {
	return p.offset >= 0 && p.Size >= 0 && p.Size <= recordSize-p.offset
}

func isSoundEntry(entry *git.Entry) bool { return entry == nil || git.IsObjectID(entry.ID) }

func isIDOrEmpty(id string) bool { return id == "" || git.IsObjectID(id) }
