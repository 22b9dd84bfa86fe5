// Package linediff compares files line by line: it diffs, counts and merges their lines.
// A line ends in LF. The package serves this module and is not part of the public API.
package linediff

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"git-codex-patch/patch/fsfile"
)

// comparison is two texts and the spans in which they differ, in order.
type comparison struct {
	old, updated string
	spans        []fsfile.Span
}

func (c comparison) removed(span fsfile.Span) string { return c.old[span.OldFrom:span.OldTo] }
func (c comparison) added(span fsfile.Span) string   { return c.updated[span.NewFrom:span.NewTo] }

// compare takes a nil file for an empty one. It does not read files that are known to be the same.
func compare(old, updated *fsfile.File) (c comparison, err error) {
	if old.SharesContent(updated) {
		return c, nil
	}
	if c.old, err = old.Text(); err != nil {
		return comparison{}, err
	}
	if c.updated, err = updated.Text(); err != nil {
		return comparison{}, err
	}

	// An edit knows where it has changed the file. Otherwise a quick pass over the bytes narrows the search.
	suspects := updated.SpansFrom(old)
	if suspects == nil {
		suspects = unlikeStretches(c.old, c.updated)
	}
	for _, suspect := range suspects {
		c.spans = c.appendDifferences(c.spans, suspect)
	}
	return c, nil
}

// appendDifferences adds the parts of suspect in which the lines really differ.
func (c comparison) appendDifferences(spans []fsfile.Span, suspect fsfile.Span) []fsfile.Span {
	removed := c.removed(suspect)
	added := c.added(suspect)
	// Lines that only one side has need no telling apart.
	if (removed == "") != (added == "") {
		return append(spans, suspect)
	}

	old := lineCursor{lines: splitLines(removed), offset: suspect.OldFrom}
	updated := lineCursor{lines: splitLines(added), offset: suspect.NewFrom}
	for _, diff := range diffLines(old.lines, updated.lines) {
		var span fsfile.Span
		span.OldFrom = old.advanceTo(diff.Start)
		span.OldTo = old.advanceTo(diff.End)
		span.NewFrom = updated.advanceTo(diff.ReplStart)
		span.NewTo = updated.advanceTo(diff.ReplEnd)
		spans = append(spans, span)
	}
	return spans
}

// lineCursor turns rising line numbers into byte offsets.
type lineCursor struct {
	lines  []string
	line   int
	offset int
}

func (c *lineCursor) advanceTo(line int) (offset int) {
	for ; c.line < line; c.line++ {
		c.offset += len(c.lines[c.line])
	}
	return c.offset
}

func splitLines(text string) []string {
	return slices.AppendSeq(make([]string, 0, strings.Count(text, "\n")+1), strings.Lines(text))
}

// The library's search gives up after about this many differing lines.
const exactDiffLines = 100

// diffLines cuts a large job at the lines that each side has exactly once, as patience diff does.
func diffLines(old, updated []string) []lcs.Diff {
	var cuts []LinePair
	if len(old)+len(updated) > exactDiffLines {
		cuts = uniqueCommonLines(old, updated)
	}
	cuts = append(cuts, LinePair{len(old), len(updated)})

	var diffs []lcs.Diff
	var from LinePair
	for _, cut := range cuts {
		diffs = appendPieceDiffs(diffs, from, old[from.Old:cut.Old], updated[from.New:cut.New])
		from = LinePair{cut.Old + 1, cut.New + 1}
	}
	return diffs
}

// appendPieceDiffs adds the differences between two pieces that start at the lines from.
func appendPieceDiffs(diffs []lcs.Diff, from LinePair, old, updated []string) []lcs.Diff {
	if slices.Equal(old, updated) {
		return diffs
	}
	shifted := func(diff lcs.Diff) lcs.Diff {
		return lcs.Diff{
			Start: from.Old + diff.Start, End: from.Old + diff.End,
			ReplStart: from.New + diff.ReplStart, ReplEnd: from.New + diff.ReplEnd,
		}
	}
	if plainlyShareNoLine(old, updated) {
		return append(diffs, shifted(lcs.Diff{End: len(old), ReplEnd: len(updated)}))
	}
	for _, diff := range lcs.DiffLines(old, updated) {
		diffs = append(diffs, shifted(diff))
	}
	return diffs
}

// plainlyShareNoLine recognises the commonest pieces, for which the library's search is not worth starting.
func plainlyShareNoLine(old, updated []string) bool {
	if len(old) == 0 || len(updated) == 0 {
		return true
	}
	return len(old) == 1 && !slices.Contains(updated, old[0])
}
