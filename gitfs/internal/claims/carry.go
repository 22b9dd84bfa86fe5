package claims

import "slices"

// carriage is a block that was moved with the edits in it, such as a whole function. Its
// two lines, which no application wrote, tell where a tree has the block.
type carriage struct {
	from, to *line
}

// placedIn returns the copy of l that belongs where t has the block around it.
func (l *line) placedIn(t Tree) *line {
	for form := l; form.madeBy != nil; form = form.madeBy.from[0] {
		if block := form.madeBy.carriage; block != nil && block.from.in(t) {
			return form.madeBy.from[0]
		}
	}
	for _, form := range allForms([]*line{l})[1:] {
		if block := form.madeBy.carriage; block != nil && block.to.in(t) {
			return form
		}
	}
	return l
}

// carryBlocks copies the story of each moved block to its new place, the lines that edits had removed from it included.
func (a *alignment) carryBlocks(woven []*line) []*line {
	now := a.weave.now
	lostAt, typedAt := map[string][]int{}, map[string][]int{}
	for place, l := range woven {
		isLandmark := l.addedBy == nil && hasWords(l.text)
		if isLandmark && l.died == now && l.restyled == nil {
			lostAt[l.text] = append(lostAt[l.text], place)
		} else if l.born == now && l.isTyped() {
			typedAt[l.text] = append(typedAt[l.text], place)
		}
	}

	removedBefore := map[*line][]*line{}
	for place, l := range woven {
		isUnique := len(lostAt[l.text]) == 1 && len(typedAt[l.text]) == 1 && lostAt[l.text][0] == place
		if isUnique && l.restyled == nil && woven[typedAt[l.text][0]].madeBy == nil {
			a.carryBlock(woven, place, typedAt[l.text][0], removedBefore)
		}
	}
	if len(removedBefore) == 0 {
		return woven
	}
	var all []*line
	for _, l := range woven {
		all = append(append(all, removedBefore[l]...), l)
	}
	return all
}

// carryBlock pairs the lines around two places for as long as they read the same. It adds
// to removedBefore the copies of the lines that edits had removed there, by the line that follows them.
func (a *alignment) carryBlock(woven []*line, from, to int, removedBefore map[*line][]*line) {
	block := &carriage{from: woven[from], to: woven[to]}
	carry := func(l, form *line) {
		restyle([]*line{l}, []*line{form}, false)
		form.madeBy.carriage = block
	}
	for {
		above, typedAbove, ok := a.nextPair(woven, from, to, -1)
		if !ok {
			break
		}
		from, to = above, typedAbove
	}
	for ok := true; ok; from, to, ok = a.nextPair(woven, from, to, 1) {
		for earlier := from - 1; earlier >= 0 && a.leftEarlier(woven[earlier]); earlier-- {
			if removed := woven[earlier]; removed.lastRemover() != nil {
				form := &line{text: removed.text, born: a.weave.now, removedBy: slices.Clip(removed.removedBy)}
				carry(removed, form)
				removedBefore[woven[to]] = slices.Insert(removedBefore[woven[to]], 0, form)
			}
		}
		carry(woven[from], woven[to])
	}
}

func (a *alignment) leftEarlier(l *line) bool { return !l.in(Worktree) && l.died != a.weave.now }

// nextPair steps from a lost line and a typed one to the next of each. ok is false unless those read the same.
func (a *alignment) nextPair(woven []*line, from, to, step int) (nextFrom, nextTo int, ok bool) {
	next := func(place int) (int, bool) {
		place += step
		for place >= 0 && place < len(woven) && a.leftEarlier(woven[place]) {
			place += step
		}
		return place, place >= 0 && place < len(woven)
	}
	nextFrom, hasFrom := next(from)
	nextTo, hasTo := next(to)
	if !hasFrom || !hasTo {
		return 0, 0, false
	}
	lost, typed := woven[nextFrom], woven[nextTo]
	isLost := !lost.in(Worktree) && lost.otherForm(heldIn(Worktree)) == nil
	isTyped := typed.born == a.weave.now && typed.madeBy == nil
	return nextFrom, nextTo, isLost && isTyped && lost.text == typed.text
}
