package patch

import (
	"slices"

	"git-codex-patch/patch/internal/match"
)

// anyOrder rescues a hunk whose chunks are out of order or share context. It
// accepts only chunks that have one place in the whole file and do not disturb each other.
func (p *placer) anyOrder() ([]place, bool) {
	var places []place
	// A chunk of only context serves as an anchor, so the next chunk may not go above it.
	floor := 0
	for index, c := range p.chunks {
		within, failed := p.seekAnchors(c, floor, nil)
		if failed != nil {
			return nil, false
		}
		if within.belowNewAnchor {
			within.from-- // a chunk may start on its anchor
		}
		placed, ok := p.placeAlone(index, within)
		if !ok {
			return nil, false
		}
		places = append(places, placed)

		floor = 0
		if !c.changes() {
			floor = placed.start
		}
	}
	return places, areIndependent(places)
}

// placeAlone places the chunk with an index with no help from a cursor.
func (p *placer) placeAlone(index int, within scope) (place, bool) {
	c := p.chunks[index]
	if reading, start := p.atEnd(c, within.from); reading != nil {
		return place{chunk: reading, start: start}, true
	}
	for _, reading := range c.readings(p.rules.finalBlank) {
		if len(reading.old) == 0 {
			return p.insertAlone(index, reading, within.anchors)
		}
		if !c.changes() {
			// It changes nothing, so its first place will do.
			if first, ok := p.matcher.Find(reading.old, match.Exact, within.from); ok {
				return place{chunk: reading, start: first.Start}, true
			}
			continue
		}
		if first, ok := p.matcher.Find(reading.old, p.strictestTier(index, within), 0); ok {
			isCertain := !p.matchesAgain(reading, first) && first.Start >= within.from
			return place{chunk: reading, start: first.Start}, isCertain
		}
	}
	return place{}, false
}

// insertAlone places a reading without old lines, unless its anchor could be any of several lines.
func (p *placer) insertAlone(index int, reading *chunk, anchors []foundAnchor) (place, bool) {
	point, err := p.insertionPoint(index, reading, scope{anchors: anchors})
	needsCursor := p.rules.insertsAtCursor && len(anchors) == 0 && !reading.source.EndOfFile
	if err != nil || needsCursor {
		return place{}, false
	}
	if len(anchors) > 0 {
		innermost := anchors[len(anchors)-1]
		if len(p.matcher.Occurrences(innermost.key, match.Folded)) > 1 {
			return place{}, false
		}
	}
	return place{chunk: reading, start: point, anchors: anchors}, true
}

// matchesAgain reports whether c has another place, as good as first, further down.
func (p *placer) matchesAgain(c *chunk, first match.Match) bool {
	for range p.matcher.Places(c.old, first.Tier, first.Start+1) {
		return true
	}
	return false
}

// areIndependent reports whether no chunk removes a line that another names, and
// no two add lines at one point, where their order would be a guess.
func areIndependent(places []place) bool {
	namedBy := countNamings(places)
	var insertionPoints []int
	for _, placed := range places {
		for _, change := range placed.replacements(placed.chunk.lines) {
			if change.count == 0 {
				insertionPoints = append(insertionPoints, change.start)
			}
			for line := change.start; line < change.end(); line++ {
				if namedBy[line] > 1 {
					return false
				}
			}
		}
	}
	slices.Sort(insertionPoints)
	distinct := slices.Compact(insertionPoints)
	return len(distinct) == len(insertionPoints)
}

// countNamings returns, for each line of the file, how many chunks have it as an old line or insert just below it.
func countNamings(places []place) map[int]int {
	namedBy := map[int]int{}
	for _, placed := range places {
		for offset := range placed.chunk.old {
			namedBy[placed.start+offset]++
		}
		insertsAtAnchor := len(placed.chunk.old) == 0 && len(placed.anchors) > 0
		if insertsAtAnchor {
			namedBy[placed.start-1]++
		}
	}
	return namedBy
}
