package claims

import (
	"slices"

	"git-codex-patch/patch"
)

// presence is what one tree holds of an edit.
type presence struct {
	// there is set if the tree shows the edit, at least in part.
	there bool
	// whole is set if it lacks no line of the edit and has none that the edit removed.
	whole bool
	// hasSign is set if a line with words shows it: one of its own, or of an edit that has replaced those.
	hasSign bool
	// isMostlyThere is set if that goes for more than half of its lines with words.
	isMostlyThere bool
}

// Staged reports whether the index holds the edit.
func (e *Edit) Staged() bool { return e.presence[Index].there && e.presence[Index].whole }

// IsIntact reports whether the worktree has all of the edit, and nothing has been written over it.
func (e *Edit) IsIntact() bool {
	return e.presence[Worktree].there && e.presence[Worktree].whole && e.State != Rewritten
}

// In reports whether t shows the edit, at least in part.
func (e *Edit) In(t Tree) bool { return e.presence[t].there }

// standing is the file in a tree, as it would be without the edits that have been looked at so far.
type standing struct {
	exists bool
	name   string
}

// look works out each edit's presence in t, newest first, since a line that a later edit has replaced
// counts as there. accept may turn down what the content shows.
func (f *File) look(t Tree, file standing, accept func(*Edit, presence) bool) {
	for _, e := range f.Edits {
		e.presence[t] = presence{}
	}
	for _, e := range slices.Backward(f.Edits) {
		found := e.find(t, file)
		if !found.there || !accept(e, found) {
			e.presence[t] = presence{isMostlyThere: found.isMostlyThere}
			continue
		}
		e.presence[t] = found
		switch e.Op {
		case patch.Add:
			file = standing{}
		case patch.Delete:
			file = standing{exists: true, name: e.Key.Path}
		case patch.Move:
			file.name = e.From
		}
	}
	// After a reset, the lines that one patch added and another removed are gone, and yet neither patch is there.
	for _, e := range f.Edits {
		if len(e.added) == 0 && e.removesOnlyMissingEdits(t) {
			e.presence[t] = presence{}
		}
	}
}

func (e *Edit) removesOnlyMissingEdits(t Tree) bool {
	isOthers := func(l *line) bool { return l.addedBy == nil || l.addedBy.presence[t].there }
	return len(e.removed) > 0 && !slices.ContainsFunc(e.removed, isOthers)
}

func (e *Edit) find(t Tree, file standing) presence {
	switch {
	case e.Op == patch.Delete:
		return presence{there: !file.exists, whole: true}
	case !file.exists:
		return presence{}
	case e.Op == patch.Move:
		return e.findMove(t, file.name)
	}
	return e.findLines(t)
}

// findMove looks for a move of the file that t has under name.
func (e *Edit) findMove(t Tree, name string) presence {
	f := e.file
	isRenamedByUser := name != "" && f.renamed[e.Key.Path] == name && !slices.Contains(f.names, name)
	hasArrived := name == e.Key.Path || isRenamedByUser
	if !hasArrived && !f.wentOnTo(name, e) {
		return presence{}
	}
	// A commit of the new name alone leaves the removal of the old one to be done.
	isHalfDone := t != Worktree && slices.Contains(f.copies[t], e.From)
	return presence{there: true, whole: !isHalfDone, hasSign: true, isMostlyThere: true}
}

// wentOnTo reports whether a later move, which claims nothing any more, has taken the file from where move left it to name.
func (f *File) wentOnTo(name string, move *Edit) bool {
	isClaimed := func(e *Edit) bool { return e.From == name || e.Key.Path == name }
	return slices.Index(f.names, name) > slices.Index(f.names, move.Key.Path) && !slices.ContainsFunc(f.moves, isClaimed)
}

