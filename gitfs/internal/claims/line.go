package claims

import (
	"slices"
	"strings"
	"unicode"
)

// Tree is one of the places that hold a version of each file.
type Tree uint8

// The trees. While a weave is being built, Worktree stands for the file at that step.
const (
	Worktree Tree = iota
	Head
	Index
	past // each earlier commit in its turn

	treeCount
)

var presentTrees = [...]Tree{Worktree, Head, Index}

// moment orders what has happened to one file. Each step has one, and so has whatever others did before it.
type moment int32

// never is when a line entered the worktree, if only git has it.
const never moment = -1

// line is one line of a weave. A stretch that nothing has touched yet stays in one piece, and counts as one.
type line struct {
	text string
	// addedBy is nil for a line that no application wrote.
	addedBy *Edit
	// removedBy may hold several, since a reset brings a line back.
	removedBy []*Edit
	// restyled holds its other forms, and madeBy is set if it is itself another form of earlier lines.
	restyled []*restyling
	madeBy   *restyling

	born, died moment // when it first entered the worktree, and last left it
	place      int32  // in the weave, once that is numbered
	trees      uint8  // a bit for each that holds it
}

func (l *line) in(t Tree) bool { return l.trees&(1<<t) != 0 }

func (l *line) set(t Tree, held bool) {
	l.trees &^= 1 << t
	if held {
		l.trees |= 1 << t
	}
}

// lastRemover is nil if no application has removed the line.
func (l *line) lastRemover() *Edit {
	if len(l.removedBy) == 0 {
		return nil
	}
	return l.removedBy[len(l.removedBy)-1]
}

// successor returns the later edit that has taken the line out of t, if any has.
func (l *line) successor(t Tree) *Edit {
	for _, later := range slices.Backward(l.removedBy) {
		if later.presence[t].there {
			return later
		}
	}
	return nil
}

// isTyped reports whether someone other than an application wrote the line's words.
func (l *line) isTyped() bool { return l.addedBy == nil && l.madeBy == nil && !isBlank(l.text) }

// cameAndWentWith reports whether two lines have the same story, so that a tree will mostly hold both or neither.
func (l *line) cameAndWentWith(other *line) bool {
	if l.addedBy != other.addedBy || l.lastRemover() != other.lastRemover() {
		return false
	}
	return l.addedBy != nil || l.born == other.born
}

func isWordCharacter(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }

// hasWords is false for a line that is blank or only punctuation. Such a line shows nothing, since every file has many.
func hasWords(text string) bool { return strings.ContainsFunc(text, isWordCharacter) }

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func anyIn(lines []*line, t Tree) bool {
	return slices.ContainsFunc(lines, func(l *line) bool { return l.in(t) })
}

func isWorded(l *line) bool { return hasWords(l.text) }

func anyHasWords(lines []*line) bool { return slices.ContainsFunc(lines, isWorded) }

// those returns the lines that pass test.
func those(lines []*line, test func(*line) bool) (passed []*line) {
	for _, l := range lines {
		if test(l) {
			passed = append(passed, l)
		}
	}
	return passed
}

func heldIn(t Tree) func(*line) bool { return func(l *line) bool { return l.in(t) } }

func heldBy(lines []*line, t Tree) []*line { return those(lines, heldIn(t)) }

// join returns the text of lines. One that ended a file without a line break gets one if another follows.
func join(lines []*line) string {
	size := 0
	for _, l := range lines {
		size += len(l.text)
	}
	var text strings.Builder
	text.Grow(size + 1)
	for i, l := range lines {
		text.WriteString(l.text)
		if i < len(lines)-1 && !strings.HasSuffix(l.text, "\n") {
			text.WriteString(lineBreakOf(lines[0].text))
		}
	}
	return text.String()
}

func lineBreakOf(text string) string {
	if strings.HasSuffix(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// count is the number of real lines.
func (l *line) count() int { return strings.Count(l.text[:len(l.text)-1], "\n") + 1 }

// singleLines returns a line like model for each line of text.
func singleLines(text string, model line) []*line {
	model.removedBy = slices.Clip(model.removedBy)
	model.restyled = slices.Clip(model.restyled)
	all := make([]line, 0, strings.Count(text, "\n")+1)
	lines := make([]*line, 0, cap(all))
	for one := range strings.Lines(text) {
		model.text = one
		all = append(all, model)
		lines = append(lines, &all[len(all)-1])
	}
	return lines
}

// apart returns l's lines one by one. A single line is itself, since edits point at it.
func (l *line) apart() []*line {
	if l.count() == 1 {
		return []*line{l}
	}
	return singleLines(l.text, *l)
}
