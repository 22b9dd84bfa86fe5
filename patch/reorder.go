package patch

import "slices"

// anyOrder rescues a hunk whose chunks are out of order or share context. It
// accepts only what has one reading.
func (p *placer) anyOrder() ([]place, bool) {
	var places []place
	floor := 0 // set by the context-only chunks just before
	for i, c := range p.chunks {
		anchors, from, err := p.seekAnchors(c, floor, nil)
		if err != nil {
			return nil, false
		}
		if len(anchors) > 0 {
			from-- // a chunk may start on its anchor
		}
		found, ok := p.placeAlone(i, from, anchors)
		if !ok {
			return nil, false
		}
		if floor = 0; !c.changes() {
			floor = found.start
		}
		places = append(places, found)
	}
	return places, p.independent(places)
}

// placeAlone finds a chunk with no help from a cursor, and no higher than line floor.
func (p *placer) placeAlone(i, floor int, anchors []foundAnchor) (place, bool) {
	c := p.chunks[i]
	if reading, start, ok := p.atEnd(c, floor); ok {
		return place{chunk: reading, start: start}, true
	}
	for _, reading := range c.readings(false) {
		if len(reading.old) == 0 {
			start, err := p.insertionPoint(i, reading, anchors)
			single := len(anchors) == 0 || len(p.occurrences(anchors[len(anchors)-1].key, folded)) <= 1
			return place{chunk: reading, start: start, anchors: anchors}, err == nil && single
		}
		if !c.changes() {
			if start, _, ok := p.find(reading.old, exact, floor); ok {
				return place{chunk: reading, start: start}, true
			}
			continue
		}
		if start, t, ok := p.find(reading.old, p.lowestTier(i, len(anchors) > 0), 0); ok {
			for range p.places(reading.old, t, start+1) {
				return place{}, false
			}
			return place{chunk: reading, start: start}, start >= floor
		}
	}
	return place{}, false
}

// independent reports whether no chunk changes a line that another names, and
// no two add lines at one point, where their order would be a guess.
func (p *placer) independent(places []place) bool {
	named := map[int]int{}
	for _, found := range places {
		for line := range len(found.old) {
			named[found.start+line]++
		}
		if len(found.old) == 0 && len(found.anchors) > 0 {
			named[found.start-1]++
		}
	}
	var insertions []int
	for _, found := range places {
		for _, r := range found.replacements(found.lines, found.start) {
			if r.count == 0 {
				insertions = append(insertions, r.start)
			}
			for line := range r.count {
				if named[r.start+line] > 1 {
					return false
				}
			}
		}
	}
	slices.Sort(insertions)
	return len(slices.Compact(insertions)) == len(insertions)
}
