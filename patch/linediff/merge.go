package linediff

import (
	"slices"
	"strings"

	"git-codex-patch/patch/fsfile"
)

// sideChange is one change that one of two sides has made to their base.
type sideChange struct {
	span fsfile.Span
	side *comparison
}

// MergeApart makes the changes that one and other each made to base, if they are
// plainly apart: wherever a change of one is followed by a change of the other,
// a line between them occurs just once in each of the three files. No way of
// diffing can slide a change across such a line. It returns nil otherwise.
func MergeApart(base, one, other *fsfile.File) *fsfile.File {
	var sides [2]comparison
	var changes []sideChange
	for i, file := range []*fsfile.File{one, other} {
		var err error
		sides[i], err = compare(base, file)
		if err != nil || len(sides[i].spans) == 0 {
			return nil
		}
		for _, span := range sides[i].spans {
			changes = append(changes, sideChange{span, &sides[i]})
		}
	}
	slices.SortStableFunc(changes, func(a, b sideChange) int { return a.span.OldFrom - b.span.OldFrom })

	original := sides[0].old
	fences := fenceFinder{texts: []string{original, sides[0].updated, sides[1].updated}}
	var merged pieces
	copied := 0
	for i, change := range changes {
		between := original[copied:max(copied, change.span.OldFrom)]
		followsOtherSide := i > 0 && change.side != changes[i-1].side
		if followsOtherSide && !fences.anyIn(between) {
			return nil
		}
		merged.add(between)
		merged.add(change.side.added(change.span))
		copied = change.span.OldTo
	}
	merged.add(original[copied:])
	return fsfile.NewAt(other.Mode, &merged, merged.size)
}

// Each test of a line reads all three files, so a merge makes no more than this many.
const maxFenceTests = 64

// fenceFinder looks for lines that each of its texts has exactly once.
type fenceFinder struct {
	texts []string
	tests int
}

func (f *fenceFinder) anyIn(lines string) bool {
	for line := range strings.Lines(lines) {
		if f.tests == maxFenceTests {
			return false
		}
		f.tests++
		repeatsIn := func(text string) bool { return onlyIndex(text, line) < 0 }
		if !slices.ContainsFunc(f.texts, repeatsIn) {
			return true
		}
	}
	return false
}
