package claims

import (
	"cmp"
	"maps"
	"slices"

	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/linediff"
)

// FindRenames pairs the files that have gone from the worktree, as they last were, with the new
// ones that they have become. It returns the new names by the old.
func FindRenames(gone, arrived map[string]*fsfile.File, isPossible func(from, to string) bool) map[string]string {
	type pairing struct {
		from, to string
		likeness float64
	}
	arrivedLines := map[string]map[string]bool{}
	for name, file := range arrived {
		arrivedLines[name] = wordedLinesOf(file)
	}
	var pairings []pairing
	arrivals := slices.Sorted(maps.Keys(arrived))
	for _, from := range slices.Sorted(maps.Keys(gone)) {
		lines := wordedLinesOf(gone[from])
		for _, to := range arrivals {
			likeness := likenessOf(lines, arrivedLines[to])
			if gone[from].Size() > 0 && gone[from].Equal(arrived[to]) {
				likeness = ownVersion
			}
			if likeness >= leastLikeness && isPossible(from, to) {
				pairings = append(pairings, pairing{from, to, likeness})
			}
		}
	}
	slices.SortStableFunc(pairings, func(a, b pairing) int { return cmp.Compare(b.likeness, a.likeness) })

	// A file that was renamed twice, with a patch before each time, has gone from two names.
	renamed := map[string]string{}
	for _, p := range pairings {
		if renamed[p.from] == "" {
			renamed[p.from] = p.to
		}
	}
	return renamed
}

// IsNearer reports whether file has more in common with one than with other.
func IsNearer(file, one, other *fsfile.File) bool {
	lines := wordedLinesOf(file)
	return likenessOf(lines, wordedLinesOf(one)) > likenessOf(lines, wordedLinesOf(other))
}

func likenessOf(one, other map[string]bool) float64 {
	return float64(countShared(one, other)) / float64(max(len(one), len(other), 1))
}

func wordedLinesOf(file *fsfile.File) map[string]bool {
	lines := map[string]bool{}
	if linediff.HasRuns(file) {
		text, _ := file.Text() // what cannot be read is like nothing
		addWordedLines(lines, text)
	}
	return lines
}
