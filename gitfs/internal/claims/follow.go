package claims

import (
	"cmp"
	"slices"

	"git-codex-patch/patch"
	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/linediff"
)

// follower goes through a group's steps, and gives each change to the file that it is about.
type follower struct {
	input *Input
	trees *trees
	files []*File
	at    map[string]*File // where the last step has left each, or has deleted it
}

// follow returns the group's files, with every step woven in.
func follow(input *Input, steps []Step, trees *trees) ([]*File, error) {
	f := follower{input: input, trees: trees, at: map[string]*File{}}
	for _, step := range steps {
		if err := f.step(step); err != nil {
			return nil, err
		}
	}
	return f.files, nil
}

func (f *follower) step(step Step) error {
	// All files are found before any is moved, as a swap needs.
	subjects := make([]*File, len(step.Changes))
	for i, change := range step.Changes {
		if step.Disowned && change.From == "" {
			continue
		}
		var err error
		subjects[i], err = f.subjectOf(change, step.Changes)
		if err != nil {
			return err
		}
	}
	for _, change := range step.Changes {
		if change.Overwritten != nil && !step.Disowned {
			if err := f.overwrite(step, change); err != nil {
				return err
			}
		}
	}
	for _, change := range step.Changes {
		delete(f.at, change.From)
	}

	for i, file := range subjects {
		if file == nil {
			continue
		}
		change := step.Changes[i]
		f.place(file, change.Path)
		if step.Disowned {
			continue
		}
		if err := file.weaveIn(step, change, f.input); err != nil {
			return err
		}
	}
	return nil
}

func (f *follower) place(file *File, name string) {
	if f.at[file.latest] == file {
		delete(f.at, file.latest)
	}
	f.at[name] = file
	file.latest = name
	if !slices.Contains(file.names, name) {
		file.names = append(file.names, name)
	}
}

// overwrite deletes the file that a move lands on. That is part of the move, and has the same key.
func (f *follower) overwrite(step Step, move Change) error {
	file, err := f.fileAt(move.Path, move.Overwritten)
	if err != nil {
		return err
	}
	file.isOverwritten = true
	delete(f.at, move.Path)
	return file.weaveIn(step, Change{Path: move.Path, Before: move.Overwritten}, f.input)
}

func (f *follower) subjectOf(change Change, all []Change) (*File, error) {
	if change.Before != nil {
		return f.fileAt(cmp.Or(change.From, change.Path), change.Before)
	}
	// A file that is added again, after a deletion or a reset, is the same file to git.
	isVacated := slices.ContainsFunc(all, func(other Change) bool { return other.From == change.Path })
	if file := f.at[change.Path]; file != nil && !isVacated {
		return file, nil
	}
	return f.newFile(change.Path), nil
}

// fileAt returns the file that a step has found at name. After a reset or a git mv, that may be one that was last elsewhere.
func (f *follower) fileAt(name string, found *Version) (*File, error) {
	best := f.at[name]
	if best != nil && (len(f.files) == 1 || best.current == found.identity()) {
		return best, nil
	}
	bestScore := leastLikeness
	for _, file := range f.files {
		if file != f.at[name] && !f.mayHaveComeTo(file, name) {
			continue
		}
		score, err := file.likeness(found)
		if err != nil {
			return nil, err
		}
		if score > bestScore {
			best = file
			bestScore = score
		}
	}
	if best == nil {
		return f.newFile(name), nil
	}
	return best, nil
}

// mayHaveComeTo is false for a file that is still where it was last, while there is one at name too: that is then a copy.
func (f *follower) mayHaveComeTo(file *File, name string) bool {
	inWorktree := f.trees.versions[Worktree]
	isStillThere := f.at[file.latest] == file && inWorktree[file.latest] != nil && inWorktree[name] != nil
	return !isStillThere && slices.Contains(file.possibleNames(f.input.Renamed), name)
}

func (f *follower) newFile(name string) *File {
	file := &File{names: []string{name}, latest: name, trees: f.trees, renamed: f.input.Renamed}
	file.weave.ignoresCR = f.trees.ignoresCR
	f.files = append(f.files, file)
	f.trees.fileCount++
	return file
}

