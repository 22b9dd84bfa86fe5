package patch

import (
	"slices"

	"git-codex-patch/patch/internal/lex"
	"git-codex-patch/patch/internal/match"
)

// A chunk that is nowhere in its file is rescued by correcting it, if it is off in one of three ways: in blank lines, in
// escaping, or in a line or two of context. The corrected chunk is then placed like any other, so anchors and order still
// hold. No removed line is matched loosely, and no context is dropped or skipped: that is how a colleague's change gets overwritten.

// fewestLetters is how many letters or digits the lines that match outright must have.
const fewestLetters = 12

// correction is a chunk that has been made to fit one place.
type correction struct {
	chunk *chunk
	// firstFilled is the line of the file for the first old line that is not blank. It tells places apart.
	firstFilled int
	letters     int  // in the lines that match outright
	isDoubtful  bool // it is a place, which rules out any other, but is not to be taken
}

// rescuer corrects the chunks of one hunk. It compares at the tier Folded.
type rescuer struct {
	text    *match.Text
	matcher *match.Matcher // for the lines of the lost chunks, however they are escaped
	budget  int            // of comparisons, which keeps a repetitive file from taking quadratic time
}

// rescueChunks returns the chunks with as many corrected as can be, or nil if none can.
func (p *placer) rescueChunks() []*chunk {
	var lost []int
	var wanted []string
	for index, c := range p.chunks {
		if slices.ContainsFunc(c.old, lex.HasWord) && !p.isInFile(c) {
			lost = append(lost, index)
			wanted = appendWithUnescaped(wanted, c)
		}
	}
	if len(lost) == 0 {
		return nil
	}
	const leastBudget, passes = 1 << 20, 16
	r := &rescuer{text: p.text, matcher: p.rules.newMatcher(p.text, wanted), budget: leastBudget + passes*(p.text.Len()+len(wanted))}

	chunks := slices.Clone(p.chunks)
	rescued, failed := 0, 0
	for _, index := range lost {
		if failed == maxChunkErrors {
			break
		}
		corrected := r.rescue(chunks[index])
		if corrected == nil {
			failed++
			continue
		}
		chunks[index] = corrected
		rescued++
	}
	if rescued == 0 {
		return nil
	}
	return chunks
}

func (p *placer) isInFile(c *chunk) bool {
	return slices.ContainsFunc(c.readings(p.rules.finalBlank), func(reading *chunk) bool {
		if len(reading.old) == 0 {
			return true
		}
		_, found := p.matcher.Find(reading.old, match.Folded, 0)
		return found
	})
}

// rescue returns nil unless the three ways together give exactly one place, and that one is safe.
func (r *rescuer) rescue(c *chunk) *chunk {
	found := slices.Concat(r.byEscaping(c), r.byBlankLines(c), r.byContext(c))
	if len(found) == 0 || r.budget < 0 {
		return nil
	}
	best := found[0]
	isElsewhere := func(other correction) bool { return other.firstFilled != best.firstFilled }
	if slices.ContainsFunc(found, isElsewhere) || best.isDoubtful || best.letters < fewestLetters {
		return nil
	}
	if !r.isStillToDo(best.chunk) || c.changes() && !best.chunk.changes() {
		return nil
	}
	return best.chunk
}

// isStillToDo is false if the file has all the lines that c adds. The chunk may then be lost because it has been applied.
func (r *rescuer) isStillToDo(c *chunk) bool {
	addsWords := false
	for _, line := range c.lines {
		if line.Kind == Added && lex.HasWord(line.Text) {
			addsWords = true
			if len(r.matcher.LinesLike(line.Text)) == 0 {
				return true
			}
		}
	}
	// Blank lines and brackets are always there, so it cannot be told whether they have been added.
	return !addsWords && (c.has(Removed) || !c.has(Added))
}

// isAt reports whether the file has text at a line, which need not exist. It is false once the budget is spent.
func (r *rescuer) isAt(text string, line int) bool {
	r.budget--
	return r.budget >= 0 && r.text.Contains(line, 1) && r.matcher.Key(text, match.Folded) == r.matcher.KeyAt(line, match.Folded)
}

// rarestFirst returns the offsets of those of lines that the file has and that are not blank.
func (r *rescuer) rarestFirst(lines []string) (offsets []int) {
	counts := make([]int, len(lines))
	for offset, line := range lines {
		counts[offset] = len(r.matcher.LinesLike(line))
		if counts[offset] > 0 && isFilled(line) {
			offsets = append(offsets, offset)
		}
	}
	slices.SortStableFunc(offsets, func(a, b int) int { return counts[a] - counts[b] })
	return offsets
}

func isFilled(line string) bool { return !lex.IsBlank(line) }

// linesWhere returns those that pass test. It sets no memory aside for the others, of which there may be millions.
func linesWhere(lines []string, test func(string) bool) (passed []string) {
	for _, line := range lines {
		if test(line) {
			passed = append(passed, line)
		}
	}
	return passed
}

func lettersIn(lines ...string) (count int) {
	for _, line := range lines {
		for _, char := range line {
			if lex.IsLetterOrDigit(char) {
				count++
			}
		}
	}
	return count
}

// correctedTo returns c with other lines, and a note that says how it differed.
func (c *chunk) correctedTo(lines []Line, how string) *chunk {
	corrected := newChunk(c.source, c.number, lines)
	corrected.rescue = &rescue{how: how}
	return corrected
}

// rescue is what has been done to a chunk that was nowhere in the file.
type rescue struct {
	how string // completes "chunk 1 matched ..."
	// written has the old lines as the patch has them, if some have been replaced by the file's.
	written []string
	// escapes are the characters that have lost a backslash.
	escapes string
}
