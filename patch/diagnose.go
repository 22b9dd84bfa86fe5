package patch

import (
	"fmt"
	"slices"
	"strings"

	"git-codex-patch/patch/internal/fault"

	"git-codex-patch/patch/internal/lex"
)

// Cause is the likely reason why a chunk is not in its file.
type Cause string

// The causes that can be told apart.
const (
	CauseAlreadyApplied Cause = "already-applied"
	CauseOutOfOrder     Cause = "out-of-order"
	CauseBullet         Cause = "list-bullet"
	CauseWhitespace     Cause = "whitespace"
	CauseEscaping       Cause = "escaping"
	CauseBlankLines     Cause = "blank-lines"
	CauseReordered      Cause = "reordered-lines"
	CauseSkippedLines   Cause = "skipped-lines"
	CauseExtraLines     Cause = "extra-lines"
	CausePartOfLine     Cause = "part-of-line"
	CauseNearMiss       Cause = "near-miss"
	CauseStale          Cause = "stale"
	CauseSimilarFile    Cause = "similar-file"
)

const (
	// How far a skipped, extra or reordered line is looked for.
	lookAhead = 30
	// The similarity from which two lines count as versions of each other.
	nearMiss = 0.6
)

// diagnose explains each error that is a failed search.
func (p *placer) diagnose(errs Errors) {
	// The added lines are sought too, to recognise a chunk that is already applied.
	clear(p.hits[:folded]) // a diagnosis needs only the loosest tier
	m := &matcher{text: p.text, noNFC: p.noNFC, workers: p.workers}
	for _, err := range errs {
		if miss, ok := p.misses[err]; ok {
			m.wanted = slices.Grow(m.wanted, len(miss.chunk.lines))
			for _, line := range miss.chunk.lines {
				m.wanted = append(m.wanted, line.Text)
			}
		}
	}
	for _, err := range errs {
		if miss, ok := p.misses[err]; ok && miss.anchor != nil {
			p.explainAnchor(err, miss)
		} else if ok {
			m.explainLines(err, miss)
		}
	}
}

func (e *Error) because(cause Cause, hint string) { e.Cause, e.Hint = cause, hint }

func (p *placer) explainAnchor(err *Error, miss miss) {
	key := p.key(miss.anchor.Text, folded)
	if above := p.occurrences(key, folded); len(above) > 0 {
		err.NearestLine = int(above[len(above)-1]) + 1
		err.Message = fmt.Sprintf("the anchor %s is not in the file after line %d", fault.Excerpt(miss.anchor.Text), miss.from)
		err.because(CauseOutOfOrder, "it stands above the previous chunk or anchor; put the chunks in file order")
		return
	}
	line := p.mostSimilar(key, 0)
	if starts := p.linesStartingWith(key, miss.from); len(starts) > 1 {
		line = starts[0]
		err.Message = fmt.Sprintf("the anchor %s begins %d lines and is not a whole one", fault.Excerpt(miss.anchor.Text), len(starts))
	}
	err.because(CauseStale, "an anchor is a whole line copied from the file; copy one, or use a bare @@ with more context")
	if line >= 0 {
		err.NearestLine = line + 1
		err.Mismatch = &Mismatch{PatchLine: miss.anchor.Line, FileLine: line + 1, Expected: miss.anchor.Text, Actual: p.text.line(line)}
		if cause, _ := compareLines(key, p.key(p.text.line(line), folded)); cause != "" {
			err.Cause = cause
		}
	}
}

