package claims

import (
	"cmp"
	"slices"

	"git-codex-patch/patch/fsfile"
)

// Outcome is what is to become of one file in one tree.
type Outcome struct {
	// File is which.
	File *File
	// From is where the tree has it, and Path where it is to have it. Either is empty for nowhere.
	From, Path string
	// Content is what it is to hold. It is nil if that is what the tree has, or if there is to be no file.
	Content *fsfile.File
	// IsAsInWorktree is set if it is to hold just what the worktree's file does.
	IsAsInWorktree bool
	// Copies are other paths that the tree is to lose: the old name of a move that it has only half of.
	Copies []string
	// Edits are those that were put in or taken out.
	Edits []*Edit
	// Added and Removed count the lines that change.
	Added, Removed int
	// Refusals are the edits that were left as they are, and why.
	Refusals []Refusal
}

// Changes reports whether the tree is to change at all.
func (o Outcome) Changes() bool { return o.From != o.Path || o.Content != nil || len(o.Copies) > 0 }

// Vacated lists the paths that the file is to leave.
func (o Outcome) Vacated() []string {
	if o.From == "" || o.From == o.Path {
		return o.Copies
	}
	return append([]string{o.From}, o.Copies...)
}

// Refusal is an edit that cannot be put in or taken out.
type Refusal struct {
	// Edit is which, and Obstacle why.
	Edit     *Edit
	Obstacle Obstacle
	// Other is the edit that would have to go with it, for [Depends].
	Other *Edit
	// Path is where another file is in the way, for [Occupied].
	Path string
}

// Obstacle is the reason for a refusal.
type Obstacle int

// The obstacles.
const (
	noObstacle  Obstacle = iota
	Overlaps             // it replaces lines that neither the tree nor an application has
	Untracked            // the tree does not have its file
	IsRewritten          // something else stands in its place
	Depends              // another edit, which is not selected, has to go with it
	Occupied             // another file stands where this one would go
	Unreadable           // see [File.Err]
)

// draft is one file of a tree while edits are being put into it or taken out.
type draft struct {
	file    *File
	tree    Tree
	held    []bool // by place in the weave
	outcome Outcome
	isDone  map[*Edit]bool // those of the outcome
	// like is the version whose mode and access a file gets if the tree has none.
	like *Version
	// takesEndings is set if the tree is to get the worktree's line endings.
	takesEndings bool
}

func newDraft(f *File, t Tree) *draft {
	d := &draft{file: f, tree: t, held: make([]bool, len(f.weave.lines)), like: f.version(t), isDone: map[*Edit]bool{}}
	d.outcome = Outcome{File: f, From: f.paths[t], Path: f.paths[t]}
	for i, l := range f.weave.lines {
		d.held[i] = l.in(t)
	}
	return d
}

func (d *draft) holds(l *line) bool { return d.held[l.place] }

func (d *draft) set(lines []*line, held bool) {
	for _, l := range lines {
		d.held[l.place] = held
	}
}

func (d *draft) isEmpty() bool { return !slices.Contains(d.held, true) }

func (d *draft) note(e *Edit) {
	d.outcome.Edits = append(d.outcome.Edits, e)
	d.isDone[e] = true
}

func (d *draft) refuse(refusal Refusal) { d.outcome.Refusals = append(d.outcome.Refusals, refusal) }

func (d *draft) matches(t Tree) bool {
	return !slices.ContainsFunc(d.file.weave.lines, func(l *line) bool { return d.holds(l) != l.in(t) })
}

