package claims

import (
	"slices"

	"git-codex-patch/patch"
)

// These take more than the applications' own lines, which the user has to ask for.

func (d *draft) takeWholeFile(pending []*Edit) {
	for i, l := range d.file.weave.lines {
		d.held[i] = l.in(Worktree)
	}
	d.outcome.Path = d.file.paths[Worktree]
	d.outcome.Edits = pending
	d.takesEndings = true
	inWorktree := d.file.version(Worktree)
	if d.like == nil || inWorktree != nil && inWorktree.Mode != d.like.Mode {
		d.like = inWorktree
	}
}

// takeAllSince takes whatever anyone has done to the file since the first of pending. The user's earlier edits stay out.
func (d *draft) takeAllSince(pending []*Edit) {
	f := d.file
	first := pending[0]
	if obstacle := d.obstacleToAllSince(first); obstacle != noObstacle {
		d.refuse(Refusal{Edit: first, Obstacle: obstacle})
		return
	}
	before := slices.Clone(d.held)
	for i, l := range f.weave.lines {
		if l.in(Worktree) {
			d.held[i] = d.held[i] || d.cameSince(l, first)
		} else if l.died >= first.moment {
			d.held[i] = false
		}
	}
	if f.paths[Worktree] == "" && !d.isEmpty() {
		d.held = before
		d.refuse(Refusal{Edit: first, Obstacle: Overlaps})
		return
	}
	d.outcome.Path = f.paths[Worktree]
	d.outcome.Edits = pending
}

func (d *draft) obstacleToAllSince(first *Edit) Obstacle {
	if d.outcome.Path == "" && first.Op != patch.Add && first.Op != patch.Delete {
		return Untracked
	}
	for _, l := range d.file.weave.lines {
		isEarlierEdit := !l.in(d.tree) && l.born != never && l.born < first.moment
		if !isEarlierEdit || l.in(Worktree) || l.died < first.moment {
			continue
		}
		// It matters only if something has taken its place, and that would be taken without what it is made from.
		isReplaced := slices.ContainsFunc(d.file.weave.around(l.place, d.differsFromWorktree), func(other *line) bool {
			isNew := other.in(Worktree) && !other.in(d.tree)
			return isNew && other.born == l.died && d.cameSince(other, first)
		})
		if isReplaced && !isBlank(l.text) && l.otherForm(heldIn(d.tree)) == nil {
			return Overlaps
		}
	}
	return noObstacle
}

// cameSince is false for an earlier line of the user's, also once a formatter has reshaped it.
func (d *draft) cameSince(l *line, first *Edit) bool {
	if l.born < first.moment {
		return false
	}
	if l.madeBy == nil {
		return true
	}
	earlier := l.madeBy.from[0]
	return earlier.in(d.tree) || d.cameSince(earlier, first)
}
