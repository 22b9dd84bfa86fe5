package patch

import (
	"fmt"
	"slices"
	"strings"

	"git-codex-patch/patch/internal/fault"
	"git-codex-patch/patch/internal/lex"
	"git-codex-patch/patch/internal/match"
)

// diagnose returns an error for each failure. That of a miss says where the chunk comes closest, and why.
func (p *placer) diagnose(failures []*failure) Errors {
	p.matcher.ReleaseStrictIndexes() // a diagnosis compares only at the loosest tier
	d := diagnoser{text: p.text, matcher: p.rules.newMatcher(p.text, linesOfMisses(failures))}

	errs := make(Errors, len(failures))
	for i, failed := range failures {
		switch {
		case !failed.isMiss():
			errs[i] = failed.refusal
		case failed.anchor != nil:
			errs[i] = p.explainAnchor(failed)
		default:
			errs[i] = d.explainLines(failed)
		}
	}
	return errs
}

// linesOfMisses includes the added lines, which are sought to recognise a chunk that is already applied.
func linesOfMisses(failures []*failure) []string {
	var texts []string
	for _, failed := range failures {
		if !failed.isMiss() {
			continue
		}
		texts = slices.Grow(texts, len(failed.chunk.lines))
		for _, line := range failed.chunk.lines {
			texts = append(texts, line.Text)
		}
	}
	return texts
}

// explainAnchor returns the error for an anchor that was not found.
func (p *placer) explainAnchor(miss *failure) *Error {
	anchor := miss.anchor
	subject := "the anchor " + fault.Excerpt(anchor.Text)
	err := miss.chunk.fail(CodeNotFound, subject+" is not in the file").at(anchor.Line)

	key := p.matcher.Key(anchor.Text, match.Folded)
	if above := p.matcher.Occurrences(key, match.Folded); len(above) > 0 {
		err.NearestLine = int(above[len(above)-1]) + 1
		err.Message = fmt.Sprintf("%s is not in the file after line %d", subject, miss.from)
		err.because(CauseOutOfOrder, "it stands above the previous chunk or anchor; put the chunks in file order")
		return err
	}

	err.because(CauseStale, "an anchor is a whole line copied from the file; copy one, or use a bare @@ with more context")
	line, ok := p.matcher.MostSimilar(key, 0)
	if !ok {
		return err
	}
	if longer := p.linesStartingWith(key, miss.from); len(longer) > 1 {
		line = longer[0]
		err.Message = fmt.Sprintf("%s begins %d lines and is not a whole one", subject, len(longer))
	}
	err.NearestLine = line + 1
	err.Mismatch = &Mismatch{PatchLine: anchor.Line, FileLine: line + 1, Expected: anchor.Text, Actual: p.text.Line(line)}
	err.Cause, _ = explainDifference(key, p.matcher.KeyAt(line, match.Folded)) // the hint about anchors stays
	return err
}

// diagnoser explains why the old lines of chunks were not found. It compares at the tier Folded.
type diagnoser struct {
	text    *match.Text
	matcher *match.Matcher // for every line of those chunks
}

const staleHint = "the file has no such line; it may have changed since the patch was written, so read it again"

// explainLines returns the error for a chunk whose old lines were not found.
func (d diagnoser) explainLines(miss *failure) *Error {
	// A blank line that is only padding should not be reported as the difference.
	c := miss.chunk
	if shorter := c.withoutFinalBlank(blankIsPadding); shorter != nil && len(shorter.old) > 0 {
		c = shorter
	}
	if err := d.explainMisplaced(c, miss.from); err != nil {
		return err
	}

	err := c.fail(CodeNotFound, "the chunk's lines are not in the file")
	err.because(CauseStale, staleHint)
	d.describeNearest(err, c, miss.from)

	// A chunk that only removes lines has its context for a result, which proves little by itself.
	start, resultIsThere := d.findResult(c, miss.from)
	if resultIsThere && (c.has(Added) || err.Cause == CauseExtraLines) {
		err.NearestLine = start + 1
		err.because(CauseAlreadyApplied,
			fmt.Sprintf("the chunk looks already applied: its result stands at line %d; leave it out", start+1))
	}
	return err
}

