package patch

import (
	"fmt"
	"slices"
	"strings"

	"git-codex-patch/patch/internal/lex"
)

// This file deals with places that the cursor settles, although the chunk may have meant another.

// depthOf measures indentation so that a tab and four spaces are level.
func depthOf(line string) int { return columns(lex.IndentOf(line), 4) }

// filledLineFrom returns the first line of the file that is not blank, from line first on, or "".
func (p *placer) filledLineFrom(first int) string {
	for line := first; line < p.text.Len(); line++ {
		if !lex.IsBlank(p.text.Line(line)) {
			return p.text.Line(line)
		}
	}
	return ""
}

// checkNotSibling refuses added lines that would go first into the block that their anchor opens, but are indented
// as the anchor is. A model that names a function and adds another means "after that one", and does not say where it ends.
func (p *placer) checkNotSibling(c *chunk, anchorLine int) *Error {
	first := slices.IndexFunc(c.lines, isAddedText)
	anchor := p.text.Line(anchorLine)
	if first < 0 || depthOf(c.lines[first].Text) > depthOf(anchor) || !opensBlock(anchor, p.filledLineFrom(anchorLine+1)) {
		return nil
	}
	const format = "the chunk only adds lines, no deeper than its anchor at line %d, which opens a block: do they go inside it, or after it?"
	err := c.fail(CodeAmbiguous, fmt.Sprintf(format, anchorLine+1))
	err.NearestLine = anchorLine + 1
	err.Excerpts = []Excerpt{excerptAround(p.text, anchorLine, 1)}
	return err.hint("add the lines that they go between as context, such as the end of the block")
}

// opensBlock goes by the line that follows: it is deeper, or it is the block's own bracket.
func opensBlock(line, next string) bool {
	next, depth := strings.TrimSpace(next), depthOf(next)
	if next == "" {
		return false
	}
	line, lineDepth := strings.TrimSpace(line), depthOf(line)
	isEmptyBlock := strings.ContainsAny(line[max(0, len(line)-1):], "{([") && strings.ContainsAny(next[:1], "})]")
	return depth > lineDepth || isEmptyBlock || next == "{" && !strings.HasSuffix(line, ",")
}

// checkParagraphHasRoom refuses to put a new paragraph after a line such as "}" that has further
// places, if the file goes straight on there. That "}" is then not the end of anything, but stands in a string, say.
func (p *placer) checkParagraphHasRoom(c *chunk, start int) *Error {
	end := start + len(c.old)
	isDirected := !p.rules.weighsPlaces || c.source.Range != nil
	if isDirected || slices.ContainsFunc(c.old, lex.HasWord) {
		return nil
	}
	if end == p.text.Len() || !addsParagraphAtEnd(c) {
		return nil
	}
	last, next := p.text.Line(end-1), p.text.Line(end)
	if lex.IsBlank(last) || lex.IsBlank(next) || depthOf(next) < depthOf(last) {
		return nil
	}
	tier, _ := p.matcher.TierAt(c.old, start)
	starts := slices.Collect(p.matcher.Places(c.old, tier, start))
	if len(starts) < 2 {
		return nil
	}
	return p.ambiguous(c, starts)
}

// addsParagraphAtEnd reports whether the new side is the old one, a blank line, and some text.
func addsParagraphAtEnd(c *chunk) bool {
	newSide := textsWithout(Removed, c.lines)
	if len(newSide) <= len(c.old) || !slices.Equal(newSide[:len(c.old)], c.old) {
		return false
	}
	paragraph := newSide[len(c.old):]
	return lex.IsBlank(paragraph[0]) && slices.ContainsFunc(paragraph, lex.HasWord)
}

// nearestNotes names each later chunk that has gone to the nearest of several places, with nothing
// but the chunk before it to go by. A place counts only if the chunks after it would still fit. places are in order.
func (p *placer) nearestNotes(places []place) (notes []string) {
	const mostNotes = 5
	limit := p.text.Len()
	for index, placed := range slices.Backward(places[min(1, len(places)):]) {
		c := placed.chunk
		if len(c.old) == 0 {
			continue
		}
		other, hasOther := p.nextPlaceBefore(placed, limit)
		limit = other
		isDirected := len(placed.anchors) > 0 || c.source.Range != nil || c.source.EndOfFile || p.followsContextOnly(index+1)
		if hasOther && c.changes() && !isDirected {
			notes = append(notes, fmt.Sprintf("chunk %d went to the nearest of its places, at line %d; it also fits at line %d", c.number, placed.start+1, other+1))
		}
	}
	slices.Reverse(notes)
	if len(notes) > mostNotes {
		return append(notes[:mostNotes], fmt.Sprintf("%d more chunks went to the nearest of their places", len(notes)-mostNotes))
	}
	return notes
}

// nextPlaceBefore returns the next place of a chunk that ends by line limit, or else the one that it has.
func (p *placer) nextPlaceBefore(placed place, limit int) (start int, ok bool) {
	for start := range p.matcher.PlacesBetween(placed.chunk.old, placed.tier, placed.start+1, limit) {
		return start, true
	}
	return placed.start, false
}
