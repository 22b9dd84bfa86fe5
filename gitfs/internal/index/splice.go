package index

import (
	"encoding/binary"
	"slices"
	"strings"

	"git-codex-patch/gitfs/internal/git"
)

// pieces is a file as the stretches of bytes that make it up. Most point into the old index.
type pieces [][]byte

func (p pieces) size() int {
	size := 0
	for _, piece := range p {
		size += len(piece)
	}
	return size
}

// splice returns the index with the updates made, less its checksum. The first piece
// is the header, and the second the old entries up to the first one that differs.
// worktree is where the files of racy entries are looked at.
func splice(old *table, worktree string, updates []git.Update) (pieces, error) {
	sorted := slices.Clone(updates)
	slices.SortFunc(sorted, func(a, b git.Update) int { return strings.Compare(a.Path, b.Path) })
	encoded, err := encodeEntries(sorted)
	if err != nil {
		return nil, err
	}
	next := assembly{old: old, worktree: worktree, racy: old.racy, pieces: pieces{headerAfter(old, sorted)}}
	for i, update := range sorted {
		start, end := old.stagesOf(update.Path)
		next.keepUpTo(start)
		next.dropUpTo(end)
		if update.Entry != nil {
			next.pieces = append(next.pieces, encoded[i])
		}
	}
	next.keepUpTo(old.count())
	return append(next.pieces, invalidateFolders(old.cacheTree, git.PathsOf(sorted))...), nil
}

// headerAfter returns the header of the index with the updates made.
func headerAfter(old *table, updates []git.Update) []byte {
	format := old.format
	count := old.count()
	for _, update := range updates {
		start, end := old.stagesOf(update.Path)
		count -= end - start
		if update.Entry == nil {
			continue
		}
		count++
		if update.Entry.IntentToAdd || update.Entry.SkipWorktree {
			format = formatExtendedFlags
		}
	}
	header := []byte(signature)
	header = binary.BigEndian.AppendUint32(header, format)
	return binary.BigEndian.AppendUint32(header, uint32(count))
}

// assembly builds a new index while it walks once through the entries of the old.
type assembly struct {
	old      *table
	worktree string
	position int   // the first old entry that has been neither kept nor dropped
	racy     []int // the racy entries that have not been passed yet
	pieces   pieces
}

// keepUpTo takes over the old entries before end. They go as one piece, unless one has to be smudged.
func (a *assembly) keepUpTo(end int) {
	end = max(end, a.position) // a damaged index may be out of order
	for len(a.racy) > 0 && a.racy[0] < end {
		i := a.racy[0]
		a.racy = a.racy[1:]
		wasDropped := i < a.position
		if !wasDropped && hidesChange(a.old.entry(i), a.old.written, a.worktree) {
			a.pieces = append(a.pieces, a.old.stretch(a.position, i), smudged(a.old.entry(i)))
			a.position = i + 1
		}
	}
	a.pieces = append(a.pieces, a.old.stretch(a.position, end))
	a.position = end
}

// dropUpTo leaves out the old entries before end.
func (a *assembly) dropUpTo(end int) { a.position = max(end, a.position) }