func (m *matcher) explainLines(err *Error, miss miss) {
	readings := miss.chunk.readings(false)
	c := readings[len(readings)-1]
	if len(c.old) == 0 {
		c = miss.chunk
	}
	if start, _, ok := m.find(c.old, folded, miss.from); ok {
		err.NearestLine, err.Message = start+1, "the chunk is marked '"+lex.EndOfFileMarker+"', but its lines are not at the end"
		return
	}
	if start, _, ok := m.find(c.old, folded, 0); ok {
		err.NearestLine, err.Message = start+1, fmt.Sprintf("the chunk's lines are not in the file after line %d", miss.from)
		err.because(CauseOutOfOrder, "they stand above the chunk's anchor or the end of the previous chunk; put the chunks in file order, and merge those that share lines")
		return
	}

	keys := make([]string, len(c.old))
	for i, line := range c.old {
		keys[i] = m.key(line, folded)
	}
	err.because(CauseStale, "the file has no such line; it may have changed since the patch was written, so read it again")
	if start, ok := m.nearest(keys, miss.from); ok {
		same := m.commonStart(keys, start)
		err.NearestLine = max(start, 0) + 1
		differing := c.oldLine(same)
		err.Mismatch = &Mismatch{PatchLine: int(differing.Number), Expected: differing.Text}
		if at := start + same; at >= 0 && at < m.text.len() {
			err.Mismatch.FileLine, err.Mismatch.Actual = at+1, m.text.line(at)
			if cause, hint := m.classify(differing.Kind, keys[same:], at); cause != "" {
				err.because(cause, hint)
			}
		} else {
			err.because(CauseExtraLines, "the chunk runs past the edge of the file; remove the lines that the file does not have")
		}
	}
	if start, ok := m.appliedAt(c, miss.from); ok && (c.has(Added) || err.Cause == CauseExtraLines) {
		err.NearestLine = start + 1
		err.because(CauseAlreadyApplied, fmt.Sprintf("the chunk looks already applied: its result stands at line %d; leave it out", start+1))
	}
}

func (m *matcher) appliedAt(c *chunk, from int) (int, bool) {
	result := c.side(Removed)
	if lex.IsBlank(strings.Join(result, "")) {
		return 0, false
	}
	start, _, ok := m.find(result, folded, from)
	return start, ok
}

// classify names the difference between the rest of a chunk and the file from line at.
func (m *matcher) classify(kind LineKind, expected []string, at int) (Cause, string) {
	var actual []string
	for i := at; i < min(at+lookAhead, m.text.len()); i++ {
		actual = append(actual, m.key(m.text.line(i), folded))
	}
	want, got := expected[0], actual[0]
	if kind == Removed && (got == "- "+want || got == "-"+want) {
		return CauseBullet, "the line's own '-' was read as the prefix; write '-" + got + "' to remove it, or ' " + got + "' to keep it"
	}
	if want == "" || got == "" {
		return CauseBlankLines, "the chunk and the file differ in blank lines; copy them as the file has them"
	}
	cause, hint := compareLines(want, got)
	if cause == CauseWhitespace || cause == CauseEscaping {
		return cause, hint
	}
	laterInFile := slices.Index(actual, want)
	laterInChunk := slices.Index(expected[:min(lookAhead, len(expected))], got)
	// A line whose successor matches too was altered, not skipped or added.
	altered := len(expected) > 1 && len(actual) > 1 && expected[1] == actual[1]
	switch {
	case laterInFile > 0 && laterInChunk > 0:
		return CauseReordered, "the chunk has these lines in another order than the file"
	case laterInFile > 0 && !altered:
		return CauseSkippedLines, fmt.Sprintf("the chunk skips lines: the expected one is line %d; include the lines between, or start a new chunk with @@", at+laterInFile+1)
	case laterInChunk > 0 && !altered:
		return CauseExtraLines, "the chunk has lines that the file does not; remove them, or start them with '+' if they are new"
	}
	return cause, hint
}

// compareLines names the difference between two lines, if they are related at all.
func compareLines(want, got string) (Cause, string) {
	withoutSpace := func(line string) string { return strings.Join(strings.Fields(line), "") }
	switch {
	case withoutSpace(want) == withoutSpace(got):
		return CauseWhitespace, "the lines differ only in whitespace; copy the line from the file"
	case strings.ReplaceAll(want, `\`, "") == strings.ReplaceAll(got, `\`, ""):
		return CauseEscaping, "the lines differ only in backslashes; the patch was escaped once too often or too seldom"
	case strings.Contains(got, want):
		return CausePartOfLine, "the chunk has only part of the line; patches match whole lines"
	case newBigrams(want).similarity(got) >= nearMiss:
		return CauseNearMiss, "the line is nearly right; copy it from the file"
	}
	return "", ""
}
