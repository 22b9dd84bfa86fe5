package patch

import (
	"cmp"

	"git-codex-patch/patch/linediff"
)

// Unified returns the @@ blocks of a unified diff from old to updated, either of
// which may be nil, with radius lines of context around each difference.
func Unified(old, updated *File, radius int) (string, error) {
	return linediff.Unified(old, updated, radius)
}

// LineCounts returns how many lines the change adds and removes. A binary file has none.
func (c Change) LineCounts() (added, removed int, binary bool) {
	counts := linediff.Count(cmp.Or(c.Old, c.Overwritten), c.New, MaxFileSize)
	return counts.Added, counts.Removed, counts.Binary
}
