package patch

import (
	"slices"
	"sort"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// span is a run of old lines and the new lines that stand in its place, as byte offsets.
type span struct {
	oldFrom, oldTo, newFrom, newTo int
}

// differences returns the spans in which two texts differ, by LF-terminated lines.
// If known is not nil, they differ nowhere else.
func differences(old, updated string, known []span) []span {
	if known == nil {
		known = unlikeStretches(old, updated)
	}
	var spans []span
	for _, s := range known {
		// Lines that only one side has need no telling apart.
		if onlyAdds, onlyRemoves := s.oldFrom == s.oldTo, s.newFrom == s.newTo; onlyAdds != onlyRemoves {
			spans = append(spans, s)
			continue
		}
		a, b := splitLines(old[s.oldFrom:s.oldTo]), splitLines(updated[s.newFrom:s.newTo])
		oldAt, newAt, oldLine, newLine := s.oldFrom, s.newFrom, 0, 0
		advance := func(toOld, toNew int) (int, int) {
			for ; oldLine < toOld; oldLine++ {
				oldAt += len(a[oldLine])
			}
			for ; newLine < toNew; newLine++ {
				newAt += len(b[newLine])
			}
			return oldAt, newAt
		}
		for _, d := range diffLines(a, b) {
			var found span
			found.oldFrom, found.newFrom = advance(d.Start, d.ReplStart)
			found.oldTo, found.newTo = advance(d.End, d.ReplEnd)
			spans = append(spans, found)
		}
	}
	return spans
}

func splitLines(text string) []string {
	return slices.AppendSeq(make([]string, 0, strings.Count(text, "\n")+1), strings.Lines(text))
}

// The library's search gives up after about this many differing lines.
const exactDiffLines = 100

// diffLines cuts a large job at the lines that each side has exactly once, as patience diff does.
func diffLines(a, b []string) []lcs.Diff {
	var cuts [][2]int
	if len(a)+len(b) > exactDiffLines {
		cuts = uniqueCommonLines(a, b)
	}
	var diffs []lcs.Diff
	i, j := 0, 0
	for _, cut := range append(cuts, [2]int{len(a), len(b)}) {
		left, right := a[i:cut[0]], b[j:cut[1]]
		switch {
		case slices.Equal(left, right):
		case len(left) == 0 || len(right) == 0 || len(left) == 1 && !slices.Contains(right, left[0]):
			diffs = append(diffs, lcs.Diff{Start: i, End: cut[0], ReplStart: j, ReplEnd: cut[1]})
		default:
			for _, d := range lcs.DiffLines(left, right) {
				diffs = append(diffs, lcs.Diff{Start: i + d.Start, End: i + d.End, ReplStart: j + d.ReplStart, ReplEnd: j + d.ReplEnd})
			}
		}
		i, j = cut[0]+1, cut[1]+1
	}
	return diffs
}

// uniqueCommonLines returns the longest run of such lines that keeps its order on both sides.
func uniqueCommonLines(a, b []string) [][2]int {
	// A line is known by where it last stands in b.
	lastInB := make(map[string]int32, min(len(b), mostPresized))
	repeated := make([]bool, len(b))
	for j, line := range b {
		before := len(lastInB)
		lastInB[line] = int32(j)
		repeated[j] = len(lastInB) == before
	}
	partners, taken := make([]int32, len(a)), make([]bool, len(b))
	for i, line := range a {
		partners[i] = -1
		if j, ok := lastInB[line]; ok {
			partners[i], repeated[j], taken[j] = j, repeated[j] || taken[j], true
		}
	}
	type link struct{ i, j, previous int32 }
	links := make([]link, 0, min(len(a), len(b)))
	var tails []int32 // tails[n] ends the best run of n+1 links
	for i, j := range partners {
		if j < 0 || repeated[j] {
			continue
		}
		n := len(tails)
		if n > 0 && links[tails[n-1]].j > j {
			n = sort.Search(n, func(n int) bool { return links[tails[n]].j > j })
		}
		previous := int32(-1)
		if n > 0 {
			previous = tails[n-1]
		}
		if n == len(tails) {
			tails = append(tails, 0)
		}
		tails[n] = int32(len(links))
		links = append(links, link{int32(i), j, previous})
	}
	run := make([][2]int, len(tails))
	for n, at := len(tails)-1, int32(0); n >= 0; n-- {
		if n == len(tails)-1 {
			at = tails[n]
		}
		run[n], at = [2]int{int(links[at].i), int(links[at].j)}, links[at].previous
	}
	return run
}
