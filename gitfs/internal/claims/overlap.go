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
	return l.in(d.tree) && !isBackInWorktree(l) && l.lastRemover() == nil && l.addedBy == nil
}

// isEntangled is for an edit that the tree seems to have a part of. Among lines that the user has deleted,
// that part may be a chance likeness, and adding the rest would mix the two.
func (d *draft) isEntangled(e *Edit) bool {
	return slices.ContainsFunc(d.wantedLines(e), func(l *line) bool {
		isNew := !l.in(d.tree) && l.otherForm(heldIn(d.tree)) == nil && !l.firstForm().in(d.tree)
		return isNew && slices.ContainsFunc(d.file.weave.around(l.place, d.differsFromWorktree), func(other *line) bool {
			return d.isOnlyInTree(other) && other.born == never
		})
	})
}

// isIndentedOtherwise reports whether the user had indented the lines that e replaced, so that e would not fit the tree's.
func isIndentedOtherwise(e *Edit, held []*line) bool {
	removed, inTree := those(e.removed, isNotBlank), those(held, isNotBlank)
	return len(e.added) > 0 && len(removed) > 0 && len(inTree) > 0 && depthOf(removed[0]) != depthOf(inTree[0])
}

func depthOf(l *line) int { return len(indentOf(l.text)) }

// hasNoPlace is for an insertion next to lines that the user had written, and that the tree lacks.
func (d *draft) hasNoPlace(e *Edit) bool {
	first, last := e.added[0].place, e.added[len(e.added)-1].place
	all := d.file.weave.lines
	above := all[d.file.weave.around(first, d.differsFromWorktree)[0].place:first]
	stretch := d.file.weave.around(last, d.differsFromWorktree)
	below := all[last+1 : stretch[len(stretch)-1].place+1]

	isMovedByUser := func(l *line) bool { return l.in(Worktree) && l.born < e.moment && l.placedIn(d.tree) != l }
	if slices.ContainsFunc(above, isMovedByUser) && slices.ContainsFunc(below, isMovedByUser) {
		return true
	}

	isUsers := func(l *line) bool {
		isOnlyRestyled := l.firstForm().in(d.tree) || l.otherForm(heldIn(d.tree)) != nil
		return l.in(Worktree) && l.addedBy == nil && !e.isOlderThan(l) && !isOnlyRestyled
	}
	usersAbove := those(above, isUsers)
	isAmidUsers := len(usersAbove) > 0 && slices.ContainsFunc(below, isUsers)
	replacesAbove, replacesBelow := slices.ContainsFunc(above, d.isOnlyInTree), slices.ContainsFunc(below, d.isOnlyInTree)
	switch {
	case isAmidUsers && replacesAbove != replacesBelow:
		return true // nothing says which of the replaced lines it belongs before, and which after
	case replacesAbove:
		return false // the tree has its own form of the line above, such as a function's heading
	}
	return isInBlockOf(those(usersAbove, isNotBlank), those(e.added, isNotBlank), isAmidUsers)
}

// isInBlockOf reports whether added belongs to a block that the lines above it have opened, or follows one that they have
// closed. In the second case the tree's own closing brace could be any of several, if more such lines follow.
func isInBlockOf(above, added []*line, moreFollow bool) bool {
	if len(above) == 0 || len(added) == 0 {
		return false
	}
	depth := depthOf(added[0])
	isInside := slices.ContainsFunc(above, func(l *line) bool { return depthOf(l) < depth })
	startsElsewhere := depthOf(above[0]) != depth || !isWorded(above[0])
	return isInside || moreFollow && startsElsewhere
}