// finish works out the content.
func (d *draft) finish() Outcome {
	f, o := d.file, &d.outcome
	if o.Path == "" {
		clear(d.held)
	}
	for _, l := range f.weave.lines {
		if d.holds(l) && !l.in(d.tree) {
			o.Added += l.visibleCount()
		} else if !d.holds(l) && l.in(d.tree) {
			o.Removed += l.visibleCount()
		}
	}
	o.IsAsInWorktree = d.matches(Worktree) && (o.Path == "") == (f.paths[Worktree] == "")
	hasOwnEndings := f.hasOwnEndings(d.tree)
	o.IsAsInWorktree = o.IsAsInWorktree && (!hasOwnEndings || d.takesEndings)
	isUnchanged := o.From != "" && d.matches(d.tree) && d.like == f.version(d.tree)
	if o.Path == "" || isUnchanged && !(hasOwnEndings && d.takesEndings) {
		return *o
	}

	var err error
	o.Content, err = d.content()
	if o.Content != nil {
		// One patch may have written again what another removed.
		if d.like == f.version(d.tree) && d.like.hasBytesOf(o.Content) {
			o.Content = nil
			o.Added, o.Removed = 0, 0
		}
		return *o
	}
	refusal := Refusal{Edit: f.Edits[len(f.Edits)-1], Obstacle: Overlaps}
	if err != nil {
		f.Err = err
		refusal.Obstacle = Unreadable
	}
	return o.withdrawn(refusal)
}

// withdrawn is the outcome if the file is left as it is after all.
func (o Outcome) withdrawn(why Refusal) Outcome {
	return Outcome{File: o.File, From: o.From, Path: o.From, Refusals: append(o.Refusals, why)}
}

// content is nil if the lines make no file.
func (d *draft) content() (*fsfile.File, error) {
	inWorktree := d.file.version(Worktree)
	if d.outcome.IsAsInWorktree && d.tree != Worktree {
		return inWorktree.Load()
	}
	text := join(those(d.file.weave.lines, d.holds))
	if own := d.file.otherEndingIn(d.tree); own != noEnding && !d.takesEndings {
		text = d.file.weave.ending().turnedInto(own, text)
	}
	made, err := d.file.trees.texts.file(text)
	if made == nil || err != nil {
		return nil, err
	}
	like := cmp.Or(d.like, inWorktree)
	// A link cannot take the mode of the file that it replaces, nor the other way round.
	if like == nil || made.IsLink() || like.identity().isLink {
		return made.WithMode(cmp.Or(made.Mode, plainMode)), nil
	}
	made = made.WithMode(like.Mode)
	made.Umask = like.Umask
	made.Access = like.Access
	return made, nil
}

const plainMode = 0o644

// withoutClashes withdraws each outcome that would put a file where the tree keeps another. That may keep
// its own file in the way of a third, as in a chain of moves, so it repeats until there is none.
func withoutClashes(outcomes []Outcome, t Tree, mayOverwrite func(Outcome) bool) []Outcome {
	for changed := true; changed; {
		changed = false
		isLeft := map[string]bool{}
		for _, o := range outcomes {
			for _, path := range o.Vacated() {
				isLeft[path] = true
			}
		}
		arrivals := map[string]*File{}
		for i, o := range outcomes {
			if o.Path == "" || o.Path == o.From {
				continue
			}
			isOccupied := o.File.trees.versions[t][o.Path] != nil && !isLeft[o.Path] && !mayOverwrite(o)
			if isOccupied || arrivals[o.Path] != nil {
				outcomes[i] = o.withdrawn(o.clashWith(cmp.Or(arrivals[o.Path], o.File.trees.holders[t][o.Path]), t))
				changed = true
			}
			arrivals[o.Path] = o.File
		}
	}
	return outcomes
}

// clashWith names the edit that would take occupant out of the way, if there is one. occupant may be nil.
func (o Outcome) clashWith(occupant *File, t Tree) Refusal {
	refusal := Refusal{Edit: o.File.Edits[len(o.File.Edits)-1], Obstacle: Occupied, Path: o.Path}
	if occupant == nil || occupant == o.File {
		return refusal
	}
	for _, other := range occupant.Edits {
		isToBeDone := t == Worktree || !other.presence[t].there
		if other.Key.At == WholeFile && other.presence[Worktree].there && isToBeDone {
			refusal.Obstacle = Depends
			refusal.Other = other
			if t != Worktree {
				break // the first takes it away; for an undo, the last
			}
		}
	}
	return refusal
}
