package patch

import (
	"fmt"
	"slices"
	"sort"

	"git-codex-patch/patch/internal/lex"
)

// A hunk reports this many failing chunks at most; diagnosing each reads the file.
const maxChunkErrors = 5

// placer decides where in one file the chunks of one hunk go.
type placer struct {
	*matcher
	opts     *Options
	chunks   []*chunk
	prefixes map[string][]int
	misses   map[*Error]miss
}

// place is where a chunk goes.
type place struct {
	*chunk  // the reading that matched
	start   int
	next    int // the cursor for the chunk after
	anchors []foundAnchor
}

// miss is what a diagnosis needs to know about a search that failed.
type miss struct {
	chunk  *chunk
	anchor *Anchor // nil if the chunk's own lines were sought
	from   int
}

func newPlacer(t *text, chunks []Chunk, opts *Options) *placer {
	p := &placer{matcher: &matcher{text: t, noNFC: opts.Compat, workers: opts.Workers}, opts: opts, chunks: prepareChunks(chunks, t, opts.Compat)}
	count := 0
	for _, c := range p.chunks {
		count += len(c.old) + len(c.Anchors)
	}
	p.wanted = make([]string, 0, count)
	for _, c := range p.chunks {
		p.wanted = append(p.wanted, c.old...)
		for _, anchor := range c.Anchors {
			p.wanted = append(p.wanted, anchor.Text)
		}
	}
	return p
}

func (p *placer) missing(err *Error, c *chunk, anchor *Anchor, from int) *Error {
	if p.misses == nil {
		p.misses = map[*Error]miss{}
	}
	p.misses[err] = miss{c, anchor, from}
	return err
}

// placeAll finds a place for every chunk, in order if it can.
func (p *placer) placeAll() (places []place, reordered bool, errs Errors) {
	places, errs = p.inOrder(0, place{}, maxChunkErrors)
	if len(errs) == 0 {
		return places, false, nil
	}
	if !p.opts.Compat && slices.ContainsFunc(errs, isMiss) {
		if places, ok := p.anyOrder(); ok {
			return places, true, nil
		}
	}
	p.diagnose(errs)
	return nil, false, errs
}

func isMiss(err *Error) bool { return err.Code == CodeNotFound }

// inOrder moves a cursor down the file, placing the chunks from first on.
func (p *placer) inOrder(first int, previous place, mostErrors int) (places []place, errs Errors) {
	for i := first; i < len(p.chunks) && len(errs) < mostErrors; i++ {
		found, err := p.locate(i, previous)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		places, previous = append(places, found), found
	}
	return places, errs
}

func (p *placer) locate(i int, previous place) (place, *Error) {
	c := p.chunks[i]
	anchors, from, err := p.seekAnchors(c, previous.next, previous.anchors)
	if err != nil {
		return place{}, err
	}
	at := func(reading *chunk, start int) place {
		return place{chunk: reading, start: start, next: start + len(reading.old), anchors: anchors}
	}
	if reading, start, ok := p.atEnd(c, from); ok {
		return at(reading, start), nil
	}
	for _, reading := range c.readings(p.opts.Compat) {
		switch {
		case len(reading.old) == 0 && p.opts.Compat && reading != c:
			return at(reading, from), nil
		case len(reading.old) == 0:
			start, err := p.insertionPoint(i, reading, anchors)
			return place{chunk: reading, start: start, next: from, anchors: anchors}, err
		case p.opts.Compat && c.EndOfFile:
			continue
		}
		if len(anchors) > 0 && from > previous.next && !p.opts.Compat {
			if start, ok, err := p.onAnchor(reading, from-1); ok {
				return at(reading, start), err
			}
		}
		if start, ok, err := p.search(i, reading, from, len(anchors) > 0); ok {
			return at(reading, start), err
		}
	}
	return place{}, p.missing(c.fail(CodeNotFound, "the chunk's lines are not in the file"), c, nil, from)
}

// atEnd places a chunk marked End of File on the last lines, if they match and lie ahead.
func (p *placer) atEnd(c *chunk, from int) (reading *chunk, start int, ok bool) {
	if !c.EndOfFile {
		return nil, 0, false
	}
	for _, reading := range c.readings(p.opts.Compat) {
		start := p.text.len() - len(reading.old)
		onlyBlank := reading != c && !p.opts.Compat
		if _, ok := p.tierAt(reading.old, start); ok && start >= from && (len(reading.old) > 0 || onlyBlank) {
			return reading, start, true
		}
	}
	return nil, 0, false
}

func (p *placer) followsContextOnly(i int) bool { return i > 0 && !p.chunks[i-1].changes() }