// explainMisplaced returns the error for a chunk whose lines the file does have, where the chunk may not go.
func (d diagnoser) explainMisplaced(c *chunk, from int) *Error {
	if below, ok := d.matcher.Find(c.old, match.Folded, from); ok {
		err := c.fail(CodeNotFound, "the chunk is marked '"+lex.EndOfFileMarker+"', but its lines are not at the end")
		err.NearestLine = below.Start + 1
		return err
	}
	if above, ok := d.matcher.Find(c.old, match.Folded, 0); ok {
		err := c.fail(CodeNotFound, fmt.Sprintf("the chunk's lines are not in the file after line %d", from))
		err.NearestLine = above.Start + 1
		err.because(CauseOutOfOrder, "they stand above the chunk's anchor or the end of the previous chunk; "+
			"put the chunks in file order, and merge those that share lines")
		return err
	}
	return nil
}

// describeNearest adds to err where c comes closest to matching, the first line that differs there, and the cause.
func (d diagnoser) describeNearest(err *Error, c *chunk, from int) {
	keys := d.matcher.AppendKeys(make([]string, 0, len(c.old)), c.old, match.Folded)
	start, ok := d.matcher.Nearest(keys, from)
	if !ok {
		return
	}
	offset := d.matcher.FirstDifference(keys, start)
	differing := c.oldLine(offset)
	err.NearestLine = max(start, 0) + 1
	err.Mismatch = &Mismatch{PatchLine: int(differing.Number), Expected: differing.Text}

	line := start + offset
	if !d.text.Contains(line, 1) {
		err.because(CauseExtraLines,
			"the chunk runs past the edge of the file; remove the lines that the file does not have")
		return
	}
	err.Mismatch.FileLine = line + 1
	err.Mismatch.Actual = d.text.Line(line)
	err.because(d.classify(differing.Kind, keys[offset:], line))
}

// findResult returns where the file, from line from on, has the lines that c would leave.
func (d diagnoser) findResult(c *chunk, from int) (start int, ok bool) {
	result := textsWithout(Removed, c.lines)
	if lex.IsBlank(strings.Join(result, "")) {
		return 0, false // blank lines are everywhere
	}
	found, ok := d.matcher.Find(result, match.Folded, from)
	return found.Start, ok
}

// classify gives the cause and the hint for expected, the keys of the rest of a chunk, differing
// from the file at a line. kind is that of the first of them.
func (d diagnoser) classify(kind LineKind, expected []string, line int) (Cause, string) {
	expected = expected[:min(match.LookAhead, len(expected))]
	actual := d.keysAhead(line)
	want, got := expected[0], actual[0]

	if kind == Removed && (got == "- "+want || got == "-"+want) {
		const format = "the line's own '-' was read as the prefix; write '-%s' to remove it, or ' %s' to keep it"
		return CauseBullet, fmt.Sprintf(format, got, got)
	}
	if want == "" || got == "" {
		return CauseBlankLines, "the chunk and the file differ in blank lines; copy them as the file has them"
	}
	cause, hint := explainDifference(want, got)
	if cause == CauseWhitespace || cause == CauseEscaping {
		return cause, hint
	}

	laterInFile := slices.Index(actual, want)
	laterInChunk := slices.Index(expected, got)
	// If the next lines of both match, this one was altered, not skipped or added.
	altered := len(expected) > 1 && len(actual) > 1 && expected[1] == actual[1]
	switch {
	case laterInFile > 0 && laterInChunk > 0:
		return CauseReordered, "the chunk has these lines in another order than the file"
	case laterInFile > 0 && !altered:
		return CauseSkippedLines, fmt.Sprintf("the chunk skips lines: the expected one is line %d; "+
			"include the lines between, or start a new chunk with @@", line+laterInFile+1)
	case laterInChunk > 0 && !altered:
		return CauseExtraLines, "the chunk has lines that the file does not; " +
			"remove them, or start them with '+' if they are new"
	}
	return cause, hint
}

// keysAhead returns the keys of the next few lines of the file, from line first on.
func (d diagnoser) keysAhead(first int) []string {
	var keys []string
	for line := first; line < min(first+match.LookAhead, d.text.Len()); line++ {
		keys = append(keys, d.matcher.KeyAt(line, match.Folded))
	}
	return keys
}

// explainDifference gives the cause and the hint for the file having one line where the patch wants another.
func explainDifference(want, got string) (Cause, string) {
	switch match.Compare(want, got) {
	case match.OnlySpace:
		return CauseWhitespace, "the lines differ only in whitespace; copy the line from the file"
	case match.OnlyBackslashes:
		return CauseEscaping, "the lines differ only in backslashes; the patch was escaped once too often or too seldom"
	case match.OnlyAPart:
		return CausePartOfLine, "the chunk has only part of the line; patches match whole lines"
	case match.Slight:
		return CauseNearMiss, "the line is nearly right; copy it from the file"
	default:
		return CauseStale, staleHint
	}
}
