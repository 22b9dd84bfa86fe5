package patch

import (
	"slices"
)

// byBlankLines finds up to two places where the file has the old lines of c, if blank ones are left out on both sides.
func (r *rescuer) byBlankLines(c *chunk) (found []correction) {
	filled := linesWhere(c.old, isFilled)
	offsets := r.rarestFirst(filled)
	if len(offsets) < len(filled) || len(filled) == 0 {
		return nil
	}
	rarest := offsets[0]
	for _, line := range r.matcher.LinesLike(filled[rarest]) {
		at := r.filledLinesAround(filled, rarest, int(line))
		if at == nil {
			continue
		}
		corrected := c.correctedTo(r.withFilesBlanks(c.lines, at), "but for blank lines; the file keeps its own")
		found = append(found, correction{chunk: corrected, firstFilled: at[0], letters: lettersIn(filled...)})
		if len(found) == 2 {
			break
		}
	}
	return found
}

// filledLinesAround returns the line of the file for each of filled, given that of the one at an offset, or nil if one does not match.
func (r *rescuer) filledLinesAround(filled []string, offset, line int) []int {
	walk := func(step int) (lines []int, ok bool) {
		at := line
		for i := offset + step; i >= 0 && i < len(filled); i += step {
			at += step * (1 + r.blanksFrom(at+step, step))
			if !r.isAt(filled[i], at) {
				return nil, false
			}
			lines = append(lines, at)
		}
		return lines, true
	}
	above, ok := walk(-1)
	if !ok {
		return nil
	}
	below, ok := walk(+1)
	if !ok {
		return nil
	}
	slices.Reverse(above)
	return slices.Concat(above, []int{line}, below)
}

// blanksFrom counts the blank lines of the file from one on, going up or down by step.
func (r *rescuer) blanksFrom(line, step int) (count int) {
	for r.isAt("", line+count*step) {
		count++
	}
	return count
}

// withFilesBlanks returns lines with the blank old lines that the file has. at holds the file's line for each of the others.
func (r *rescuer) withFilesBlanks(lines []Line, at []int) (corrected []Line) {
	for passed := 0; ; passed++ {
		end := slices.IndexFunc(lines, func(line Line) bool { return line.Kind != Added && isFilled(line.Text) })
		if end < 0 {
			gap, _ := fitBlanks(lines, r.blanksFrom(at[passed-1]+1, +1))
			return append(corrected, gap...)
		}
		blanks := r.blanksFrom(at[passed]-1, -1)
		gap, surplus := fitBlanks(lines[:end], blanks)
		corrected = append(corrected, gap...)
		// Above the first line, the file's further blank lines are outside the chunk.
		for ; passed > 0 && surplus > 0; surplus-- {
			corrected = append(corrected, Line{Kind: Context, Number: lines[end].Number, Text: r.text.Line(at[passed] - surplus)})
		}
		corrected = append(corrected, lines[end])
		lines = lines[end+1:]
	}
}

// fitBlanks takes added lines and blank old ones, and drops as many of those as the file's blanks fall short. The removed
// ones go first, since the chunk wants them gone anyway. surplus is how many of the file's are left over.
func fitBlanks(gap []Line, blanks int) (fitted []Line, surplus int) {
	room := map[LineKind]int{}
	for _, line := range gap {
		room[line.Kind]++
	}
	room[Context] = min(room[Context], blanks)
	room[Removed] = min(room[Removed], blanks-room[Context])
	surplus = blanks - room[Context] - room[Removed]
	for _, line := range gap {
		if room[line.Kind] > 0 {
			room[line.Kind]--
			fitted = append(fitted, line)
		}
	}
	return fitted, surplus
}
