package claims

import "slices"

// This file puts the lines that an alignment has found no partner for into the weave.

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
			disturbed = disturbed || l.addedBy != nil
		} else if !wasThere[i] && l.in(Worktree) {
			disturbed = true
		}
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
			next := slices.IndexFunc(old, heldIn(Worktree)) + 1
			woven = a.appendUnrelated(woven, old[:next], texts[:1])
			old = old[next:]
			texts = texts[1:]
		}
	}
	at := 0
	if a.tree == Worktree {
		at = slices.Index(old, lastIn(old, Worktree)) + 1
	} else {
		at = likeliestReplacement(old)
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

// likeliestReplacement returns the place of the user's oldest line among lines, or 0. One that was typed
// in the middle of an edit has replaced nothing of git's.
func likeliestReplacement(lines []*line) (place int) {
	lastOf := map[*Edit]int{}
	for i, l := range lines {
		lastOf[l.addedBy] = i
	}
	var oldest *line
	editEnds := -1
	for i, l := range lines {
		if l.addedBy != nil {
			editEnds = max(editEnds, lastOf[l.addedBy])
			continue
		}
		isCandidate := l.in(Worktree) && i > editEnds
		if isCandidate && (oldest == nil || l.firstForm().born < oldest.firstForm().born) {
			oldest = l
			place = i
		}
	}
	return place
}
