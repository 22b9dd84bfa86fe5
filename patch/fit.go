package patch

import (
	"fmt"
	"slices"
	"sort"

	"git-codex-patch/patch/internal/match"
)

// fit is the result of seeking the old lines of a chunk.
type fit struct {
	outcome fitOutcome
	start   int   // for fitsOnce
	starts  []int // for fitsSeveralTimes
}

// fitOutcome is how many places are left for a chunk once every rule has had its say.
type fitOutcome int

const (
	fitsNowhere fitOutcome = iota
	fitsOnce
	fitsSeveralTimes
)

func fitAt(start int) fit { return fit{outcome: fitsOnce, start: start} }

// fitAmong is the fit of a chunk that may start on any of starts, of which there is at least one.
func fitAmong(starts []int) fit {
	if len(starts) > 1 {
		return fit{outcome: fitsSeveralTimes, starts: starts}
	}
	return fitAt(starts[0])
}

// fitOldLines seeks c, a reading of the chunk with an index, by its old lines.
func (p *placer) fitOldLines(index int, c *chunk, within scope) fit {
	if p.rules.startsOnAnchor && within.belowNewAnchor {
		if found := p.fitOnAnchor(c, within.from-1); found.outcome != fitsNowhere {
			return found
		}
	}
	first, ok := p.matcher.Find(c.old, p.strictestTier(index, within), within.from)
	if !ok {
		return fit{outcome: fitsNowhere}
	}

	switch {
	case !p.rules.weighsPlaces:
		return fitAt(first.Start)
	case len(within.anchors) > 0:
		return fitAt(p.firstOrNumbered(c, first))
	case index == 0 && c.changes():
		// No earlier chunk has moved the cursor, so nothing says that the first match is the one meant.
		return nearestToNumber(c, p.placesThatLeaveRoom(c, first.Tier))
	case c.source.Range != nil:
		return nearestToNumber(c, p.placesAroundNumber(c, first))
	}
	return fitAt(first.Start)
}

// strictestTier returns the tier to start seeking a chunk at. Below an anchor, a line that
// differs only in trailing space must win against an exact one in the next function.
func (p *placer) strictestTier(index int, within scope) match.Tier {
	if p.rules.staysNearAnchor && (len(within.anchors) > 0 || p.followsContextOnly(index)) {
		return match.TrailingSpace
	}
	return match.Exact
}

// fitOnAnchor seeks a chunk whose first old line is its anchor over again, as in "@@ def f():"
// followed by " def f():". That could also mean the next such line, so a second place is ambiguous.
func (p *placer) fitOnAnchor(c *chunk, anchorLine int) fit {
	if _, repeatsAnchor := p.matcher.TierAt(c.old[:1], anchorLine); !repeatsAnchor {
		return fit{outcome: fitsNowhere}
	}
	first, ok := p.matchOnOrBelow(c, anchorLine)
	if !ok {
		return fit{outcome: fitsNowhere}
	}

	numbered, hasNumber := c.numberedStart()
	var starts []int
	for start := range p.matcher.Places(c.old, max(first.Tier, match.TrailingSpace), first.Start) {
		if hasNumber && start == numbered {
			return fitAt(start)
		}
		starts = append(starts, start)
	}
	if len(starts) > 1 {
		return fitAmong(starts)
	}
	return fitAt(first.Start)
}

// matchOnOrBelow prefers a match on line, however loose, to a better one further down.
func (p *placer) matchOnOrBelow(c *chunk, line int) (match.Match, bool) {
	if tier, ok := p.matcher.TierAt(c.old, line); ok {
		return match.Match{Start: line, Tier: tier}, true
	}
	return p.matcher.Find(c.old, match.TrailingSpace, line)
}

// firstOrNumbered picks between the first match below an anchor and the line in the chunk's header.
// Models miscount lines, so only a number that is exactly right outweighs the anchor.
func (p *placer) firstOrNumbered(c *chunk, first match.Match) int {
	numbered, hasNumber := c.numberedStart()
	if !hasNumber || numbered < first.Start {
		return first.Start
	}
	if tier, ok := p.matcher.TierAt(c.old, numbered); ok && tier <= first.Tier {
		return numbered
	}
	return first.Start
}

// placesThatLeaveRoom lists the first place of the first chunk, and each further
// one below which the later chunks can all be found.
func (p *placer) placesThatLeaveRoom(c *chunk, tier match.Tier) []int {
	starts := p.matcher.AllPlaces(c.old, tier)
	further := starts[1:]
	leavesNoRoom := func(i int) bool {
		_, failures := p.inOrder(1, further[i]+len(c.old), 1)
		return slices.ContainsFunc(failures, (*failure).isMiss)
	}
	if len(further) == 0 || leavesNoRoom(0) {
		return starts[:1]
	}
	// The lower a place is, the less room it leaves. The first of them is known to leave enough.
	withRoom := max(1, sort.Search(len(further), leavesNoRoom))
	return starts[:1+withRoom]
}

// placesAroundNumber returns the last place above the line in the chunk's header and
// the first from that line on, as far as there are such. No other can be the nearest.
func (p *placer) placesAroundNumber(c *chunk, first match.Match) []int {
	numbered, _ := c.numberedStart()
	var around []int
	for start := range p.matcher.Places(c.old, first.Tier, first.Start) {
		if start >= numbered {
			return append(around, start)
		}
		around = append(around[:0], start)
	}
	return around
}

// nearestToNumber narrows starts down to those nearest to the line in the chunk's header, if it has one.
// It reuses the memory of starts, which can be as long as the file.
func nearestToNumber(c *chunk, starts []int) fit {
	numbered, hasNumber := c.numberedStart()
	if !hasNumber {
		return fitAmong(starts)
	}
	distance := func(start int) int { return max(start-numbered, numbered-start) }
	nearest := slices.MinFunc(starts, func(a, b int) int { return distance(a) - distance(b) })
	return fitAmong(slices.DeleteFunc(starts, func(start int) bool { return distance(start) > distance(nearest) }))
}

// ambiguous refuses a chunk that fits at each of starts.
// It reuses the memory of starts, which can be as long as the file.
func (p *placer) ambiguous(c *chunk, starts []int) *Error {
	const mostShown = 4
	var excerpts []Excerpt
	for _, start := range starts[:min(len(starts), mostShown)] {
		excerpt := excerptAround(p.text, start, len(c.old))
		excerpt.Place = start + 1
		excerpts = append(excerpts, excerpt)
	}
	lineNumbers := starts
	for i := range lineNumbers {
		lineNumbers[i]++
	}
	message := fmt.Sprintf("the chunk fits in %d places, at lines %s", len(lineNumbers), listNumbers(lineNumbers))
	err := c.fail(CodeAmbiguous, message)
	err.NearestLine = lineNumbers[0]
	err.Excerpts = excerpts
	return err.hint("add context lines, or an '@@ line' anchor, that only the right place has")
}
