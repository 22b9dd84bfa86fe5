package claims

import "git-codex-patch/patch"

// IsOnlyStaged reports whether the index holds something of the edit that neither the worktree nor HEAD does.
func (e *Edit) IsOnlyStaged() bool {
	// What becomes of a rewritten one is for the user to decide.
	if !e.mayHaveLeftovers() || e.State == Rewritten {
		return false
	}
	added, removed := e.leftovers()
	return len(added)+len(removed) > 0 || e.Op != patch.Update && !e.presence[Worktree].there
}

func (e *Edit) mayHaveLeftovers() bool {
	if e.State == Committed || !e.presence[Index].there {
		return false
	}
	// The index lacks an untracked file, whatever a patch has done with it.
	return e.Op != patch.Delete || e.file.paths[Head] != ""
}

// leftovers returns the lines that only the index has through e, and those that only the index lacks.
func (e *Edit) leftovers() (added, removed []*line) {
	for _, l := range e.linesFor(Index) {
		isInWorktree := l.isInAnyForm(Worktree) || l.successor(Worktree) != nil
		if l.in(Index) && !l.in(Head) && !isInWorktree {
			added = append(added, l)
		}
	}
	inHead, _ := e.oldLines(heldIn(Head))
	removed = those(inHead, func(l *line) bool { return !l.in(Index) && isBackInWorktree(l) && l.otherForm(heldIn(Index)) == nil })
	return added, removed
}

// unstageLeftovers takes out of the index what would otherwise go into the user's next commit unseen.
func (d *draft) unstageLeftovers(e *Edit) {
	if !e.mayHaveLeftovers() {
		return
	}
	added, removed := e.leftovers()
	d.set(added, false)
	d.set(removed, true)
	if e.presence[Worktree].there {
		return
	}

	f, o := d.file, &d.outcome
	switch {
	case e.Op == patch.Move && o.Path != "" && f.paths[Worktree] != "":
		o.Path = e.From
	case e.Op == patch.Add && d.isEmpty() && !e.presence[Head].there, e.Op == patch.Delete && o.Path == "":
		o.Path = f.paths[Head]
		d.like = f.version(Head)
		d.set(heldBy(f.weave.lines, Head), true)
	}
}