func (e *Edit) findLines(t Tree) presence {
	var signs, lostWords, lostSigns, kept int
	for _, l := range e.linesFor(t) {
		successor := l.successor(t)
		switch {
		case l.in(t) && hasWords(l.text), !l.in(t) && successor != nil && successor.presence[t].hasSign:
			signs++
		case l.in(t), successor != nil:
			kept++
		case hasWords(l.text):
			lostWords++
		case !isBlank(l.text):
			lostSigns++
		}
	}
	back, gone := e.oldLines(heldIn(t))
	found := presence{
		hasSign:       signs > 0,
		whole:         lostWords+lostSigns == 0 && !slices.ContainsFunc(back, isNotBlank),
		isMostlyThere: signs > lostWords,
	}
	switch {
	case found.hasSign:
		found.there = true
	case lostWords+lostSigns > 0:
	case len(e.removed) == 0:
		found.there = kept > 0 || len(e.added) == 0 // an empty file has no line to show
	default:
		found.there = e.showsRemoval(t, gone)
	}
	return found
}

// showsRemoval is for an edit that has no words of its own left to show.
func (e *Edit) showsRemoval(t Tree, gone []*line) bool {
	needsWords := anyHasWords(e.removed)
	return slices.ContainsFunc(gone, func(l *line) bool {
		// After a reset, a later patch may have removed the same line.
		return l.successor(t) == nil && (hasWords(l.text) || !needsWords)
	})
}

func isNotBlank(l *line) bool { return !isBlank(l.text) }

// linesFor returns the lines that e added, in the form in which t has them or a later edit has replaced them there.
func (e *Edit) linesFor(t Tree) []*line {
	return formsWhere(e.added, func(l *line) bool { return l.in(t) || l.successor(t) != nil })
}

// oldLines sorts what e removed into the lines that holds finds, in whatever form, and those that it does not.
func (e *Edit) oldLines(holds func(*line) bool) (held, gone []*line) {
	for _, l := range formsWhere(e.removed, holds) {
		if holds(l) {
			held = append(held, l)
		} else if earlier := e.earlierForm(l, holds); earlier != nil {
			held = append(held, earlier...)
		} else {
			gone = append(gone, l)
		}
	}
	return held, gone
}

// earlierForm finds what l was before a formatter ran. It must stand for nothing but lines that e removed.
func (e *Edit) earlierForm(l *line, holds func(*line) bool) []*line {
	if l.madeBy == nil || slices.ContainsFunc(l.madeBy.to, func(form *line) bool { return !slices.Contains(form.removedBy, e) }) {
		return nil
	}
	// What replaces a line in its new place cannot be put in the old one.
	for r := l.madeBy; r != nil && !r.isMove && r.carriage == nil; r = r.from[0].madeBy {
		if len(those(r.from, holds)) == len(r.from) {
			return r.from
		}
		if len(r.from) > 1 || r.from[0].madeBy != nil && len(r.from[0].madeBy.to) > 1 {
			break
		}
	}
	return nil
}

// lostLines are those of e's that the worktree lacks, blank ones aside, and that no later edit accounts for.
func (e *Edit) lostLines() []*line {
	return those(e.linesFor(Worktree), func(l *line) bool {
		return !l.in(Worktree) && l.successor(Worktree) == nil && !isBlank(l.text)
	})
}

// noteLapses marks the edits that are plainly gone at this step, as after a reset. They can only come back whole.
func (f *File) noteLapses() {
	f.weave.number()
	f.look(Worktree, standing{exists: f.current.exists}, func(*Edit, presence) bool { return true })
	for _, e := range f.Edits {
		found := e.presence[Worktree]
		switch {
		case e.Op == patch.Move:
		case found.there:
			isBackWhole := found.whole && found.hasSign
			e.hasLapsed = e.hasLapsed && !isBackWhole
		case len(e.removed) > 0:
			e.hasLapsed = e.hasLapsed || e.isTakenBack() && !e.mayBeTypedAnew(anyLine)
		default:
			e.hasLapsed = e.hasLapsed || len(e.typedOver(e.lostLines(), anyLine)) == 0
		}
	}
}

// isTakenBack reports whether the worktree has all the lines again that e removed.
func (e *Edit) isTakenBack() bool {
	back, gone := e.oldLines(heldIn(Worktree))
	return len(back) > 0 && !slices.ContainsFunc(gone, isNotBlank)
}
