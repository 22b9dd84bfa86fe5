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

func mapped(texts []string, key func(string) string) []string {
	keys := make([]string, len(texts))
	for i, text := range texts {
		keys[i] = key(text)
	}
	return keys
}

func keysOf(lines []*line, key func(string) string) []string {
	keys := make([]string, len(lines))
	for i, l := range lines {
		keys[i] = key(l.text)
	}
	return keys
}

// slots tells the matcher what is known of lines.
func (a *alignment) slots(lines []*line) []slot {
	slots := make([]slot, len(lines))
	for i, l := range lines {
		slots[i] = slot{
			continues: i > 0 && l.cameAndWentWith(lines[i-1]),
			isEdit:    l.addedBy != nil,
			isLikely:  a.isLikely(l),
		}
	}
	return slots
}

// isLikely picks between lines that read the same, such as one that a patch removed and a later one wrote again.
func (a *alignment) isLikely(l *line) bool {
	if a.cannotHold(l) {
		return false
	}
	remover := l.lastRemover()
	return l.in(Worktree) || remover != nil && remover.isNewerThan[a.tree]
}

// cannotHold reports whether the tree is from before the line was written.
func (a *alignment) cannotHold(l *line) bool {
	return l.addedBy != nil && l.addedBy.isNewerThan[a.tree]
}

// match pairs the lines that the tree can hold. Then it looks among the rest for an edit that the tree has
// whole all the same: a patch may have written again what the user had deleted.
func (a *alignment) match(key func(string) string) {
	keys, textKeys := keysOf(a.old, key), mapped(a.texts, key)
	possible := slices.Clone(keys)
	for i, l := range a.old {
		if a.cannotHold(l) {
			possible[i] = "" // which no line of a text is
		}
	}
	a.partners = match(a.slots(a.old), possible, textKeys)

	for _, g := range gapsOf(a.partners, len(a.old)) {
		for place := g.oldFrom; place < g.oldTo && g.from < g.to; place++ {
			edit := a.old[place].addedBy
			if !a.cannotHold(a.old[place]) || edit.added[0] != a.old[place] {
				continue
			}
			end := place + len(edit.added)
			if end > g.oldTo || !anyHasWords(edit.added) {
				continue
			}
			if at := indexOfRun(textKeys[g.from:g.to], keys[place:end]); at >= 0 {
				for i := range edit.added {
					a.partners[g.from+at+i] = int32(place + i)
				}
				g.from += at + len(edit.added)
			}
		}
	}
}

// indexOfRun returns where texts first has all of run in a row, or -1.
func indexOfRun(texts, run []string) int {
	for i := 0; i+len(run) <= len(texts); i++ {
		if slices.Equal(texts[i:i+len(run)], run) {
			return i
		}
	}
	return -1
}

// dropStrayPunctuation undoes the matches by which an edit would seem to be there for the sake of a brace alone.
func (a *alignment) dropStrayPunctuation() {
	isShown := map[*Edit]bool{}
	for _, place := range a.partners {
		if place != linediff.NoLine && hasWords(a.old[place].text) {
			isShown[a.old[place].addedBy] = true
		}
	}
	for i, place := range a.partners {
		if place == linediff.NoLine {
			continue
		}
		l := a.old[place]
		// A line that stays in the worktree is no find: it is simply still there.
		stays := a.tree == Worktree && l.in(Worktree)
		if l.addedBy != nil && !stays && !isShown[l.addedBy] && a.isAmongStrangers(i) {
			if anyHasWords(l.addedBy.added) {
				a.partners[i] = linediff.NoLine
			}
		}
	}
}

// isAmongStrangers reports whether the matches around texts[i] are few enough to be chance: a line with no partner is near.
func (a *alignment) isAmongStrangers(i int) bool {
	const near = 3
	return slices.Contains(a.partners[max(i-near, 0):min(i+near+1, len(a.partners))], linediff.NoLine)
}

// gap is what lies between two matches: lines of the weave and of the text that have no partner.
type gap struct {
	oldFrom, oldTo int
	from, to       int // in texts
}

