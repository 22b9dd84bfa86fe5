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
	"git-codex-patch/gitfs/internal/recording"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/patch"
	"git-codex-patch/patch/fsfile"
)

// UndoOptions control [Repository.Undo].
type UndoOptions struct {
	// Feedback tells of the progress.
	Feedback
	// ID is the record to take back; 0 means the newest application not yet undone.
	// With [NoRecord] there is nothing to undo.
	ID int
	// Force gives up later edits that overlap. They are recorded, so the undo can itself be undone.
	Force bool
}

// UndoResult is what an undo did.
type UndoResult struct {
	// Result's ID is the undo's own record. Undoing that applies the change again.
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
	nothing := &UndoResult{Result: *noResult()}
	r, err := r.reloadFor(ctx, "undo")
	if err != nil {
		return nothing, err
	}
	ws, err := r.openToWrite(ctx, opts.Feedback)
	if err != nil {
		return nothing, err
	}
	defer ws.close()

	ws.progress("Undoing")
	odb.ClearTemporaryObjects(ws.location)
	target, err := findUndoTarget(ws, opts.ID)
	if err != nil {
		return nothing, err
	}
	result, err := undo(ctx, ws, target, r.inWorktree(patch.Options{Atomic: true}), opts.Force)
	result.Undid = target.record.ID
	return result, err
}

// undo plans all of it first, then records, restores the files and the index, and moves the branch.
func undo(ctx context.Context, ws *workspace, target undoTarget, opts patch.Options, force bool) (*UndoResult, error) {
	nothing := &UndoResult{Result: *noResult()}
	move, err := planMoveBack(ctx, ws, target.record)
	if err != nil {
		return nothing, err
	}
	staging, err := planWayBack(ctx, ws, target, force)
	if err != nil {
		return nothing, err
	}
	plan := patch.Restore(ws.worktree, staging.Basis.Changes.List, foldersToKeep(target.record, opts.Dir), opts)
	if err := cmp.Or(plan.Err(), ws.stager.Expect(ctx, staging)); err != nil {
		return nothing, err
	}

	rec := &record.Record{
		TempPrefix: plan.Footprint.TempPrefix,
		Folders:    recording.FoldersToRecord(plan.Footprint.Folders),
		Undoes:     target.record.ID,
		Commit:     move,
	}
	if err := ws.recorder.Describe(ctx, rec, staging.Basis); err != nil {
		return nothing, err
	}
	if err := ws.recorder.AddAhead(ctx, rec, staging.Basis, nil); err != nil {
		return nothing, err
	}

	restored, err := restore(ctx, ws, plan, staging, rec)
	result := &UndoResult{Result: *resultOf(*restored)}
	result.Unstaged = unstagedBy(staging)
	if err != nil {
		if restored.Exact && len(restored.Changes) == 0 {
			rec.Discard()
		}
		return result, err
	}
	result.ID = rec.ID

	moved, err := moveBack(ctx, ws, target.record, move)
	result.Commits = moved.broughtBack
	result.TakenBack = moved.takenBack
	result.Notes = moved.notes
	if err != nil {
		return result, err
	}
	markErr := markUndone(ws.recorder.Journal, target)
	return result, failure.Wrap(CodeRecord, "finish the undo record", errors.Join(markErr, rec.Close()))
}

// undoTarget is the record to take back.
type undoTarget struct {
	record *record.Record
	// resumed is the stopped run that it was killed while resuming, if any.
	resumed *record.Record
}

func findUndoTarget(ws *workspace, id int) (undoTarget, error) {
	rec, err := findRecordToUndo(ws, id)
	if err != nil {
		return undoTarget{}, err
	}
	ws.recorder.ClearLeftovers(rec)
	target := undoTarget{record: rec}
	if rec.Resumes != 0 {
		target.resumed, _ = ws.recorder.Journal.Find(rec.Resumes) // it is gone unless rec's run was killed
	}
	return target, nil
}

func findRecordToUndo(ws *workspace, id int) (*record.Record, error) {
	if id == NoRecord {
		return nil, nothingToUndo("that operation recorded nothing, so there is nothing to undo", "")
	}
	if id == 0 {
		return newestApplication(ws)
	}
	rec, err := ws.recorder.Journal.Find(id)
	switch {
	case err != nil:
		return nil, unreadableRecord(err)
	case rec == nil:
		return nil, nothingToUndo(fmt.Sprintf("there is no application %d", id), "'git codex-patch log' lists them")
	case rec.Undone:
		return nil, nothingToUndo(fmt.Sprintf("application %d is already undone", id),
			"to apply it again, undo its undo; 'git codex-patch log' has the id")
	}
	return rec, nil
}

// newestApplication passes over undos and what they have undone. One of those may have been killed, so it tidies up after them.
func newestApplication(ws *workspace) (*record.Record, error) {
	for rec, err := range ws.recorder.Journal.All() {
		if err != nil {
			return nil, unreadableRecord(err)
		}
		if rec.Undoes == 0 && !rec.Undone {
			return rec, nil
		}
		ws.recorder.ClearLeftovers(rec)
	}
	return nil, nothingToUndo("there is no application to undo", "")
}

func nothingToUndo(message, hint string) error {
	return failure.New(CodeNothingToUndo, "", message, hint)
}

// foldersToKeep returns those that were there before rec, and the one that the user is in.
func foldersToKeep(rec *record.Record, currentDir string) map[string]fsfile.Folder {
	keep := recording.FoldersOf(rec)
	currentDir = path.Clean(currentDir)
	if _, kept := keep[currentDir]; !kept {
		keep[currentDir] = fsfile.Folder{}
	}
	return keep
}

// restore changes the files and then the index, or neither. It returns what is changed in the end.
func restore(ctx context.Context, ws *workspace, plan *patch.Plan, staging *stage.Plan, rec *record.Record) (*patch.Delta, error) {
	written, err := plan.Write(ctx)
	if err != nil {
		return written, err
	}
	job := stage.Job{Plan: staging.AsWritten(written.Transitions), Note: ws.recorder.NoteStaging(ctx, rec)}
	if _, err := ws.stager.Run(ctx, job); err != nil {
		left, rollbackErr := written.Receipt.Rollback()
		return left, errors.Join(err, rollbackErr)
	}
	return written, nil
}

// markUndone also follows a chain of undos: if 3 undid 2, which undid 1, then undoing 3 puts 2 in force again, and 1 out of it.
func markUndone(journal record.Journal, target undoTarget) error {
	if target.resumed != nil {
		target.resumed.Discard()
	}
	undone := true
	for rec := target.record; rec != nil; undone = !undone {
		rec.Undone = undone
		if err := rec.Save(); err != nil {
			return err
		}
		undoesEarlier := rec.Undoes > 0 && rec.Undoes < rec.ID
		if !undoesEarlier {
			return nil
		}
		var err error
		rec, err = journal.Find(rec.Undoes)
		if err != nil {
			return err
		}
	}
	return nil
}
