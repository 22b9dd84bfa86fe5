package claims

import (
	"slices"
	"strings"

	"git-codex-patch/patch"
)

// rewrite is what has become of an edit that is not simply there or gone.
type rewrite struct {
	found bool
	// lines stand in the edit's place. There may be none, as when its file was deleted.
	lines []*line
	// displaced are the other lines that went when those came.
	displaced []*line
}

func anyLine(*line) bool { return true }

func isUncommitted(l *line) bool { return !l.in(Head) }

// findRewrite looks for someone else's work in e's place. Only lines that pass counts are taken for such.
func (e *Edit) findRewrite(counts func(*line) bool) rewrite {
	f := e.file
	isThere := e.presence[Worktree].there
	switch {
	case f.paths[Worktree] == "":
		// The user has deleted the file, or moved it without git.
		changesLines := e.Op == patch.Update || e.Op == patch.Move
		return rewrite{found: changesLines && f.paths[Head] != "" && !f.isDeleted()}
	case e.Op == patch.Move:
		// git reset --hard brings the old name back, and leaves the new one if that was not staged.
		return rewrite{found: isThere && slices.Contains(f.backAt, e.From)}
	case e.Op == patch.Delete:
		return e.findNewcomer(counts)
	case !isThere && e.isTakenBack():
		return rewrite{found: e.mayBeTypedAnew(counts)}
	}

	if lost := e.lostLines(); len(e.typedOver(lost, counts)) > 0 {
		return e.file.weave.changeThatTook(lost)
	}
	if strays := those(heldBy(e.strays, Worktree), counts); len(strays) > 0 && len(e.lostLines()) > 0 {
		return rewrite{found: true, lines: strays}
	}
	if !isThere {
		// Its new lines have been deleted, and the old ones have not come back.
		_, gone := e.oldLines(heldIn(Worktree))
		return rewrite{found: slices.ContainsFunc(gone, func(l *line) bool { return l.in(Head) && l.successor(Worktree) == nil })}
	}
	if len(e.added) == 0 && e.Op == patch.Update {
		typed := those(e.typedOver(e.removed, counts), e.resemblesRemovedLine)
		return rewrite{found: len(typed) > 0, lines: typed}
	}
	return rewrite{found: e.isShiftedAmongOthers() || e.mayBeChance(counts)}
}

// mayBeTypedAnew is for a removal whose lines seem to be back, at one end of someone's new lines. If those
// could as well have been typed a line further on, they may be a similar function, and the removal still there.
func (e *Edit) mayBeTypedAnew(counts func(*line) bool) bool {
	if len(e.added) > 0 || e.Op != patch.Update || !anyIn(e.removed, Worktree) {
		return false
	}
	isNew := func(l *line) bool { return e.isOlderThan(l) && counts(l) }
	above, below := e.file.weave.beside(e.removed, func(l *line) bool { return !l.in(Worktree) || isNew(l) })
	run := heldBy(slices.Concat(above, e.removed, below), Worktree)
	if !anyHasWords(those(run, isNew)) {
		return false
	}
	all := e.file.weave.lines
	first, last := run[0], run[len(run)-1]
	previous, next := lastIn(all[:first.place], Worktree), firstIn(all[last.place+1:], Worktree)
	slidesDown := next != nil && next.text == first.text
	slidesUp := previous != nil && previous.text == last.text
	return slidesDown || slidesUp
}

// mayBeChance reports whether e only inserted a line or two that anyone might type, and these now end or lie in
// someone else's new block. After a checkout, the user's own closing brace or "return nil" would look just so.
func (e *Edit) mayBeChance(counts func(*line) bool) bool {
	isSmall := len(those(e.added, isWorded)) < fewestTellingLines && slices.ContainsFunc(e.added, isNotBlank)
	if e.Op != patch.Update || len(e.removed) > 0 || !isSmall {
		return false
	}
	isNew := func(l *line) bool { return l.in(Worktree) && e.isOlderThan(l) && counts(l) }
	above, _ := e.file.weave.beside(e.added, func(l *line) bool { return !l.in(Worktree) || isNew(l) })
	typed := those(above, isNew)
	couldBeTheirs := !anyHasWords(e.added) || isInBlockOf(typed, e.added)
	return anyIn(e.added, Worktree) && len(typed) > 0 && couldBeTheirs
}

// Anyone may type "if err != nil { return err }". It takes this many lines with words to tell an edit wherever it stands.
const fewestTellingLines = 3

// isDeleted reports whether the worktree lacks the file because an application has deleted it.
func (f *File) isDeleted() bool {
	return slices.ContainsFunc(f.Edits, func(e *Edit) bool { return e.Op == patch.Delete && e.presence[Worktree].there })
}

// findNewcomer looks at the file that stands where e deleted one. If that is the old file, the deletion is just absent.
func (e *Edit) findNewcomer(counts func(*line) bool) rewrite {
	back, _ := e.oldLines(heldIn(Worktree))
	if e.presence[Worktree].there || anyHasWords(back) {
		return rewrite{}
	}
	typed := those(e.file.weave.lines, func(l *line) bool { return l.in(Worktree) && e.isOlderThan(l) && counts(l) })
	return rewrite{found: slices.ContainsFunc(typed, isNotBlank), lines: typed}
}

