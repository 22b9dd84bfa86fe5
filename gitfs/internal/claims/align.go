package claims

import (
	"iter"
	"slices"
	"strings"

	"git-codex-patch/patch/linediff"
)

// A difference can slide along lines that repeat, so this many lines on either side of it are looked at too.
const alignmentMargin = 64

// alignment finds the lines of one text in a part of a weave.
type alignment struct {
	weave *weave
	tree  Tree
	old   []*line  // that part, line by line
	texts []string // the text's lines
	// partners has, for each of texts, its place in old, or linediff.NoLine.
	partners []int32
	// restylings has, by the first of texts that each yields, the groups that differ only in white space.
	restylings map[int]regrouping
}

// align makes t hold exactly the lines of text, and adds to the weave those that it lacks.
// It reports whether that took out a line of an application's, or brought back one that had gone.
func (w *weave) align(t Tree, text string) (disturbed bool) {
	if len(w.lines) == 0 && text != "" {
		w.lines = []*line{w.newLine(text, t)}
		return false
	}
	if t != Worktree {
		w.stamp(t)
	}
	text = w.withCommonEnding(t, text)
	current := w.text(Worktree)
	if current == text {
		return false
	}

	// Outside the part in which they differ, the text has the lines that the worktree has.
	same, sameAtEnd := sameEnds(current, text)
	same = clearOfEdits(same, slices.All(w.lines), t)
	sameAtEnd = clearOfEdits(sameAtEnd, slices.Backward(w.lines), t)
	c := cursor{rest: w.lines}
	c.advanceTo(same)
	start := len(c.done)
	old, _ := c.singlesUpTo(len(current) - sameAtEnd)
	for len(c.rest) > 0 && !c.rest[0].in(Worktree) {
		old = append(old, c.rest[0].apart()...)
		c.rest = c.rest[1:]
	}

	a := &alignment{weave: w, tree: t, old: old, texts: slices.Collect(strings.Lines(text[same : len(text)-sameAtEnd]))}
	a.match(w.keyFor(current, text))
	a.dropStrayPunctuation()
	a.findRestylings()
	woven, disturbed := a.weaveIn()
	w.lines = slices.Concat(c.done[:start], woven, c.rest)
	return disturbed
}

func (w *weave) newLine(text string, t Tree) *line {
	l := &line{text: text, born: never, trees: 1 << t}
	if t == Worktree {
		l.born = w.now
	}
	return l
}

// sameEnds returns how many bytes of whole lines at the start and at the end of two texts need no looking at.
func sameEnds(a, b string) (atStart, atEnd int) {
	start, end := linediff.CommonEnds(a, b)
	// Where the two overlap, lines were added or removed among ones that repeat, and could be anywhere in the overlap.
	shorter := min(len(a), len(b))
	atStart = min(start, shorter-end)
	atEnd = min(end, shorter-start)
	for range alignmentMargin {
		atStart = strings.LastIndexByte(a[:max(atStart-1, 0)], '\n') + 1
		_, rest, _ := strings.Cut(a[len(a)-atEnd:], "\n")
		atEnd = len(rest)
	}
	return atStart, atEnd
}

// clearOfEdits shortens a stretch of size bytes at one end of the worktree's text, from which lines run. It is not
// to end inside an edit, as it may if that is a near copy of its neighbour, nor to hold one that t cannot have.
func clearOfEdits(size int, lines iter.Seq2[int, *line], t Tree) int {
	var edit *Edit
	editStart, offset := 0, 0
	for _, l := range lines {
		if !l.in(Worktree) {
			continue
		}
		if l.addedBy != edit {
			edit = l.addedBy
			editStart = offset
		}
		offset += len(l.text)
		if edit != nil && (offset > size || edit.isNewerThan[t]) {
			return min(editStart, size)
		}
		if offset > size {
			break
		}
	}
	return size
}
