package claims

import (
	"slices"

	"git-codex-patch/patch"
)

// overlaps reports whether e cannot go into the tree without some of the user's uncommitted work.
func (d *draft) overlaps(e *Edit) bool {
	held, lacking := e.oldLines(d.holds)
	switch {
	case e.Op == patch.Delete:
		// Deleting a file that the user has edited would commit the loss of those edits too.
		remaining := len(those(d.file.weave.lines, d.holds)) - len(slices.Compact(held))
		return remaining > 0 || len(lacking) > 0
	case e.State == Rewritten && anyIn(e.findRewrite(isUncommitted).lines, d.tree):
		return true // the user has staged what they wrote over it
	case e.presence[d.tree].there:
		return d.isEntangled(e)
	case len(e.removed) == 0 && len(e.added) > 0:
		return d.hasNoPlace(e)
	case len(e.added) == 0 && len(held) == 0:
		return false // it removes lines of the user's, and the tree lacks those already
	}
	return slices.ContainsFunc(lacking, isNotBlank) || isIndentedOtherwise(e, held)
}

// differsFromWorktree is true of the lines between two that both the tree and the worktree have.
func (d *draft) differsFromWorktree(l *line) bool { return !l.in(Worktree) || !l.in(d.tree) }

// isOnlyInTree reports whether the user, and no application or formatter, has taken l out of the worktree.
func (d *draft) isOnlyInTree(l *line) bool {
	isUnclaimed := l.lastRemover() == nil && l.addedBy == nil
	return isUnclaimed && l.in(d.tree) && !isBackInWorktree(l)
}

// isEntangled is for an edit that the tree seems to have a part of. Among lines that the user has deleted,
// that part may be a chance likeness, and adding the rest would mix the two.
func (d *draft) isEntangled(e *Edit) bool {
	return slices.ContainsFunc(d.wantedLines(e), func(l *line) bool {
		return !l.isInAnyForm(d.tree) && slices.ContainsFunc(d.file.weave.around(l.place, d.differsFromWorktree), func(other *line) bool {
			return d.isOnlyInTree(other) && other.born == never
		})
	})
}

// isIndentedOtherwise reports whether the user had indented the lines that e replaced, so that e would not fit the tree's.
func isIndentedOtherwise(e *Edit, held []*line) bool {
	removed, inTree := those(e.removed, isNotBlank), those(held, isNotBlank)
	if len(e.added) == 0 || len(removed) == 0 || len(inTree) == 0 {
		return false
	}
	return depthOf(removed[0]) != depthOf(inTree[0])
}

func depthOf(l *line) int { return len(indentOf(l.text)) }

// hasNoPlace is for an insertion among changes that the user had made before it, and that the tree lacks.
func (d *draft) hasNoPlace(e *Edit) bool {
	// Only a line with words is surely the same line in both. A blank one or a brace may have been paired by chance.
	isNoLandmark := func(l *line) bool { return d.differsFromWorktree(l) || !isWorded(l) }
	above, below := d.file.weave.beside(e.added, isNoLandmark)
	isUsers := func(l *line) bool {
		wasTypedBefore := l.addedBy == nil && !e.isOlderThan(l)
		return l.in(Worktree) && wasTypedBefore && !l.isInAnyForm(d.tree)
	}
	isMovedByUser := func(l *line) bool { return l.in(Worktree) && l.born < e.moment && l.placedIn(d.tree) != l }
	isMatchedByChance := func(l *line) bool { return !d.differsFromWorktree(l) }
	onBothSides := func(test func(*line) bool) bool {
		return slices.ContainsFunc(above, test) && slices.ContainsFunc(below, test)
	}

	replacesAbove, replacesBelow := slices.ContainsFunc(above, d.isOnlyInTree), slices.ContainsFunc(below, d.isOnlyInTree)
	isAmidUsers := onBothSides(isUsers)
	switch {
	case onBothSides(isMovedByUser):
		return true
	case isAmidUsers && (replacesAbove != replacesBelow || slices.ContainsFunc(slices.Concat(above, below), isMatchedByChance)):
		return true // nothing says which of the tree's lines there it belongs before, and which after
	case isAmidUsers && d.hasTwinAcross(those(above, isUsers), those(below, isUsers), isNoLandmark):
		return true
	case replacesAbove:
		return false // the tree has its own form of the line above, such as a function's heading
	}
	justAbove, _ := d.file.weave.beside(e.added, d.differsFromWorktree)
	return isInBlockOf(those(justAbove, isUsers), e.added)
}

// hasTwinAcross reports whether the landmark on one side of an insertion reads as one of the user's lines on the other
// side. Either of the two may then be the tree's, so the insertion may belong before it or after it.
func (d *draft) hasTwinAcross(above, below []*line, isNoLandmark func(*line) bool) bool {
	lines := d.file.weave.lines
	between := d.file.weave.around(above[0].place, isNoLandmark)
	hasTwin := func(place int32, others []*line) bool {
		isTwin := func(other *line) bool { return other.text == lines[place].text }
		return place >= 0 && int(place) < len(lines) && slices.ContainsFunc(others, isTwin)
	}
	return hasTwin(between[0].place-1, below) || hasTwin(between[len(between)-1].place+1, above)
}

// isInBlockOf reports whether lines are indented deeper than one of those above them, which then opens their block.
func isInBlockOf(above, lines []*line) bool {
	lines = those(lines, isNotBlank)
	return len(lines) > 0 && slices.ContainsFunc(above, func(l *line) bool { return isWorded(l) && depthOf(l) < depthOf(lines[0]) })
}
