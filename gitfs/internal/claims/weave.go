package claims

import (
	"errors"
	"slices"
	"strings"

	"git-codex-patch/patch/linediff"
)

// weave is every line that a file has had, in order. Lines that were replaced come just before those that replaced them.
type weave struct {
	lines []*line
	// spare is room for the next step's lines, which saves a new list for each of a thousand steps.
	spare []*line
	// now is the moment of the step that is being woven in.
	now moment
	// ignoresCR reports whether lines are the same whether they end in LF or in CRLF. Finding out may start git.
	ignoresCR func() bool
	// wasConverted is set if some version has had other line endings throughout.
	wasConverted bool
}

var errMisplacedRun = errors.New("the record's edits do not fit its text")

// text is the file as t has it.
func (w *weave) text(t Tree) string {
	held := heldBy(w.lines, t)
	if len(held) == 1 {
		return held[0].text
	}
	return join(held)
}

// number gives each line its place, which holds until the weave next changes.
func (w *weave) number() {
	for i, l := range w.lines {
		l.place = int32(i)
	}
}

// stamp makes t hold the lines that the worktree has at this step.
func (w *weave) stamp(t Tree) {
	for _, l := range w.lines {
		l.set(t, l.in(Worktree))
	}
}

// cursor copies a weave, and finds places in it by offsets in the worktree's text.
type cursor struct {
	done   []*line
	rest   []*line
	offset int
}

// advanceTo moves on to just behind the line that ends at offset, and splits a stretch to get there.
// It reports whether a line does end there.
func (c *cursor) advanceTo(offset int) bool {
	for c.offset < offset && len(c.rest) > 0 {
		next := c.rest[0]
		wanted := offset - c.offset
		if next.in(Worktree) && len(next.text) > wanted {
			if next.text[wanted-1] != '\n' {
				return false
			}
			first := *next
			first.text = next.text[:wanted]
			next.text = next.text[wanted:]
			next = &first
		} else {
			c.rest = c.rest[1:]
		}
		if next.in(Worktree) {
			c.offset += len(next.text)
		}
		c.done = append(c.done, next)
	}
	return c.offset == offset
}

// singlesUpTo is advanceTo that also takes the stretches on the way apart. It returns the lines passed.
func (c *cursor) singlesUpTo(offset int) (passed []*line, ok bool) {
	start := len(c.done)
	ok = c.advanceTo(offset)
	for _, l := range c.done[start:] {
		passed = append(passed, l.apart()...)
	}
	c.done = append(c.done[:start], passed...)
	return passed, ok
}

// change makes runs in the worktree's text. editFor returns the edit that owns a run, or nil if none claims it.
func (w *weave) change(runs []linediff.Run, editFor func(linediff.Run) *Edit) error {
	c := cursor{rest: w.lines, done: w.spare[:0]}
	for _, run := range runs {
		if !c.advanceTo(run.From) {
			return errMisplacedRun
		}
		above := lastIn(c.done, Worktree)
		passed, ok := c.singlesUpTo(run.To)
		if !ok {
			return errMisplacedRun
		}
		removed := heldBy(passed, Worktree)
		edit := editFor(run)
		added := singleLines(run.Added, line{addedBy: edit, born: w.now, trees: 1 << Worktree})
		c.done = append(c.done, added...)

		for _, l := range removed {
			l.set(Worktree, false)
			l.died = w.now
		}
		if edit != nil {
			edit.own(removed, added, above, firstIn(c.rest, Worktree))
		}
	}
	w.spare = w.lines
	c.done = append(c.done, c.rest...)
	w.lines = c.done
	return nil
}

// own gives an edit its lines. above and below are its neighbours at that time, or nil at the ends of the file.
func (e *Edit) own(removed, added []*line, above, below *line) {
	e.removed = removed
	e.added = added
	for _, l := range removed {
		l.removedBy = append(l.removedBy, e)
	}
	if len(removed) > 0 || above == nil || below == nil {
		return
	}
	// A statement that is put into an earlier edit's function means nothing without that function.
	if above.addedBy != nil && above.addedBy == below.addedBy {
		e.needs = append(e.needs, above.addedBy)
	}
}

func firstIn(lines []*line, t Tree) *line {
	for _, l := range lines {
		if l.in(t) {
			return l
		}
	}
	return nil
}

func lastIn(lines []*line, t Tree) *line {
	for _, l := range slices.Backward(lines) {
		if l.in(t) {
			return l
		}
	}
	return nil
}

// around returns the lines on either side of the one at place, and itself, as far as they pass test.
func (w *weave) around(place int32, test func(*line) bool) []*line {
	from := int(place)
	for from > 0 && test(w.lines[from-1]) {
		from--
	}
	to := int(place) + 1
	for to < len(w.lines) && test(w.lines[to]) {
		to++
	}
	return w.lines[from:to]
}

// beside returns the lines above the first of lines and below the last, as far as they pass test.
func (w *weave) beside(lines []*line, test func(*line) bool) (above, below []*line) {
	first, last := slices.MinFunc(lines, byPlace).place, slices.MaxFunc(lines, byPlace).place
	from := w.around(first, func(l *line) bool { return l.place < first && test(l) })[0].place
	return w.lines[from:first], w.around(last, func(l *line) bool { return l.place > last && test(l) })[1:]
}

func byPlace(a, b *line) int { return int(a.place - b.place) }

// keyFor returns what lines are compared by when texts are aligned.
func (w *weave) keyFor(texts ...string) func(string) string {
	hasCRLF := slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, "\r\n") })
	if !hasCRLF || !w.ignoresCR() {
		return func(text string) string { return text }
	}
	return func(text string) string { return strings.Replace(text, "\r\n", "\n", 1) }
}