// firstForm is the line as it was before any formatter ran.
func (l *line) firstForm() *line {
	for l.madeBy != nil {
		l = l.madeBy.from[0]
	}
	return l
}

// isOlderThan reports whether l is no application's, and was written after e.
func (e *Edit) isOlderThan(l *line) bool { return l.addedBy == nil && l.firstForm().born > e.moment }

// typedOver returns the lines that someone has written, since e, in the gaps that lost has left in the worktree.
func (e *Edit) typedOver(lost []*line, counts func(*line) bool) (typed []*line) {
	isNew := func(l *line) bool { return l.in(Worktree) && e.isOlderThan(l) && counts(l) }
	isInGap := func(l *line) bool { return !l.in(Worktree) || isNew(l) }
	searched := int32(-1)
	for _, l := range lost {
		if l.place <= searched || l.in(Worktree) {
			continue
		}
		gap := e.file.weave.around(l.place, isInGap)
		searched = gap[len(gap)-1].place
		if inGap := those(gap, isNew); slices.ContainsFunc(inGap, isNotBlank) {
			typed = append(typed, inGap...)
		}
	}
	return typed
}

// changeThatTook returns the very changes in which lost left the worktree, without any that were made beside them.
func (w *weave) changeThatTook(lost []*line) rewrite {
	change := rewrite{found: true}
	searched := -1
	for _, l := range lost {
		if int(l.place) <= searched {
			continue
		}
		cameThen := func(other *line) bool { return other.addedBy == nil && other.firstForm().born >= l.died }
		from := int(l.place)
		for from > 0 && !w.lines[from-1].in(Worktree) && !cameThen(w.lines[from-1]) {
			from--
		}
		// What went comes first in the weave, and then what came.
		hasTurned := false
		for searched = from; searched < len(w.lines); searched++ {
			other := w.lines[searched]
			wentThen := !other.in(Worktree) && other.died == l.died
			hasStayed := other.in(Worktree) && !cameThen(other)
			startsNextChange := wentThen && hasTurned
			if hasStayed || startsNextChange {
				break
			}
			hasTurned = hasTurned || cameThen(other)
			if other.in(Worktree) {
				change.lines = append(change.lines, other)
			} else if wentThen && !isBackInWorktree(other) {
				change.displaced = append(change.displaced, other)
			}
		}
		searched--
	}
	return change
}

// resemblesRemovedLine tells a removed line that was put back and edited from a line that was typed beside the removal.
func (e *Edit) resemblesRemovedLine(typed *line) bool {
	wordsOf := func(l *line) []string {
		return strings.FieldsFunc(l.text, func(r rune) bool { return !isWordCharacter(r) })
	}
	typedWords := wordsOf(typed)
	const mostCompared = 64 // or a long removal beside much typing would take their product
	return slices.ContainsFunc(e.removed[:min(len(e.removed), mostCompared)], func(removed *line) bool {
		words := wordsOf(removed)
		count := len(words)
		shared := slices.DeleteFunc(words, func(word string) bool { return !slices.Contains(typedWords, word) })
		return 2*len(shared) > count
	})
}

// isShiftedAmongOthers reports whether lines of e's were indented anew or moved, and someone else's line is in or next to
// them. The user may have put them under a new "if", without which they would be wrong.
func (e *Edit) isShiftedAmongOthers() bool {
	lines := heldBy(e.linesFor(Worktree), Worktree)
	if !slices.ContainsFunc(lines, isShifted) {
		return false
	}
	// The nearest line on either side counts, beyond any that are blank or gone.
	above, below := e.file.weave.beside(lines, func(l *line) bool { return !l.in(Worktree) || isBlank(l.text) })
	all := e.file.weave.lines
	from := int(slices.MinFunc(lines, byPlace).place) - len(above) - 1
	to := int(slices.MaxFunc(lines, byPlace).place) + len(below) + 2
	return slices.ContainsFunc(all[max(from, 0):min(to, len(all))], isSomeoneElses)
}

// isShifted reports whether l has another indentation or place than when it was written.
func isShifted(l *line) bool {
	for ; l.madeBy != nil; l = l.madeBy.from[0] {
		if l.madeBy.shifts() {
			return true
		}
	}
	return false
}

// isSomeoneElses reports whether the worktree has l through neither HEAD nor an application. A line of
// HEAD's that a formatter has only aligned with its neighbours is still HEAD's.
func isSomeoneElses(l *line) bool {
	if !l.in(Worktree) || l.in(Head) || l.addedBy != nil {
		return false
	}
	isOnlyAligned := l.firstForm().in(Head) && !isShifted(l)
	formInHead := l.otherForm(heldIn(Head))
	isInHeadOtherwise := formInHead != nil && !formInHead.shifts()
	return !isOnlyAligned && !isInHeadOtherwise && !isBlank(l.text)
}
