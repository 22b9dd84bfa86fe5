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
	heads, err := encodeHeads(sorted)
	if err != nil {
		return nil, err
	}
	next := assembly{
		old: old, worktree: worktree, racy: old.racy, blockStarts: old.blockStarts(),
		pieces: pieces{headerAfter(old, sorted)}, size: headerSize,
	}
	for i, update := range sorted {
		start, end := old.stagesOf(update.Path)
		next.keepUpTo(start)
		next.startBlocks()
		next.dropUpTo(end)
		if update.Entry != nil {
			next.add(heads[i], []byte(update.Path))
		}
		if wasTracked := start < end; wasTracked != (update.Entry != nil) {
			next.addedOrRemoved = append(next.addedOrRemoved, update.Path)
		}
	}
	next.keepUpTo(old.count())
	next.flush()
	return append(next.pieces, next.extensionsAfter(sorted)...), nil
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
			format = max(format, formatExtendedFlags)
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

	position    int   // the first old entry that has been neither kept nor dropped
	keptFrom    int   // the old entries from this one up to position are kept, and not among the pieces yet
	racy        []int // the racy entries that have not been passed yet
	blockStarts []int // likewise, the entries that start a block
	// isAfterChange is set if the last entry so far is not the one that stood before position.
	isAfterChange bool

	pieces         pieces
	size, count    int // of the new index so far, in bytes and in entries
	lastNameLength int // of its last entry
	blocks         []block
	addedOrRemoved []string
}

// keepUpTo takes over the old entries before end. They go as one piece, unless one has to be written anew.
func (a *assembly) keepUpTo(end int) {
	for a.position < end {
		a.startBlocks()
		i := a.position
		for len(a.racy) > 0 && a.racy[0] < i {
			a.racy = a.racy[1:]
		}
		isRacy := len(a.racy) > 0 && a.racy[0] == i
		switch {
		case isRacy && a.old.hidesChange(i, a.worktree):
			a.rewrite(smudged(a.old.head(i)))
		case a.isAfterChange && a.old.format == formatSharedNames:
			a.rewrite(a.old.head(i))
		case isRacy:
			a.keepAsTheyAre(i + 1)
		default:
			a.keepAsTheyAre(min(end, firstOr(a.racy, end), firstOr(a.blockStarts, end)))
		}
	}
}

func firstOr(list []int, fallback int) int {
	if len(list) == 0 {
		return fallback
	}
	return list[0]
}

func (a *assembly) keepAsTheyAre(end int) {
	a.size += len(a.old.stretch(a.position, end))
	a.count += end - a.position
	a.lastNameLength = int(a.old.head(end-1).flags() & nameLengthMask)
	a.position = end
	a.isAfterChange = false
}

// rewrite keeps the old entry at the position, with another head or after another name.
func (a *assembly) rewrite(head entryHead) {
	name := a.old.name(a.position)
	a.dropUpTo(a.position + 1)
	a.add(head, name)
	a.isAfterChange = false
}

// dropUpTo leaves out the old entries before end.
func (a *assembly) dropUpTo(end int) {
	a.flush()
	a.isAfterChange = a.isAfterChange || end > a.position
	a.position = max(end, a.position) // a damaged index may be out of order
	a.keptFrom = a.position
}

// add writes an entry. It must follow dropUpTo, which has flushed those before it.
func (a *assembly) add(head entryHead, name []byte) {
	entry := slices.Clone(head.data)
	if a.old.format == formatSharedNames {
		// It shares nothing with the name before, so that it may also start a block.
		entry = appendVarint(entry, a.lastNameLength)
		entry = append(append(entry, name...), 0)
	} else {
		entry = append(entry, name...)
		entry = append(entry, make([]byte, paddedSize(len(entry))-len(entry))...)
	}
	a.pieces = append(a.pieces, entry)
	a.size += len(entry)
	a.count++
	a.lastNameLength = len(name)
	a.isAfterChange = true
}

func (a *assembly) flush() {
	a.pieces = append(a.pieces, a.old.stretch(a.keptFrom, a.position))
	a.keptFrom = a.position
}

// startBlocks makes the next entry the first of each block that has been reached.
func (a *assembly) startBlocks() {
	for len(a.blockStarts) > 0 && a.blockStarts[0] <= a.position {
		a.blocks = append(a.blocks, block{offset: a.size, first: a.count})
		a.blockStarts = a.blockStarts[1:]
	}
}
