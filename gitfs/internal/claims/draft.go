package claims

import (
	"cmp"
	"slices"

	"git-codex-patch/patch/fsfile"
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
	keepsOtherEndings := f.hasOwnEndings(d.tree) && !d.takesEndings
	existsAsInWorktree := (o.Path == "") == (f.paths[Worktree] == "")
	o.IsAsInWorktree = d.matches(Worktree) && existsAsInWorktree && !keepsOtherEndings
	if o.Path != "" && d.isUnchanged() {
		return *o
	}
	o.Added, o.Removed = d.count()
	if o.Path == "" {
		return *o
	}

	content, err := d.content()
	refusal := Refusal{Edit: f.Edits[len(f.Edits)-1], Obstacle: Overlaps}
	switch {
	case err != nil:
		f.Err = err
		refusal.Obstacle = Unreadable
		return o.withdrawn(refusal)
	case content == nil:
		return o.withdrawn(refusal)
	case d.like == f.version(d.tree) && d.like.hasBytesOf(content):
		// One patch has written again what another removed.
		o.Added = 0
		o.Removed = 0
	default:
		o.Content = content
	}
	return *o
}

// isUnchanged reports whether the file is to have the very lines, endings and mode that the tree has.
func (d *draft) isUnchanged() bool {
	getsOtherEndings := d.takesEndings && d.file.hasOwnEndings(d.tree)
	isSameFile := d.outcome.From != "" && d.like == d.file.version(d.tree)
	return isSameFile && !getsOtherEndings && d.matches(d.tree)
}

func (d *draft) count() (added, removed int) {
	for _, l := range d.file.weave.lines {
		if d.holds(l) && !l.in(d.tree) {
			added += l.visibleCount()
		} else if !d.holds(l) && l.in(d.tree) {
			removed += l.visibleCount()
		}
	}
	return added, removed
}

// content is nil if the lines make no file.
func (d *draft) content() (*fsfile.File, error) {
	inWorktree := d.file.version(Worktree)
	if d.outcome.IsAsInWorktree && d.tree != Worktree {
		return inWorktree.Load()
	}
	text := d.file.trees.texts.joined(those(d.file.weave.lines, d.holds), d.file.versions)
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
