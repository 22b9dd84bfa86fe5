package claims

import (
	"slices"

	"git-codex-patch/patch"
)

// Undoing says which edits to take out.
type Undoing struct {
	// IsSelected picks them.
	IsSelected func(*Edit) bool
	// Force gives up what stands in the place of a rewritten one.
	Force bool
	// WasStaged reports whether the index had a line just before an edit removed it. It is needed only for the index.
	WasStaged func(e *Edit, text string) bool
}

// Revert takes the selected edits out of t, which is Worktree or Index, as far as that holds them.
// There is an outcome for each of files.
func Revert(files []*File, t Tree, undoing Undoing) []Outcome {
	outcomes := make([]Outcome, len(files))
	eachInParallel(len(files), func(i int) { outcomes[i] = files[i].revert(t, undoing) })
	return withoutClashes(outcomes, t, func(o Outcome) bool { return t == Worktree && undoing.Force || o.restoresItsCopy(t) })
}

// restoresItsCopy reports whether the path that a file goes back to holds just that file already, as when a move was cut short.
func (o Outcome) restoresItsCopy(t Tree) bool {
	occupant := o.File.trees.versions[t][o.Path]
	if o.Content != nil {
		return occupant.hasBytesOf(o.Content)
	}
	return occupant.identity() == o.File.version(t).identity()
}

func (f *File) revert(t Tree, undoing Undoing) Outcome {
	selected := slices.DeleteFunc(slices.Clone(f.Edits), func(e *Edit) bool { return !undoing.IsSelected(e) })
	if f.Err != nil {
		return f.unreadableOutcome(selected)
	}
	d := newDraft(f, t)
	for _, e := range slices.Backward(selected) {
		if t == Worktree {
			d.revertInWorktree(e, undoing)
		} else if e.presence[Index].there {
			d.revertInIndex(e, undoing)
		}
	}
	return d.finish()
}

// inTheWay is what an undo of e would have to give up. For a committed edit, that may be committed too.
func (e *Edit) inTheWay() rewrite {
	switch {
	case e.Op == patch.Move && e.file.paths[Worktree] != "":
		return rewrite{} // a file at its old name may be just what is to be there
	case e.Op == patch.Add && len(e.added) == 0 && e.presence[Worktree].there:
		// Taking back an empty file can only mean deleting it.
		typed := those(e.file.weave.lines, func(l *line) bool { return l.in(Worktree) && e.isOlderThan(l) })
		return rewrite{found: len(typed) > 0, lines: typed}
	case e.hasLostItsPlace():
		return rewrite{found: true}
	case e.State == Committed:
		return e.findRewrite(anyLine)
	case e.State == Absent && (e.Op != patch.Delete || e.hasLapsed):
		return rewrite{}
	}
	return e.findRewrite(isUncommitted)
}

// hasLostItsPlace reports whether e only removed lines, and someone has since deleted or replaced those
// on both sides, as when a formatter joins them. Nothing then says where the removed ones belong.
func (e *Edit) hasLostItsPlace() bool {
	if len(e.added) > 0 || e.Op != patch.Update || !e.presence[Worktree].there {
		return false
	}
	removed := []*line{e.removed[0].placedIn(Worktree), e.removed[len(e.removed)-1].placedIn(Worktree)}
	above, below := e.file.weave.beside(removed, func(l *line) bool { return !l.in(Worktree) })
	isLostSince := func(l *line) bool {
		isAccountedFor := l.successor(Worktree) != nil || isBackInWorktree(l)
		return l.died > e.moment && !isAccountedFor && isNotBlank(l)
	}
	return slices.ContainsFunc(above, isLostSince) && slices.ContainsFunc(below, isLostSince)
}

// IsUndoable reports whether an undo has anything to do for the edit, or to ask about.
func (e *Edit) IsUndoable() bool {
	if e.file.Err != nil || e.presence[Worktree].there || e.inTheWay().found {
		return true
	}
	return e.IsOnlyStaged()
}

func (d *draft) revertInWorktree(e *Edit, undoing Undoing) {
	obstacle := e.inTheWay()
	if !e.presence[Worktree].there && !obstacle.found {
		return
	}
	if later := d.remainingSuccessor(e); later != nil {
		d.refuse(Refusal{Edit: e, Obstacle: Depends, Other: later})
		return
	}
	if obstacle.found && !undoing.Force {
		d.refuse(Refusal{Edit: e, Obstacle: IsRewritten})
		return
	}

	d.set(obstacle.lines, false)
	d.set(obstacle.displaced, true)
	if d.outcome.Path == "" && e.Op != patch.Delete {
		d.bringBackDeletedFile(e)
	}
	d.takeOut(e, e.removed)
}

