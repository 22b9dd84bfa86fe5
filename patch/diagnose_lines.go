package patch

import (
	"fmt"
	"slices"

	"git-codex-patch/patch/internal/garble"
	"git-codex-patch/patch/internal/lex"
	"git-codex-patch/patch/internal/match"
)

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
	slip := d.findCopyingSlip(c)
	meant := c.old
	if slip.undo != nil {
		meant = make([]string, len(c.old))
		for i, line := range c.old {
			meant[i] = slip.undo(line)
		}
	}
	nearest, hasNearest := d.findNearest(meant, miss.from)
	if hasNearest {
		d.describeNearest(err, c, nearest)
	} else if slices.ContainsFunc(c.old, d.isAbsent) {
		err.because(CauseStale, staleHint)
	}
	if slip.cause != "" {
		err.because(slip.cause, slip.hint)
		return err
	}
	d.checkForResult(err, c, miss.from, nearest)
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

func (d diagnoser) isAbsent(line string) bool {
	return isFilled(line) && len(d.matcher.LinesLike(line)) == 0
}

// copyingSlip is something that has happened to many lines of a chunk alike.
type copyingSlip struct {
	cause Cause
	hint  string
	undo  func(line string) string // nil if it cannot be undone
}

var copyingSlips = [...]copyingSlip{
	{CauseGutter, gutterHint, withoutGutter},
	{CauseEntities, entitiesHint, withoutEntities},
}

// findCopyingSlip returns the one without which the file would have most of the lines that it lacks. It has no cause if there is none.
func (d diagnoser) findCopyingSlip(c *chunk) copyingSlip {
	absent := linesWhere(c.old, d.isAbsent)
	for _, slip := range copyingSlips {
		cured := 0
		for _, line := range absent {
			if meant := slip.undo(line); lex.HasWord(meant) && !d.isAbsent(meant) {
				cured++
			}
		}
		if cured > 0 && 2*cured >= len(absent) {
			return slip
		}
	}
	var none copyingSlip
	if slices.ContainsFunc(absent, isEllipsis) {
		none.cause = CauseEllipsis
		none.hint = ellipsisHint
	}
	return none
}

// nearestPlace is where a chunk comes closest to matching.
type nearestPlace struct {
	line int // for the first old line; it may lie before the start of the file
	comparison
}

// findNearest reports false if the file has nothing like lines, since naming a place would then be a guess.
func (d diagnoser) findNearest(lines []string, from int) (nearest nearestPlace, ok bool) {
	keys := d.matcher.AppendKeys(make([]string, 0, len(lines)), lines, match.Folded)
	placeAt := func(start int) nearestPlace { return nearestPlace{line: start, comparison: d.compare(keys, start)} }

	// Any number of lines may follow an ellipsis, so only those before it tell where the chunk starts.
	if dots := slices.IndexFunc(lines, func(line string) bool { return isEllipsis(line) && d.isAbsent(line) }); dots > 0 {
		if first, ok := d.matcher.Find(lines[:dots], match.Folded, from); ok {
			return placeAt(first.Start), true
		}
	}
	if start, ok := d.matcher.Nearest(keys, from); ok {
		if nearest = placeAt(start); nearest.hasWords {
			return nearest, true
		}
	}
	// The file has none of the words, so go by the line that says most.
	longest := slices.Index(keys, slices.MaxFunc(keys, func(a, b string) int { return len(a) - len(b) }))
	line, ok := mostLike(d.text, d.matcher, lines[longest], from)
	if !ok {
		return nearestPlace{}, false
	}
	return placeAt(line - longest), true
}

// describeNearest adds to err the place, its lines, the first that differs there, and the cause.
func (d diagnoser) describeNearest(err *Error, c *chunk, nearest nearestPlace) {
	keys := d.matcher.AppendKeys(make([]string, 0, len(c.old)), c.old, match.Folded)
	offset := d.matcher.FirstDifference(keys, nearest.line)
	differing := c.lines[c.indexOfOldLine(offset)]
	err.NearestLine = nearest.start + 1
	err.Mismatch = &Mismatch{PatchLine: int(differing.Number), Expected: differing.Text}

	line := nearest.line + offset
	compared := d.compare(keys, nearest.line)
	if len(compared.differing) == 0 {
		compared.differing = []int{line} // the chunk has a line too many, just above this one
	}
	err.Excerpts = compared.excerpts(d.text)
	if !d.text.Contains(line, 1) {
		err.because(CauseExtraLines,
			"the chunk runs past the edge of the file; remove the lines that the file does not have")
		return
	}
	err.Mismatch.FileLine = line + 1
	err.Mismatch.Actual = d.text.Line(line)
	if garble.Explains(differing.Text, err.Mismatch.Actual) {
		err.because(CauseGarbled, garbledHint)
		return
	}
	err.because(d.classify(differing.Kind, keys[offset:], line))
}

// checkForResult changes err if the file, from line from on, has the lines that c would leave.
func (d diagnoser) checkForResult(err *Error, c *chunk, from int, nearest nearestPlace) {
	// A chunk that only removes lines has its context for a result, which proves little by itself.
	result := textsWithout(Removed, c.lines)
	if !slices.ContainsFunc(result, isFilled) || !c.has(Added) && err.Cause != CauseExtraLines {
		return
	}
	found, ok := d.matcher.Find(result, match.Folded, from)
	if !ok {
		return
	}
	// A short result may stand anywhere by chance. It then counts only at the place that the old lines point to, if they point to one.
	isAtPlace := found.Start <= nearest.end && found.Start+len(result) >= nearest.start
	if nearest.hasWords && !isAtPlace && lettersIn(result...) < 2*fewestLetters {
		return
	}
	err.NearestLine = found.Start + 1
	err.Mismatch = nil
	err.Excerpts = []Excerpt{excerptOf(d.text, found.Start, found.Start+min(len(result), 2*linesAround))}
	err.because(CauseAlreadyApplied,
		fmt.Sprintf("the chunk looks already applied: its result stands at line %d; leave it out", found.Start+1))
}
