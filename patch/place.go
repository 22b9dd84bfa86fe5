package patch

import (
	"fmt"
	"slices"

	"git-codex-patch/patch/internal/lex"
	"git-codex-patch/patch/internal/match"
)

// A hunk reports this many failing chunks at most, since diagnosing each reads the file.
const maxChunkErrors = 5

// placer decides where in one file the chunks of one hunk go. It counts lines
// from 0, and adds 1 only for messages.
type placer struct {
	text    *match.Text
	matcher *match.Matcher
	rules   policy
	chunks  []*chunk
	// anchorPrefixes is nil until an anchor turns out not to be a whole line.
	anchorPrefixes *match.Prefixes
}

func newPlacer(text *match.Text, chunks []*chunk, rules policy) *placer {
	return &placer{text: text, matcher: rules.newMatcher(text, appendSoughtLines(nil, chunks)), rules: rules, chunks: chunks}
}

// appendSoughtLines appends the old lines and the anchors of chunks.
func appendSoughtLines(wanted []string, chunks []*chunk) []string {
	count := 0
	for _, c := range chunks {
		count += len(c.old) + len(c.source.Anchors)
	}
	wanted = slices.Grow(wanted, count)
	for _, c := range chunks {
		wanted = append(wanted, c.old...)
		for _, anchor := range c.source.Anchors {
			wanted = append(wanted, anchor.Text)
		}
	}
	return wanted
}

// place is where a chunk goes.
type place struct {
	chunk   *chunk // the reading that matched
	start   int    // the line of its first old line or, if it has none, the line that it goes above
	next    int    // the cursor for the chunk after
	anchors []foundAnchor
	tier    match.Tier // at which its old lines match there; it is set once all the chunks have a place
}

// placeAt returns the place of a chunk whose old lines stand from line start on.
func placeAt(c *chunk, start int, anchors []foundAnchor) place {
	return place{chunk: c, start: start, next: start + len(c.old), anchors: anchors}
}

// placement is a place for each chunk of a hunk.
type placement struct {
	places    []place
	reordered bool // the chunks did not fit in the order given
}

// failure is why a chunk has no place. It is a miss, when the lines or an
// anchor were not found, or a refusal, when the place would be a guess.
type failure struct {
	refusal *Error // nil for a miss, which gets its error from a diagnosis

	chunk  *chunk  // that was missed
	anchor *Anchor // that was missed; nil if the chunk's own lines were
	from   int     // the line that the search started on
}

func (f *failure) isMiss() bool { return f.refusal == nil }

// placeChunks finds a place for every chunk, and returns the placer that has found them.
func placeChunks(text *match.Text, chunks []*chunk, rules policy) (*placer, placement, Errors) {
	p := newPlacer(text, chunks, rules)
	placed, failures := p.placeAll()
	if rules.rescues && slices.ContainsFunc(failures, (*failure).isMiss) {
		if corrected := p.rescueChunks(); corrected != nil {
			p = newPlacer(text, corrected, rules)
			placed, failures = p.placeAll()
		}
	}
	if len(failures) > 0 {
		return nil, placement{}, p.diagnose(failures)
	}
	for i := range placed.places {
		found := &placed.places[i]
		found.tier, _ = p.matcher.TierAt(found.chunk.old, found.start)
	}
	return p, placed, nil
}

// placeAll places the chunks in order if it can.
func (p *placer) placeAll() (placement, []*failure) {
	places, failures := p.inOrder(0, 0, maxChunkErrors)
	if p.rules.reorders && slices.ContainsFunc(failures, (*failure).isMiss) {
		if places, ok := p.anyOrder(); ok {
			return placement{places: places, reordered: true}, nil
		}
	}
	return placement{places: places}, failures
}

// inOrder places the chunks from index first on, moving a cursor down the file.
// A chunk that fails leaves the cursor where it was.
func (p *placer) inOrder(first, cursor, mostFailures int) ([]place, []*failure) {
	var places []place
	var failures []*failure
	previous := place{next: cursor}
	for index := first; index < len(p.chunks) && len(failures) < mostFailures; index++ {
		placed, failed := p.locate(index, previous)
		if failed != nil {
			failures = append(failures, failed)
			continue
		}
		places = append(places, placed)
		previous = placed
	}
	return places, failures
}