// gapsOf lists the gaps that partners leave among oldCount lines, also the empty ones. A match follows each but the last.
func gapsOf(partners []int32, oldCount int) (gaps []gap) {
	var next gap
	for i, place := range partners {
		if place == linediff.NoLine {
			continue
		}
		next.oldTo = int(place)
		next.to = i
		gaps = append(gaps, next)
		next = gap{oldFrom: int(place) + 1, from: i + 1}
	}
	next.oldTo = oldCount
	next.to = len(partners)
	return append(gaps, next)
}

// weaveIn returns the old lines with the new ones among them, and notes in each whether the tree holds it.
func (a *alignment) weaveIn() (woven []*line, disturbed bool) {
	wasThere := make([]bool, len(a.old))
	for i, l := range a.old {
		wasThere[i] = l.in(Worktree)
	}
	woven = make([]*line, 0, len(a.old))
	for _, g := range gapsOf(a.partners, len(a.old)) {
		woven = a.appendGap(woven, g)
		if g.to < len(a.texts) {
			matched := a.old[g.oldTo]
			matched.set(a.tree, true)
			if a.tree == Worktree {
				matched.text = a.texts[g.to] // its line ending may have changed
			}
			woven = append(woven, matched)
		}
	}
	a.findPutBack(woven)
	if a.tree != Worktree {
		return woven, false
	}

	for i, l := range a.old {
		if wasThere[i] && !l.in(Worktree) {
			l.died = a.weave.now
		}
		hasChanged := wasThere[i] != l.in(Worktree)
		disturbed = disturbed || hasChanged && (l.addedBy != nil || !wasThere[i])
	}
	woven = a.carryBlocks(woven)
	a.findMoves(woven)
	a.adoptBlankLines(woven)
	return woven, disturbed
}

// appendGap puts each restyled group right behind the lines that it stands for, and deals with what lies between those.
func (a *alignment) appendGap(woven []*line, g gap) []*line {
	for i := g.from; i < g.to; i++ {
		group, found := a.restylings[i]
		if !found {
			continue
		}
		woven = a.appendUnrelated(woven, a.old[g.oldFrom:group.oldFrom], a.texts[g.from:i])
		spanned := a.old[group.oldFrom:group.oldTo]
		forms := a.newLines(a.texts[i:group.to])
		restyle(group.lines, forms, false)
		a.leaveOut(spanned)
		woven = append(append(woven, spanned...), forms...)
		g.oldFrom = group.oldTo
		g.from = group.to
	}
	return a.appendUnrelated(woven, a.old[g.oldFrom:g.oldTo], a.texts[g.from:g.to])
}

// appendUnrelated weaves texts in beside the lines that they have most likely replaced, or that have replaced them.
func (a *alignment) appendUnrelated(woven, old []*line, texts []string) []*line {
	// If each line has one in its place, a line that a patch had removed from between two of them keeps its place too.
	if a.tree == Worktree && len(texts) > 1 && len(texts) == len(heldBy(old, Worktree)) {
		for len(texts) > 1 {
			next := slices.IndexFunc(old, isInWorktree) + 1
			woven = a.appendUnrelated(woven, old[:next], texts[:1])
			old, texts = old[next:], texts[1:]
		}
	}
	at := 0
	if a.tree == Worktree {
		at = slices.Index(old, lastIn(old, Worktree)) + 1
	} else {
		isUsers := func(l *line) bool { return l.addedBy == nil && l.in(Worktree) }
		at = max(slices.IndexFunc(old, isUsers), 0)
	}
	a.leaveOut(old)
	woven = append(woven, old[:at]...)
	woven = append(woven, a.newLines(texts)...)
	return append(woven, old[at:]...)
}

func (a *alignment) leaveOut(lines []*line) {
	for _, l := range lines {
		l.set(a.tree, false)
	}
}

func (a *alignment) newLines(texts []string) []*line {
	lines := make([]*line, len(texts))
	for i, text := range texts {
		lines[i] = a.weave.newLine(text, a.tree)
	}
	return lines
}
