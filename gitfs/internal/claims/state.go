package claims

import (
	"slices"

	"git-codex-patch/patch"
)

// State is how far an edit has got.
type State int

// The states of an edit.
const (
	Absent      State = iota // it claims nothing and blocks nothing
	Committed                // it is in HEAD, or in a commit of this branch
	Uncommitted              // it is in the worktree
	Rewritten                // something else stands in its place
)

// IsPending reports whether a commit has to deal with the edit.
func (e *Edit) IsPending() bool { return e.State == Uncommitted || e.State == Rewritten }

// readStates goes by the three trees, and turns to earlier commits only for what those leave open.
func (f *File) readStates(input *Input) error {
	for _, e := range f.Edits {
		e.hasLapsed = e.hasLapsed || e.memory == WasGone
	}
	f.decideStates()
	for _, consult := range [...]func(History) (bool, error){f.consultBranch, f.consultOtherBranches} {
		learnt, err := consult(input.History)
		if err != nil {
			return err
		}
		if learnt {
			f.decideStates()
		}
	}
	return nil
}

func (f *File) decideStates() {
	f.look(Head, f.standingIn(Head), acceptInCommit)
	f.look(Worktree, f.standingIn(Worktree), acceptInWorktree)
	f.look(Index, f.standingIn(Index), acceptInIndex)
	isAsInHead := f.paths[Worktree] == f.paths[Head] && f.version(Worktree).identity() == f.version(Head).identity()
	isAsInHead = isAsInHead && len(f.copies[Head]) == 0
	for _, e := range slices.Backward(f.Edits) {
		e.State = e.decideState()
		makesDifference := !isAsInHead && (e.changesHead() || e.anySuccessor((*Edit).IsStillToCommit))
		e.Moot = e.State == Uncommitted && !makesDifference
		isTurnedDown := e.State == Absent && e.hasLapsed
		e.PartlyBack = isTurnedDown && e.presence[Worktree].isMostlyThere && e.changesHead()
	}
	// A patch that removes an earlier one's line has gone into the commit that holds the rest of that one.
	for _, e := range f.Edits {
		isOthers := func(l *line) bool { return l.addedBy == nil || l.addedBy.State != Committed }
		if e.Moot && len(e.removed) > 0 && !slices.ContainsFunc(e.removed, isOthers) {
			e.State = Committed
			e.Moot = false
		}
	}
}

// IsStillToCommit reports whether the edit is pending, and would make a difference to a commit.
func (e *Edit) IsStillToCommit() bool { return e.IsPending() && !e.Moot }

// CancelsOut reports whether the edit is moot on account of other edits, and not because it removed what only the user had.
func (e *Edit) CancelsOut() bool {
	return e.Moot && !slices.ContainsFunc(e.removed, func(l *line) bool { return l.addedBy == nil && !l.in(Head) })
}

// IsInNextCommit reports whether a git commit, which takes the index as it is, would bring the edit into HEAD.
func (e *Edit) IsInNextCommit() bool {
	return e.presence[Index].there && (e.IsStillToCommit() || e.IsOnlyStaged())
}

func (f *File) standingIn(t Tree) standing {
	return standing{exists: f.paths[t] != "", name: f.paths[t]}
}

// acceptInCommit turns down a removal of lines that the branch may never have had, and a move made since the commit.
func acceptInCommit(e *Edit, found presence) bool {
	if e.Op == patch.Move {
		return !e.sameHead
	}
	isBareRemoval := !found.hasSign && (len(e.removed) > 0 || e.Op == patch.Delete)
	return !isBareRemoval || e.memory == WasCommitted
}

// acceptInIndex lets an edit that has been away come back only whole, or short of a few lines that were dropped.
func acceptInIndex(e *Edit, found presence) bool {
	switch {
	case !e.hasLapsed || e.memory == WasCommitted:
		return true
	case found.hasSign:
		return found.whole || found.isMostlyThere
	}
	// On a branch that never had the removed lines, there is nothing to come back.
	isKnown := func(l *line) bool { return l.in(Head) || l.addedBy != nil }
	return found.whole && (len(e.removed) == 0 || slices.ContainsFunc(e.removed, isKnown))
}

