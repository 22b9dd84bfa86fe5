package gitfs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/odb"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/patch"
	"git-codex-patch/patch/fsfile"
)

// UndoOptions control [Repository.Undo].
type UndoOptions struct {
	Feedback
	// ID is the record to take back; 0 means the newest application not yet undone.
	// With [NoRecord] there is nothing to undo.
	ID int
	// Force gives up later edits that overlap. They are recorded, so the undo can itself be undone.
	Force bool
}

// UndoResult is what an undo did.
type UndoResult struct {
	Result
	// Undid is the record that was taken back, or that could not be.
	Undid int
	// TakenBack are the commits that left the branch.
	TakenBack []string
}

// Undo takes an application back: its files, modes, index entries and, if that is
// still the unpublished tip of the branch, its commit. Later edits are kept; if
// they overlap, nothing changes. The result is never nil.
func (r *Repository) Undo(ctx context.Context, opts UndoOptions) (*UndoResult, error) {
	u := &undoing{opts: opts, result: &UndoResult{Result: *newResult()}}
	r, err := r.reloadFor(ctx, "undo")
	if err == nil {
		u.session, err = r.begin(ctx, opts.Feedback)
	}
	if err != nil {
		return u.result, err
	}
	defer u.end()
	return u.result, u.run()
}

// undoing is one run of Undo.
type undoing struct {
	*session
	opts   UndoOptions
	result *UndoResult

	target   *record.Record
	recorded []patch.Transition // the target's
	resumed  *record.Record     // the run that the target was killed while resuming
}

func (u *undoing) run() (err error) {
	u.progress("Undoing")
	odb.ClearTemporaryObjects(u.location)
	if err := u.findTarget(); err != nil {
		return err
	}
	move, err := u.planMove()
	if err != nil {
		return err
	}
	var present []*patch.File
	if u.recorded, present, err = u.loadRecord(u.target, "undo"); err != nil {
		return err
	}
	transitions, err := u.planFiles(present)
	if err != nil {
		return err
	}
	st, outcomes, err := u.planIndex(transitions)
	if err != nil {
		return err
	}
	opts := u.patchOptions(patch.Options{Atomic: true})
	plan := patch.Restore(u.worktree, transitions, u.foldersToKeep(), opts)
	if err := cmp.Or(plan.Err(), u.index.WaitUnlocked(u.ctx)); err != nil {
		return err
	}
	u.index.Anticipate(st.updates(outcomes, st.seen.Entries))
	rec := &record.Record{TempPrefix: plan.Footprint.TempPrefix, Folders: recordFolders(plan), Undoes: u.target.ID, Commit: move}
	if err := st.describe(rec); err != nil {
		return err
	}
	if err := st.recordAhead(rec, nil); err != nil {
		return err
	}
	if err := u.write(plan, st, outcomes, rec); err != nil {
		return err
	}
	u.result.ID = rec.ID
	if move != nil {
		if err := u.move(move); err != nil {
			return err
		}
	}
	return failure.Wrap(failure.Record, "finish the undo record", errors.Join(u.markUndone(), rec.Close()))
}

func (u *undoing) findTarget() (err error) {
	if u.opts.ID == NoRecord {
		return failure.New(failure.NothingToUndo, "", "that operation recorded nothing, so there is nothing to undo", "")
	}
	if u.opts.ID != 0 {
		u.target, err = u.journal.Find(u.opts.ID)
	} else {
		for rec, readErr := range u.journal.All() {
			if err = readErr; err != nil || rec.Undoes == 0 && !rec.Undone {
				u.target = rec
				break
			}
			u.clearTemporaryFiles(rec)
		}
	}
	switch {
	case err != nil:
		return unreadableRecord(err)
	case u.target == nil && u.opts.ID == 0:
		return failure.New(failure.NothingToUndo, "", "there is no application to undo", "")
	case u.target == nil:
		return failure.New(failure.NothingToUndo, "", fmt.Sprintf("there is no application %d", u.opts.ID), "'git codex-patch log' lists them")
	case u.target.Undone:
		return failure.New(failure.NothingToUndo, "", fmt.Sprintf("application %d is already undone", u.opts.ID), "to apply it again, undo its undo; 'git codex-patch log' has the id")
	}
	u.result.Undid = u.target.ID
	u.clearTemporaryFiles(u.target)
	if u.target.Resumes != 0 {
		u.resumed, _ = u.journal.Find(u.target.Resumes) // it is gone unless the target was killed
	}
	return nil
}

func (u *undoing) foldersToKeep() map[string]fsfile.Folder {
	folders := foldersOf(u.target)
	if current := path.Clean(u.patchOptions(patch.Options{}).Dir); folders[current].Mode == 0 {
		folders[current] = fsfile.Folder{}
	}
	return folders
}

// write changes the files and then the index, or neither.
func (u *undoing) write(plan *patch.Plan, st *staging, outcomes []outcome, rec *record.Record) error {
	delta, err := plan.Write(u.ctx)
	if err == nil {
		written := byPath(delta.Transitions)
		for i, t := range st.transitions {
			if written[t.Path] != nil {
				st.transitions[i].After = written[t.Path].After // which has its stat data now
			}
		}
		if err = st.storeContents(true, outcomes); err == nil {
			err = st.writeIndex(outcomes, rec)
		}
		if err != nil {
			var rollbackErr error
			delta, rollbackErr = delta.Receipt.Rollback()
			err = errors.Join(err, rollbackErr)
		}
	}
	if u.result.Delta = *delta; err != nil && len(delta.Changes) == 0 && delta.Exact {
		rec.Discard()
	}
	u.result.Unstaged = st.reasons(outcomes)
	return err
}

// markUndone also follows a chain of undos, each of which reverses the one before.
func (u *undoing) markUndone() (err error) {
	if u.resumed != nil {
		u.resumed.Discard()
	}
	for rec, undone := u.target, true; rec != nil && err == nil; undone = !undone {
		rec.Undone = undone
		if err = rec.Save(); err != nil || rec.Undoes <= 0 || rec.Undoes >= rec.ID {
			break
		}
		rec, err = u.journal.Find(rec.Undoes)
	}
	return err
}
