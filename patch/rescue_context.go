package patch

import (
	"slices"
	"strings"
	"unicode/utf8"

	"git-codex-patch/patch/internal/garble"
	"git-codex-patch/patch/internal/lex"
	"git-codex-patch/patch/internal/match"
)

// The limits on a line of context that is not the file's.
const (
	mostLooseLines = 2
	leastLikeness  = 0.8
	shortestPart   = 8 // characters
)

// byContext finds up to two places where the file has the old lines of c, but for some context that is only nearly right.
func (r *rescuer) byContext(c *chunk) (found []correction) {
	for _, reading := range c.readings(blankIsPadding) {
		var starts []int
		for _, offset := range r.tellingOffsets(reading) {
			for _, line := range r.matcher.LinesLike(reading.old[offset]) {
				starts = append(starts, int(line)-offset)
			}
		}
		r.budget -= len(starts)
		slices.Sort(starts)
		for _, start := range slices.Compact(starts) {
			if loose, ok := r.looseLinesAt(reading, start); ok {
				found = append(found, r.withFilesContext(reading, start, loose))
			}
			if len(found) == 2 {
				return found
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

// tellingOffsets returns those of a few old lines of which one must match outright. They show every start that is worth trying.
func (r *rescuer) tellingOffsets(c *chunk) []int {
	offsets := r.rarestFirst(c.old)
	absent := len(linesWhere(c.old, isFilled)) - len(offsets)
	rarest := offsets[:max(0, min(len(offsets), mostLooseLines+1-absent))]
	for _, offset := range rarest {
		if c.lines[c.indexOfOldLine(offset)].Kind == Removed {
			return []int{offset} // which is never loose
		}
	}
	return rarest
}

// looseLinesAt returns the offsets of the old lines that are only nearly the file's from line start on. ok is false if c does not fit there.
func (r *rescuer) looseLinesAt(c *chunk, start int) (loose []int, ok bool) {
	if !r.text.Contains(start, len(c.old)) {
		return nil, false
	}
	offset := 0
	for _, line := range c.lines {
		if line.Kind == Added {
			continue
		}
		if !r.isAt(line.Text, start+offset) {
			if line.Kind == Removed || len(loose) == mostLooseLines {
				return nil, false
			}
			loose = append(loose, offset)
		}
		offset++
	}
	isUnlike := func(offset int) bool { return !r.isNearlyAt(c.old[offset], start+offset) }
	return loose, !slices.ContainsFunc(loose, isUnlike)
}

func (r *rescuer) isNearlyAt(text string, line int) bool {
	written, actual := r.matcher.Key(text, match.Folded), r.matcher.KeyAt(line, match.Folded)
	if utf8.RuneCountInString(written) >= shortestPart && strings.Contains(actual, written) {
		return true
	}
	const cellsPerComparison = 256
	r.budget -= match.CostOfLikeness(written, actual) / cellsPerComparison
	return r.budget >= 0 && match.Likeness(written, actual) >= leastLikeness
}

// withFilesContext puts the file's text in the loose lines. They keep the patch's indentation, which the added lines go by.
func (r *rescuer) withFilesContext(c *chunk, start int, loose []int) correction {
	found := correction{firstFilled: start + slices.IndexFunc(c.old, isFilled), letters: lettersIn(c.old...)}
	lines := slices.Clone(c.lines)
	var numbers []int
	for _, offset := range loose {
		written, actual := c.old[offset], r.text.Line(start+offset)
		lines[c.indexOfOldLine(offset)].Text = lex.IndentOf(written) + strings.TrimSpace(actual)
		numbers = append(numbers, start+offset+1)
		found.letters -= lettersIn(written)
		// A line that the file has once, as it is written, names that other place: a twin function, say, or a line that was skipped.
		namesOtherPlace := len(r.matcher.LinesLike(written)) == 1
		found.isDoubtful = found.isDoubtful || namesOtherPlace || addsSameDamage(c, written, actual)
	}
	how := "with context that is only nearly the file's, at line " + listNumbers(numbers) + "; the file keeps its own"
	found.chunk = c.correctedTo(lines, how)
	found.chunk.rescue.written = c.old
	return found
}

// addsSameDamage reports whether written differs from actual by damage that cannot be repaired, and which c would write from its added lines.
func addsSameDamage(c *chunk, written, actual string) bool {
	var signs string // of that damage
	switch {
	case garble.Explains(written, actual):
		signs = keepRunes(written, func(char rune) bool { return !strings.ContainsRune(actual, char) })
	case withoutEntities(written) != written && withoutEntities(actual) == actual:
		signs = "&"
	case strings.Count(written, `\`) > strings.Count(actual, `\`):
		signs = `\`
	case withoutGutter(written) == strings.TrimSpace(actual):
		return true
	}
	return slices.ContainsFunc(c.lines, func(line Line) bool { return line.Kind == Added && strings.ContainsAny(line.Text, signs) })
}