// acceptInWorktree also wants nothing else to stand in the place of the lines that such an edit lacks.
func acceptInWorktree(e *Edit, found presence) bool {
	if !acceptInIndex(e, found) {
		return false
	}
	hasBeenAway := e.hasLapsed && e.memory != WasCommitted
	if !hasBeenAway || e.Op == patch.Move || e.Op == patch.Delete {
		return true
	}
	lost := e.lostLines()
	if len(e.added) == 0 {
		lost = e.removed
	}
	return len(e.typedOver(lost, isUncommitted)) == 0 && !e.mayBeChance(isUncommitted)
}

func (e *Edit) decideState() State {
	inHead := e.presence[Head]
	isAllInHead := inHead.there && inHead.whole
	// The user may have dropped or changed some of its lines before committing.
	isRestInHead := inHead.hasSign && !e.changesHead()
	switch {
	case e.memory == WasCommitted || isAllInHead || isRestInHead:
		return Committed
	case e.hasLapsed && !e.presence[Worktree].there:
		return Absent
	case e.isRewritten():
		return Rewritten
	case e.presence[Worktree].there:
		return Uncommitted
	}
	return Absent
}

func (e *Edit) isRewritten() bool {
	// Nothing is to be decided about the removal of a file that HEAD never had.
	if e.Op == patch.Delete && e.file.paths[Head] == "" {
		return false
	}
	if e.findRewrite(isUncommitted).found {
		return true
	}
	return e.FollowsRewritten()
}

// FollowsRewritten reports whether all of the edit's lines were replaced by later edits, of which one is rewritten.
func (e *Edit) FollowsRewritten() bool {
	lines := e.linesFor(Worktree)
	isReplaced := func(l *line) bool { return !l.in(Worktree) && l.lastRemover() != nil && l.lastRemover().IsPending() }
	isRewritten := func(l *line) bool { return l.lastRemover().State == Rewritten }
	return len(those(lines, isReplaced)) == len(lines) && slices.ContainsFunc(lines, isRewritten)
}

// anySuccessor tests the later edits that have replaced lines of e's in the worktree.
func (e *Edit) anySuccessor(test func(*Edit) bool) bool {
	return slices.ContainsFunc(e.linesFor(Worktree), func(l *line) bool {
		later := l.successor(Worktree)
		return !l.in(Worktree) && later != nil && test(later)
	})
}

// changesHead reports whether HEAD lacks something that the worktree has of e.
func (e *Edit) changesHead() bool {
	hasHead, hasWorktree := e.file.paths[Head] != "", e.file.paths[Worktree] != ""
	switch {
	case e.Op == patch.Delete:
		return hasHead
	case e.Op == patch.Move:
		return !e.presence[Head].whole && (hasHead || hasWorktree)
	case e.Op == patch.Add && hasWorktree && !hasHead:
		return true
	case hasWorktree && !hasHead && e.file.isFound():
		return true // even a removal, since HEAD may have the file under another name
	}
	isNew := func(l *line) bool { return l.in(Worktree) && !l.isInAnyForm(Head) }
	return slices.ContainsFunc(e.linesFor(Worktree), isNew) || len(e.stillToRemove(heldIn(Head))) > 0
}

// stillToRemove returns the lines that e removed, that holds finds, and that are not back in the worktree.
func (e *Edit) stillToRemove(holds func(*line) bool) []*line {
	held, _ := e.oldLines(holds)
	return those(held, func(l *line) bool { return !isBackInWorktree(l) })
}

func isBackInWorktree(l *line) bool { return l.in(Worktree) || l.otherForm(heldIn(Worktree)) != nil }