// bringBackDeletedFile gives up the user's deletion of a file that e had changed.
func (d *draft) bringBackDeletedFile(e *Edit) {
	f := d.file
	d.outcome.Path = f.latest
	d.like = e.after
	d.set(those(f.weave.lines, func(l *line) bool { return l.died == f.weave.now }), true)
}

// remainingSuccessor returns a later edit that builds on e, is in the worktree, and is not being undone.
func (d *draft) remainingSuccessor(e *Edit) *Edit {
	remains := func(later *Edit) bool {
		return (later.presence[Worktree].there || later.State == Rewritten) && !d.isDone[later]
	}
	for _, l := range allForms(e.added) {
		if at := slices.IndexFunc(l.removedBy, remains); at >= 0 && !l.in(Worktree) {
			return l.removedBy[at]
		}
	}
	for _, later := range slices.Backward(d.file.Edits) {
		if later.moment <= e.moment {
			break
		}
		isMovedOn := e.Op == patch.Move && later.Op == patch.Move
		buildsOn := isMovedOn || later.Op == patch.Delete || slices.Contains(later.needs, e)
		if buildsOn && remains(later) {
			return later
		}
	}
	return nil
}

// revertInIndex puts back only lines that git has had, since the others may be from an untracked or ignored file.
func (d *draft) revertInIndex(e *Edit, undoing Undoing) {
	f := d.file
	// A later edit of these lines that the worktree has lost would be left in the index with nothing under it.
	for _, l := range e.linesFor(Index) {
		later := l.successor(Index)
		if later == nil || l.in(Index) {
			continue
		}
		if later.State == Absent && !d.isDone[later] {
			d.revertInIndex(later, undoing)
		}
	}
	inHead, _ := e.oldLines(heldIn(Head))
	_, others := e.oldLines(func(l *line) bool { return l.in(Head) || l.in(Index) })
	known := those(others, func(l *line) bool {
		isStagedWith := l.addedBy != nil && l.addedBy.presence[Index].hasSign
		// An edit after a move that was not staged has found no entry, but the move has.
		wasStaged := func(step *Edit) bool {
			return step.moment >= l.born && step.moment <= e.moment && undoing.WasStaged(step, l.text)
		}
		return isStagedWith || wasStaged(e) || slices.ContainsFunc(f.moves, wasStaged)
	})
	// Taking out a committed line without putting back what it replaced would stage a change that nobody made.
	wouldBeHalfUndone := len(known) < len(others) && e.State == Committed && e.Op != patch.Delete
	nameWasUntracked := f.paths[Head] != e.From && !f.IsAdded() && !undoing.WasStaged(e, "")

	switch {
	case wouldBeHalfUndone, e.Op == patch.Move && nameWasUntracked:
		d.refuse(Refusal{Edit: e, Obstacle: Untracked})
	case e.Op == patch.Delete && f.paths[Head] != "" && !e.presence[Head].there:
		d.takeOut(e, heldBy(f.weave.lines, Head))
		d.like = f.version(Head)
	case e.Op == patch.Delete && len(known) == 0 && !undoing.WasStaged(e, ""):
		// The file was untracked, and is so again.
	case e.Op == patch.Update && len(e.added)+len(inHead)+len(known) == 0:
		// It removed lines that the index never had.
	default:
		d.takeOut(e, slices.Concat(inHead, known))
	}
}

// takeOut removes what e added, and brings back restored.
func (d *draft) takeOut(e *Edit, restored []*line) {
	o := &d.outcome
	d.note(e)
	d.set(allForms(e.added), false)
	for _, l := range restored {
		// The user may have put the line back already, and a formatter may have been over it.
		if !d.holds(l) && l.otherForm(d.holds) == nil {
			d.held[l.placedIn(d.tree).place] = true
		}
	}

	switch e.Op {
	case patch.Move:
		if o.Path != "" {
			o.Path = e.From
		}
	case patch.Delete:
		o.Path = e.Key.Path
		d.like = e.before
	case patch.Add:
		// Lines that the user has added to the file stay, and so does the file.
		if !slices.ContainsFunc(those(d.file.weave.lines, d.holds), isNotBlank) {
			o.Path = ""
			clear(d.held)
		}
	}
	if e.Op != patch.Delete && e.changedMode(d.like) {
		restoredMode := *d.like
		restoredMode.Mode = e.before.Mode
		d.like = &restoredMode
	}
}

// changedMode reports whether e's step gave the file the mode that it has as now, as an overwrite or a hook can.
func (e *Edit) changedMode(now *Version) bool {
	if e.before == nil || e.after == nil || now == nil {
		return false
	}
	return e.before.Mode != e.after.Mode && (now.Mode == e.after.Mode || e.after.Umask)
}
