package claims

import (
	"cmp"
	"slices"

	"git-codex-patch/patch"
)

// Scope is how much of a file goes with its selected edits.
type Scope int

// The scopes.
const (
	JustEdits  Scope = iota // a rewritten one is refused
	AsApplied               // a rewritten one is taken as the patch wrote it
	WithEdits               // all that has happened to the file since the first of them
	WholeFiles              // the file as the worktree has it
)

// Take puts the selected pending edits into t, which is Head or Index. In the index it also unstages
// the lines of selected edits that nothing else holds any more. There is an outcome for each of files.
func Take(files []*File, t Tree, isSelected func(*Edit) bool, scopeOf func(*File) Scope) []Outcome {
	outcomes := make([]Outcome, len(files))
	eachInParallel(len(files), func(i int) { outcomes[i] = files[i].take(t, isSelected, scopeOf(files[i])) })
	isOwnCopy := func(o Outcome) bool { return slices.Contains(o.File.copies[t], o.Path) }
	return withoutClashes(outcomes, t, func(o Outcome) bool { return scopeOf(o.File) == WholeFiles || isOwnCopy(o) })
}

// Sharing returns outcomes with the very content of others, which are for the same files, wherever that is equal.
// It is then stored once: a filter with a salt would give another blob the second time.
func Sharing(outcomes, others []Outcome) []Outcome {
	shared := slices.Clone(outcomes)
	for i, o := range shared {
		if o.Content != nil && o.Content.Identical(others[i].Content) {
			shared[i].Content = others[i].Content
		}
	}
	return shared
}

func (f *File) take(t Tree, isSelected func(*Edit) bool, scope Scope) Outcome {
	var selected, pending []*Edit
	for _, e := range f.Edits {
		if isSelected(e) {
			selected = append(selected, e)
		}
		if isSelected(e) && e.IsPending() {
			pending = append(pending, e)
		}
	}
	if f.Err != nil {
		return f.unreadableOutcome(pending)
	}

	d := newDraft(f, t)
	if t == Index {
		for _, e := range slices.Backward(selected) {
			if e.State != Rewritten || scope != AsApplied {
				d.unstageLeftovers(e)
			}
		}
	}
	switch {
	case scope == WholeFiles && slices.ContainsFunc(pending, (*Edit).IsStillToCommit):
		d.takeWholeFile(pending)
	case scope == WithEdits && slices.ContainsFunc(pending, (*Edit).IsStillToCommit):
		d.takeAllSince(pending)
	default:
		for _, e := range pending {
			d.take(e, scope == AsApplied)
		}
	}
	// A file that the user has renamed since is better added or moved under the name that they chose.
	o := &d.outcome
	if o.Path != o.From && f.paths[Worktree] != "" && f.renamed[o.Path] == f.paths[Worktree] {
		o.Path = f.paths[Worktree]
	}
	if len(o.Edits) > 0 && o.Path != "" && f.isConfinedFrom(o.Path) {
		return o.withdrawn(Refusal{Edit: o.Edits[0], Obstacle: Overlaps})
	}
	return d.finish()
}

// isConfinedFrom reports whether the user has moved the file under a filter, such as git-crypt, that name lacks.
func (f *File) isConfinedFrom(name string) bool {
	now := f.paths[Worktree]
	isRenamed := now != "" && now != name
	return isRenamed && f.trees.isFiltered(now) && !f.trees.isFiltered(name)
}

func (f *File) unreadableOutcome(edits []*Edit) Outcome {
	outcome := Outcome{File: f}
	if len(edits) > 0 {
		outcome.Refusals = []Refusal{{Edit: edits[0], Obstacle: Unreadable}}
	}
	return outcome
}

// take puts one edit in, or refuses it. The earlier ones have had their turn.
func (d *draft) take(e *Edit, asApplied bool) {
	if e.State == Rewritten && !asApplied {
		d.refuse(Refusal{Edit: e, Obstacle: IsRewritten})
		return
	}
	if other := d.missingPredecessor(e); other != nil {
		d.refuse(Refusal{Edit: e, Obstacle: Depends, Other: other})
		return
	}
	obstacle := d.obstacleTo(e)
	if obstacle != noObstacle && e.Moot {
		d.takeMoot(e)
		return
	}
	if obstacle != noObstacle {
		d.refuse(Refusal{Edit: e, Obstacle: obstacle})
		return
	}

	o := &d.outcome
	d.note(e)
	switch e.Op {
	case patch.Move:
		d.takeMove(e)
	case patch.Delete:
		if !e.presence[d.tree].there {
			o.Path = ""
			clear(d.held)
		}
	case patch.Add:
		if o.Path == "" && !d.isDeletedAgain(e) {
			o.Path = e.Key.Path
			d.like = cmp.Or(d.file.version(Worktree), e.after)
		}
		d.takeLines(e)
	case patch.Update:
		d.takeLines(e)
	}
}