// locate places the chunk with an index below the previous one.
func (p *placer) locate(index int, previous place) (place, *failure) {
	c := p.chunks[index]
	within, failed := p.seekAnchors(c, previous.next, previous.anchors)
	if failed != nil {
		return place{}, failed
	}
	if reading, start := p.atEnd(c, within.from); reading != nil {
		return placeAt(reading, start, within.anchors), nil
	}

	for _, reading := range c.readings(p.rules.finalBlank) {
		if len(reading.old) == 0 {
			return p.locateInsertion(index, reading, within)
		}
		if c.source.EndOfFile && !p.rules.searchesBeforeEnd {
			continue
		}
		found := p.fitOldLines(index, reading, within)
		switch found.outcome {
		case fitsOnce:
			if err := p.checkParagraphHasRoom(reading, found.start); err != nil {
				return place{}, &failure{refusal: err}
			}
			return placeAt(reading, found.start, within.anchors), nil
		case fitsSeveralTimes:
			return place{}, &failure{refusal: p.ambiguous(reading, found.starts)}
		}
	}
	return place{}, &failure{chunk: c, from: within.from}
}

// atEnd returns the reading of a chunk marked End of File that matches the last lines of the
// file, and where those start. The reading is nil if none does, or if they start above line from.
func (p *placer) atEnd(c *chunk, from int) (reading *chunk, start int) {
	if !c.source.EndOfFile {
		return nil, 0
	}
	for _, reading := range c.readings(p.rules.finalBlank) {
		// A reading without old lines is an insertion, and is placed as one. The exception is a chunk whose
		// only old line was padding: it is appended here, before that line can match a blank one further up.
		lostItsPadding := reading != c && p.rules.finalBlank == blankIsPadding
		if len(reading.old) == 0 && !lostItsPadding {
			continue
		}
		start := p.text.Len() - len(reading.old)
		if _, matches := p.matcher.TierAt(reading.old, start); matches && start >= from {
			return reading, start
		}
	}
	return nil, 0
}

// locateInsertion places a reading that has no old lines. It leaves the cursor just below the anchors.
func (p *placer) locateInsertion(index int, reading *chunk, within scope) (place, *failure) {
	lostItsBlank := reading != p.chunks[index]
	if lostItsBlank && p.rules.finalBlank == blankAsInCodex {
		return placeAt(reading, within.from, within.anchors), nil
	}
	point, err := p.insertionPoint(index, reading, within)
	if err != nil {
		return place{}, &failure{refusal: err}
	}
	return place{chunk: reading, start: point, next: within.from, anchors: within.anchors}, nil
}

// insertionPoint returns the line that a chunk without old lines goes above.
func (p *placer) insertionPoint(index int, c *chunk, within scope) (int, *Error) {
	point := p.text.Len()
	if !p.rules.placesInsertions || c.source.EndOfFile || len(c.lines) == 0 {
		return point, nil
	}

	isLast := index == len(p.chunks)-1
	switch {
	case len(within.anchors) > 0:
		point = within.anchors[len(within.anchors)-1].line + 1
	case p.rules.insertsAtCursor && !p.hasLostPadding(index, c):
		point = within.from
	case p.rules.insertsAtCursor || !isLast || p.followsContextOnly(index):
		// The lines may be meant for the end of the file, or for where the chunk stands among the others.
		return 0, c.fail(CodeAmbiguous, "the chunk only adds lines, and nothing says where").
			hint("add a context line next to them in the same chunk, or '" + lex.EndOfFileMarker + "' to append them")
	}

	// In a unified diff, "@@ -6,0" means "after line 6".
	header := c.source.Range
	if header != nil && header.Count == 0 && header.Start != point {
		const format = "the chunk only adds lines; its header says after line %d, but they would go after line %d"
		return 0, c.fail(CodeAmbiguous, fmt.Sprintf(format, header.Start, point)).
			hint("add a context line next to them in the same chunk")
	}
	isNumbered := header != nil && header.Count == 0
	if len(within.anchors) > 0 && !isNumbered {
		return point, p.checkNotSibling(c, point-1)
	}
	return point, nil
}

// followsContextOnly reports whether the chunk before changes nothing, and so serves as an anchor.
func (p *placer) followsContextOnly(index int) bool { return index > 0 && !p.chunks[index-1].changes() }

// hasLostPadding reports whether blank context in or just before a reading has been left out. The SDKs would move the cursor to it.
func (p *placer) hasLostPadding(index int, reading *chunk) bool {
	previousNumber := 0
	if index > 0 {
		previousNumber = p.chunks[index-1].number
	}
	return reading != p.chunks[index] || reading.number != previousNumber+1
}
