package claims

import (
	"git-codex-patch/patch"
	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/linediff"
)

// This file takes one file's weave through its steps.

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