// takeMoot is for an edit that has no line left to put in. What it removed of the earlier edits' must still go.
func (d *draft) takeMoot(e *Edit) {
	d.note(e)
	d.set(those(e.stillToRemove(d.holds), func(l *line) bool { return !l.in(d.tree) || l.addedBy != nil }), false)
	if e.Op == patch.Delete && d.isEmpty() {
		d.outcome.Path = ""
	}
}

// isDeletedAgain reports whether the tree has e's file no more because it holds a later deletion.
func (d *draft) isDeletedAgain(e *Edit) bool { return d.outcome.From == "" && e.presence[d.tree].there }

func (d *draft) takeMove(e *Edit) {
	o := &d.outcome
	if o.Path == "" {
		return
	}
	if e.presence[d.tree].there {
		if !e.presence[d.tree].whole {
			o.Copies = append(o.Copies, e.From)
		}
		return
	}
	o.Path = e.Key.Path
}

func (d *draft) takeLines(e *Edit) {
	if e.State == Rewritten {
		held, _ := e.oldLines(d.holds)
		d.set(held, false)
	} else {
		d.set(e.stillToRemove(d.holds), false)
	}
	wanted := d.wantedLines(e)
	// The tree may have some of them as they were before a formatter ran, or after.
	for _, l := range wanted {
		for form := l; form.madeBy != nil; form = form.madeBy.from[0] {
			d.set(form.madeBy.from, false)
		}
	}
	d.set(allForms(wanted), false)
	for _, l := range wanted {
		d.held[l.placedIn(d.tree).place] = true
	}
}

// wantedLines are those that e is to add. One that a later edit has replaced is among them, unless the tree has that edit.
func (d *draft) wantedLines(e *Edit) []*line {
	lines := e.linesFor(Worktree)
	if e.State == Rewritten {
		lines = formsWhere(e.added, func(l *line) bool { return l.lastRemover() != nil })
	}
	return those(lines, func(l *line) bool {
		if !l.in(d.tree) && l.successor(d.tree) != nil && !l.in(Worktree) {
			return false
		}
		return e.State == Rewritten || l.in(Worktree) || l.successor(Worktree) != nil
	})
}

// missingPredecessor returns an uncommitted edit that e builds on, and that is neither in the tree nor taken.
func (d *draft) missingPredecessor(e *Edit) *Edit {
	if e.presence[d.tree].there {
		return nil
	}
	builtOn := slices.Clone(e.needs)
	_, lacking := e.oldLines(d.holds)
	for _, l := range lacking {
		if l.addedBy != nil && !slices.Contains(builtOn, l.addedBy) {
			builtOn = append(builtOn, l.addedBy)
		}
	}
	// What was written under the new name may not be meant for the old, as when the new one is ignored or encrypted.
	for _, move := range d.file.moves {
		if move != e && move.moment <= e.moment {
			builtOn = append(builtOn, move)
		}
	}
	if e.Op == patch.Delete {
		builtOn = append(builtOn, d.file.Edits[:slices.Index(d.file.Edits, e)]...)
	}
	for _, other := range builtOn {
		isDone := other.presence[d.tree].there || d.isDone[other]
		if other.IsPending() && !isDone {
			return other
		}
	}
	return nil
}

func (d *draft) obstacleTo(e *Edit) Obstacle {
	inTree := e.presence[d.tree]
	hasFile := d.outcome.Path != ""
	switch {
	case inTree.there && inTree.whole:
		return noObstacle
	case e.Op == patch.Add && !hasFile:
		return noObstacle
	case e.Op == patch.Add && !inTree.there:
		return Overlaps // the user had deleted the file that the tree has
	case !hasFile && e.Op == patch.Delete:
		return noObstacle
	case !hasFile:
		return Untracked
	case e.Op == patch.Move:
		return noObstacle
	case d.overlaps(e):
		return Overlaps
	}
	return noObstacle
}
