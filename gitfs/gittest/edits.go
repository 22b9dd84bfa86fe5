package gittest

import (
	"math/rand/v2"
	"slices"
	"strings"
)

// Edit puts Lines in the place of Count lines from Start.
type Edit struct {
	// Start is the index of the first line that is replaced, or of the line to insert before.
	Start int
	// Count is how many lines are replaced.
	Count int
	// Lines are the new lines, each with its line break.
	Lines []string
}

// end is the index of the first line after those replaced.
func (e Edit) end() int { return e.Start + e.Count }

// Edited returns the text that sorted edits make of lines.
func Edited(lines []string, edits []Edit) string {
	var result []string
	next := 0
	for _, edit := range edits {
		result = append(result, lines[next:edit.Start]...)
		result = append(result, edit.Lines...)
		next = edit.end()
	}
	result = append(result, lines[next:]...)
	return strings.Join(result, "")
}

// SpreadEdits changes count lines, one in each equal stretch of lines.
func SpreadEdits(random *rand.Rand, lines []string, count int) []Edit {
	edits := make([]Edit, count)
	for i := range edits {
		// Each falls in the middle half of its stretch, so that no two are neighbours.
		stretch := len(lines) / count
		start := i*stretch + stretch/4 + random.IntN(max(stretch/2, 1))
		edited := strings.TrimRight(lines[start], " \n") + " // edited\n"
		edits[i] = Edit{Start: start, Count: 1, Lines: []string{edited, "// added\n"}}
	}
	return edits
}

// Chunks writes sorted edits as a careful author would: with three lines of
// context, and more wherever those would fit another place first.
func Chunks(lines []string, edits []Edit) string {
	const usualContext = 3
	writer := chunkWriter{
		lines:   lines,
		edits:   edits,
		context: slices.Repeat([]int{usualContext}, len(edits)),
		text:    "\n" + strings.Join(lines, ""),
		offsets: make([]int, len(lines)+1),
	}
	for i, line := range lines {
		writer.offsets[i+1] = writer.offsets[i] + len(line)
	}
	for {
		if chunks, certain := writer.attempt(); certain {
			return chunks
		}
	}
}

// chunkWriter looks for the amount of context that leaves no doubt where each chunk belongs.
type chunkWriter struct {
	lines   []string
	edits   []Edit
	context []int  // for each edit, how many lines to show on either side
	text    string // the lines after a line break, so that a search can ask for whole lines
	offsets []int  // for each line, where in text the break before it is
}

// chunk is a run of edits whose context touches.
type chunk struct {
	firstEdit, lastEdit int
	from, to            int // the lines that it covers, context included; to is exclusive
}

// attempt writes all the chunks. Where one is in doubt, it doubles that one's context for the next attempt.
func (w *chunkWriter) attempt() (chunks string, certain bool) {
	var out strings.Builder
	certain = true
	cursor := 0
	for next := 0; next < len(w.edits); {
		current := w.chunkFrom(next, cursor)
		w.write(&out, current)
		if w.fitsElsewhere(current, cursor) {
			certain = false
			w.widen(current)
		}
		cursor = current.to
		next = current.lastEdit + 1
	}
	return out.String(), certain
}

// chunkFrom gathers the chunk that starts with the edit first. The previous chunk has ended at the line cursor.
func (w *chunkWriter) chunkFrom(first, cursor int) chunk {
	last := first
	for last+1 < len(w.edits) && w.contextStart(last+1) <= w.contextEnd(last) {
		last++
	}
	return chunk{firstEdit: first, lastEdit: last, from: max(cursor, w.contextStart(first)), to: w.contextEnd(last)}
}

func (w *chunkWriter) contextStart(edit int) int { return w.edits[edit].Start - w.context[edit] }

func (w *chunkWriter) contextEnd(edit int) int {
	return min(len(w.lines), w.edits[edit].end()+w.context[edit])
}

func (w *chunkWriter) write(out *strings.Builder, current chunk) {
	out.WriteString("@@\n")
	next := current.from
	for _, edit := range w.edits[current.firstEdit : current.lastEdit+1] {
		out.WriteString(prefixed(" ", w.lines[next:edit.Start]))
		out.WriteString(prefixed("-", w.lines[edit.Start:edit.end()]))
		out.WriteString(prefixed("+", edit.Lines))
		next = edit.end()
	}
	out.WriteString(prefixed(" ", w.lines[next:current.to]))
}

// fitsElsewhere reports whether a search from the line cursor would meet the chunk's old lines too early.
// The first chunk has no earlier one to go by, so it must not fit a later place either.
func (w *chunkWriter) fitsElsewhere(current chunk, cursor int) bool {
	start := w.offsets[current.from]
	searchStart := w.offsets[cursor]
	old := w.text[start : w.offsets[current.to]+1]
	if searchStart+strings.Index(w.text[searchStart:], old) != start {
		return true
	}
	return current.firstEdit == 0 && strings.Contains(w.text[start+1:], old)
}

func (w *chunkWriter) widen(current chunk) {
	double := func(edit int) { w.context[edit] = min(2*w.context[edit], len(w.lines)) }
	double(current.firstEdit)
	if current.lastEdit != current.firstEdit {
		double(current.lastEdit)
	}
}
