package claims

import "slices"

// This file finds the lines that someone has moved, which an alignment sees as lost in one place and typed in another.

// findMoves looks among the new lines of the worktree for those that an edit has just lost. It accepts
// a whole edit of several lines anywhere, and a single line within its list, as when imports are sorted.
func (a *alignment) findMoves(woven []*line) {
	now := a.weave.now
	lost := map[*Edit][]*line{}
	var losers []*Edit
	found := map[string][]int{}
	for place, l := range woven {
		isLost := l.addedBy != nil && l.died == now && l.otherForm(heldIn(Worktree)) == nil
		if isLost && !isBlank(l.text) {
			if lost[l.addedBy] == nil {
				losers = append(losers, l.addedBy)
			}
			lost[l.addedBy] = append(lost[l.addedBy], l)
		}
		if l.born == now && l.isTyped() {
			key := squeeze(l.text)
			found[key] = append(found[key], place)
		}
	}

	for _, edit := range losers {
		// If the old lines are back, the edit has been taken back, whatever stands elsewhere.
		if len(found) == 0 || anyIn(edit.removed, Worktree) || moveWhole(woven, edit, lost[edit], found) {
			continue
		}
		if isList(lost[edit]) {
			for _, l := range lost[edit] {
				moveInList(woven, l, found[squeeze(l.text)])
			}
		}
		edit.noteStrays(woven, lost[edit], found)
	}
}

// moveWhole reports whether all of an edit's words were lost, and stand together in exactly one other place.
func moveWhole(woven []*line, edit *Edit, lost []*line, found map[string][]int) bool {
	if len(those(lost, isWorded)) < fewestTellingLines || anyHasWords(heldBy(allForms(edit.added), Worktree)) {
		return false
	}
	var copies [][]*line
	for _, place := range found[squeeze(lost[0].text)] {
		if forms := copyAt(woven[place:], lost); forms != nil {
			copies = append(copies, forms)
		}
	}
	if len(copies) != 1 {
		return false
	}
	restyle(those(allForms(edit.added), func(l *line) bool { return l.died == lost[0].died }), copies[0], true)
	return true
}

// copyAt returns the lines at the start of woven that are new and read as lost does, blank ones aside, or nil.
func copyAt(woven, lost []*line) (forms []*line) {
	for _, l := range woven {
		if !l.in(Worktree) {
			continue
		}
		if l.born != lost[0].died || l.madeBy != nil {
			return nil
		}
		forms = append(forms, l)
		if isBlank(l.text) {
			continue
		}
		if squeeze(l.text) != squeeze(lost[0].text) {
			return nil
		}
		if len(lost) == 1 {
			return forms
		}
		lost = lost[1:]
	}
	return nil
}

// isList reports whether lines could be sorted: they all have words, and one indentation.
func isList(lines []*line) bool {
	return !slices.ContainsFunc(lines, func(l *line) bool { return !hasWords(l.text) || indentOf(l.text) != indentOf(lines[0].text) })
}

func moveInList(woven []*line, lost *line, places []int) {
	if len(places) != 1 || woven[places[0]].madeBy != nil {
		return
	}
	from := slices.Index(woven, lost)
	if isList(heldBy(woven[min(from, places[0]):max(from, places[0])+1], Worktree)) {
		restyle([]*line{lost}, []*line{woven[places[0]]}, true)
	}
}

// noteStrays is for an edit that may have been moved: most of its lost lines are among the new ones. The user has to say.
func (e *Edit) noteStrays(woven, lost []*line, found map[string][]int) {
	lost = those(lost, func(l *line) bool { return hasWords(l.text) && l.otherForm(heldIn(Worktree)) == nil })
	var strays []*line
	for _, l := range lost {
		if places := found[squeeze(l.text)]; len(places) > 0 {
			strays = append(strays, woven[places[0]])
		}
	}
	// One line among many new ones is chance. Alone, it has been cut and pasted.
	isChance := len(strays) == 1 && len(found) > 1
	if !isChance && 2*len(strays) > len(lost) {
		e.strays = strays
	}
}

// findPutBack recognises a removed line that the tree has right behind the edit's new ones. The weave has it before those.
func (a *alignment) findPutBack(woven []*line) {
	var edit *Edit // whose lines come last so far
	for _, l := range heldBy(woven, a.tree) {
		isJustBorn := l.born == never || l.born == a.weave.now
		isNew := isJustBorn && l.madeBy == nil && l.trees == 1<<a.tree
		if !isNew || edit == nil {
			edit = l.addedBy
			continue
		}
		_, gone := edit.oldLines(heldIn(a.tree))
		at := slices.IndexFunc(gone, func(old *line) bool { return old.text == l.text })
		if at < 0 || !hasWords(l.text) && len(gone) == len(edit.removed) {
			edit = nil
			continue
		}
		restyle(gone[at:at+1], []*line{l}, true)
	}
}
