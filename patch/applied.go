package patch

import (
	"fmt"
	"slices"
	"strings"

	"git-codex-patch/patch/internal/lex"
	"git-codex-patch/patch/internal/match"
)

// checkNotApplied refuses a chunk whose old lines are still there after it has been applied, so that it would apply again.
// adjusted is its lines as they would be written. Those as the patch has them count too: a chunk that indents a line
// matches its own result loosely, and would then be shifted.
func (p *placer) checkNotApplied(placed place, adjusted reindented) *Error {
	c := placed.chunk
	if !c.has(Added) {
		return nil
	}
	tier := max(placed.tier, match.TrailingSpace)
	start, isApplied := p.whereApplied(placed, adjusted.lines, tier)
	if !isApplied && adjusted.note != "" {
		start, isApplied = p.whereApplied(placed, c.lines, tier)
	}
	// An earlier run may have done without the final blank line, which now matches one that it has added.
	if unpadded := c.withoutFinalBlank(blankIsPadding); !isApplied && unpadded != nil {
		start, isApplied = p.whereApplied(placed, unpadded.lines, tier)
	}
	if !isApplied {
		return nil
	}
	err := c.fail(CodeAlreadyApplied, fmt.Sprintf("the chunk is already applied: its lines stand at line %d", start+1))
	err.NearestLine = start + 1
	err.because(CauseAlreadyApplied, "leave the chunk out, or set Force to add the lines a second time")
	return err
}

// whereApplied looks for the whole new side of a chunk, overlapping or touching its place.
func (p *placer) whereApplied(placed place, lines []Line, tier match.Tier) (start int, ok bool) {
	newSide := textsWithout(Removed, lines)
	from := placed.start - len(newSide)
	to := placed.start + len(placed.chunk.old) + len(newSide)
	// After a loose match, an earlier run may have shifted the lines by any amount.
	isAtAnyDepth := tier >= match.OuterSpace && addsNewWords(lines, strings.TrimSpace)
	for start := range p.matcher.PlacesBetween(newSide, tier, from, to) {
		// Blank lines and brackets repeat by chance, so they count only just where an earlier run would have put them.
		isJustThere := !placed.chunk.has(Removed) && start == p.startIfInserted(placed, lines)
		if isAtAnyDepth || p.hasAddedLinesAt(start, lines) && (isJustThere || addsNewWords(lines, lex.TrimEnd)) {
			return start, true
		}
	}
	return 0, false
}

// hasAddedLinesAt compares their indentation too: a closing brace at another depth is a new line.
func (p *placer) hasAddedLinesAt(start int, lines []Line) bool {
	at := start
	for _, line := range lines {
		if line.Kind == Added && lex.TrimEnd(line.Text) != p.matcher.KeyAt(at, match.TrailingSpace) {
			return false
		}
		if line.Kind != Removed {
			at++
		}
	}
	return true
}

// startIfInserted returns where the lines of an insertion would start had an earlier run added them.
func (p *placer) startIfInserted(placed place, lines []Line) int {
	if addedAboveContext := indexOfKind(lines, Context); addedAboveContext >= 0 {
		return placed.start - addedAboveContext
	}
	appends := placed.chunk.source.EndOfFile || len(placed.anchors) == 0 && !p.rules.insertsAtCursor
	if appends {
		return placed.start - len(lines)
	}
	return placed.start
}

// addsNewWords reports whether an added line has a word in it, and is not just a removed line over again, once both are trimmed.
func addsNewWords(lines []Line, trim func(string) string) bool {
	removed := map[string]bool{}
	for _, line := range lines {
		if line.Kind == Removed {
			removed[trim(line.Text)] = true
		}
	}
	return slices.ContainsFunc(lines, func(line Line) bool {
		return line.Kind == Added && lex.HasWord(line.Text) && !removed[trim(line.Text)]
	})
}
