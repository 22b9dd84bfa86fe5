package gitfs

import (
	"io"

	"git-codex-patch/gitfs/internal/diff"
	"git-codex-patch/patch"
)

// DiffChanges returns a delta as git can express it. A move is a rename only
// from a path that is gone to one that was free, and a file that becomes a link,
// or the reverse, is deleted and added.
func DiffChanges(delta *patch.Delta) []patch.Change {
	return diff.Changes(delta)
}

// WriteDiff writes a delta as a diff that git apply turns into the same tree,
// with radius lines of context.
func (r *Repository) WriteDiff(w io.Writer, delta *patch.Delta, radius int) error {
	return diff.Write(w, r.location.Format, delta, radius)
}