// insertionPoint places a chunk that has no old lines.
func (p *placer) insertionPoint(i int, c *chunk, anchors []foundAnchor) (int, *Error) {
	point := p.text.len()
	switch {
	case p.opts.Compat || c.EndOfFile || len(c.lines) == 0:
		return point, nil
	case len(anchors) > 0:
		point = anchors[len(anchors)-1].line + 1
	case i < len(p.chunks)-1 || p.followsContextOnly(i):
		return 0, c.fail(CodeAmbiguous, "the chunk only adds lines, and nothing says where").
			hint("add a context line next to them in the same chunk, or '" + lex.EndOfFileMarker + "' to append them")
	}
	if c.Range != nil && c.Range.Count == 0 && c.Range.Start != point {
		return 0, c.fail(CodeAmbiguous, fmt.Sprintf("the chunk only adds lines; its header says after line %d, but they would go after line %d", c.Range.Start, point)).
			hint("add a context line next to them in the same chunk")
	}
	return point, nil
}

// onAnchor handles a chunk whose first old line repeats its anchor.
func (p *placer) onAnchor(c *chunk, anchorLine int) (start int, ok bool, err *Error) {
	if _, repeats := p.tierAt(c.old[:1], anchorLine); !repeats {
		return 0, false, nil
	}
	start = anchorLine
	t, ok := p.tierAt(c.old, start)
	if !ok {
		if start, t, ok = p.find(c.old, trailingSpace, anchorLine); !ok {
			return 0, false, nil
		}
	}
	var places []int
	for other := range p.places(c.old, max(t, trailingSpace), start) {
		if c.Range != nil && other == c.Range.Start-1 {
			return other, true, nil
		}
		places = append(places, other)
	}
	if len(places) > 1 {
		return 0, true, ambiguous(c, places)
	}
	return start, true, nil
}

// search places a chunk by its old lines.
func (p *placer) search(i int, c *chunk, from int, anchored bool) (start int, ok bool, err *Error) {
	start, t, ok := p.find(c.old, p.lowestTier(i, anchored), from)
	switch {
	case !ok || p.opts.Compat:
		return start, ok, nil
	case anchored:
		// Models miscount lines, so only a number that is right outweighs an anchor.
		if c.Range != nil && c.Range.Start > start {
			if numbered, ok := p.tierAt(c.old, c.Range.Start-1); ok && numbered <= t {
				start = c.Range.Start - 1
			}
		}
		return start, true, nil
	case i == 0 && c.changes():
		start, err = choose(c, p.placesThatLeaveRoom(c, t))
		return start, true, err
	case c.Range != nil:
		var around []int
		for other := range p.places(c.old, t, start) {
			if around = append(around[max(len(around)-1, 0):], other); other >= c.Range.Start-1 {
				break
			}
		}
		start, err = choose(c, around)
	}
	return start, true, err
}

// lowestTier keeps trailing space alone from carrying a chunk out of its anchor's reach.
func (p *placer) lowestTier(i int, anchored bool) tier {
	if !p.opts.Compat && (anchored || p.followsContextOnly(i)) {
		return trailingSpace
	}
	return exact
}

// placesThatLeaveRoom lists the first place of the first chunk, and each further
// one after which the later chunks can all be found.
func (p *placer) placesThatLeaveRoom(c *chunk, t tier) []int {
	places := slices.Collect(p.places(c.old, t, 0))
	blocked := func(k int) bool {
		_, errs := p.inOrder(1, place{next: places[k+1] + len(c.old)}, 1)
		return slices.ContainsFunc(errs, isMiss)
	}
	if len(places) == 1 || blocked(0) {
		return places[:1]
	}
	return places[:max(2, 1+sort.Search(len(places)-1, blocked))]
}

// choose returns the only place, or the one nearest to the number in the chunk's header.
func choose(c *chunk, places []int) (int, *Error) {
	if c.Range != nil {
		distance := func(start int) int { return max(start+1-c.Range.Start, c.Range.Start-start-1) }
		least := distance(slices.MinFunc(places, func(a, b int) int { return distance(a) - distance(b) }))
		places = slices.DeleteFunc(places, func(start int) bool { return distance(start) > least })
	}
	if len(places) > 1 {
		return 0, ambiguous(c, places)
	}
	return places[0], nil
}

// ambiguous takes over places, which can be as long as the file.
func ambiguous(c *chunk, places []int) *Error {
	lines := places
	for i := range lines {
		lines[i]++
	}
	err := c.fail(CodeAmbiguous, fmt.Sprintf("the chunk fits in %d places, at lines %s", len(lines), listNumbers(lines)))
	err.NearestLine = lines[0]
	return err.hint("add context lines, or an '@@ line' anchor, that only the right place has")
}
