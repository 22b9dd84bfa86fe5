package patch

import (
	"slices"
	"strings"
)

// MergeApart makes the changes that one and other each made to base, if they are
// plainly apart: wherever a change of one is followed by a change of the other,
// a line between them occurs just once in each of the three files. No way of
// diffing can slide a change across such a line. It returns nil otherwise.
func MergeApart(base, one, other *File) *File {
	type change struct {
		span
		side int
	}
	var original string
	var sides [2]string
	var changes []change
	for side, file := range []*File{one, other} {
		before, after, spans, err := compare(base, file)
		if err != nil || len(spans) == 0 {
			return nil
		}
		original, sides[side] = before, after
		for _, s := range spans {
			changes = append(changes, change{s, side})
		}
	}
	slices.SortStableFunc(changes, func(a, b change) int { return a.oldFrom - b.oldFrom })

	// Each test of a line reads the files, so the tests are rationed.
	tests := 64
	separates := func(line string) bool {
		for _, text := range []string{original, sides[0], sides[1]} {
			if onlyIndex(text, line) < 0 {
				return false
			}
		}
		return true
	}
	var merged pieces
	at := 0
	for i, c := range changes {
		if i > 0 && c.side != changes[i-1].side {
			apart := false
			for line := range strings.Lines(original[at:max(at, c.oldFrom)]) {
				if tests--; tests < 0 {
					return nil
				}
				if apart = separates(line); apart {
					break
				}
			}
			if !apart {
				return nil
			}
		}
		merged.add(original[at:c.oldFrom])
		merged.add(sides[c.side][c.newFrom:c.newTo])
		at = c.oldTo
	}
	merged.add(original[at:])
	return NewFileAt(other.Mode, &merged, merged.size)
}
