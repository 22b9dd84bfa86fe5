package claims

import (
	"cmp"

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

// withdrawn is the outcome if the file is left as it is after all.
func (o Outcome) withdrawn(why Refusal) Outcome {
	return Outcome{File: o.File, From: o.From, Path: o.From, Refusals: append(o.Refusals, why)}
}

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