// weaveIn adds what others have done to the file since its last step, and then this step.
func (f *File) weaveIn(step Step, change Change, input *Input) error {
	disturbed, err := f.catchUp(change.Before)
	if err != nil {
		return err
	}
	if disturbed {
		f.noteLapses()
	}
	runs, err := f.runsOf(change)
	if err != nil {
		return err
	}

	f.weave.now++
	newEdit := func(op patch.Op, at int) *Edit {
		return f.newEdit(step, change, op, Key{Application: step.Application, Hook: step.Hook, Path: change.Path, At: at}, input)
	}
	editFor := func(run linediff.Run) *Edit { return newEdit(patch.Update, run.From) }
	switch {
	case change.Before == nil:
		added := newEdit(patch.Add, WholeFile)
		editFor = func(linediff.Run) *Edit { return added }
	case change.After == nil:
		deleted := newEdit(patch.Delete, WholeFile)
		editFor = func(linediff.Run) *Edit { return deleted }
	case change.From != "":
		newEdit(patch.Move, WholeFile)
	}
	if err := f.weave.change(runs, editFor); err != nil {
		return err
	}
	f.reach(change.After, !step.SameHead)
	return nil
}

// catchUp weaves in whatever leads from the last step's output to version. It reports whether an edit may have come or gone.
func (f *File) catchUp(version *Version) (disturbed bool, err error) {
	f.weave.now++
	if version.identity() == f.current {
		return false, nil
	}
	text, err := f.trees.texts.of(version)
	if err != nil {
		return false, err
	}
	disturbed = f.weave.align(Worktree, text)
	cameOrWent := f.current.exists != (version != nil)
	f.reach(version, true)
	return disturbed || cameOrWent, nil
}

// reach notes that the weave is at version. If HEAD or the index has that very version, it needs no aligning.
func (f *File) reach(version *Version, mayBeCommitted bool) {
	f.current = version.identity()
	f.versions = append(f.versions, f.current)
	for _, t := range [...]Tree{Head, Index} {
		if f.trees.has[t][f.current] && (t == Index || mayBeCommitted) {
			f.weave.stamp(t)
			f.stamped[t] = f.current
		}
	}
}

func (f *File) runsOf(change Change) ([]linediff.Run, error) {
	if change.Before.identity() == change.After.identity() {
		return nil, nil
	}
	if change.Runs != nil && change.Before != nil && change.After != nil {
		runs, isText, err := change.Runs()
		if isText || err != nil {
			return runs, err
		}
	}
	after, err := f.trees.texts.of(change.After)
	if err != nil {
		return nil, err
	}
	return linediff.Runs(fsfile.NewText(0, f.weave.text(Worktree)), fsfile.NewText(0, after))
}

// newEdit returns nil for one that claims nothing any more.
func (f *File) newEdit(step Step, change Change, op patch.Op, key Key, input *Input) *Edit {
	remembered := input.Memory(key)
	whole := key
	whole.At = anyEdit
	if remembered == Disowned || input.Memory(whole) == Disowned {
		return nil
	}
	e := &Edit{
		Key: key, Op: op, From: change.From,
		file: f, moment: f.weave.now, sameHead: step.SameHead, memory: remembered, before: change.Before, after: change.After,
	}
	for _, t := range [...]Tree{Head, Index} {
		e.isNewerThan[t] = change.StagedID != "" && input.BlobID(t, e.Source()) == change.StagedID
	}
	e.isNewerThan[Head] = e.isNewerThan[Head] || step.SameHead
	// There must be a file to edit or delete, and none where one is added.
	if f.lastBirthOrDeath != nil {
		e.needs = append(e.needs, f.lastBirthOrDeath)
	}
	if op == patch.Add || op == patch.Delete {
		f.lastBirthOrDeath = e
	}
	if op == patch.Move {
		f.moves = append(f.moves, e)
	}
	f.Edits = append(f.Edits, e)
	return e
}
