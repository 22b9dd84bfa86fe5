package gitfs

import (
	"context"
	"errors"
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
	// Selection, unless it is empty, takes the place of ID.
	Selection Selection
	// Force gives up what has been written over the edits. That is recorded, so the undo can itself be undone.
	Force bool
	// DryRun reports what would happen and writes nothing.
	DryRun bool
}

// UndoResult is what an undo did.
type UndoResult struct {
	// Result's ID is the undo's own record. Undoing that applies the change again.
	Result
	// Undid is the record that was taken back, or that could not be.
	Undid int
	// Applications are all that it took edits back from, oldest first. Undid is the newest of them.
	Applications []int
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
	if err := plan.Err(); err != nil {
		return nothing, err
	}
	if err := ws.index.WaitUnlocked(ctx); err != nil {
		return nothing, err
	}
	ws.stager.Anticipate(staging)

	rec, err := recordUndo(ctx, ws, target.record, plan.Footprint, staging.Basis, move)
	if err != nil {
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

// recordUndo adds the record of an undo that is about to be written, so that it can be undone in its turn.
func recordUndo(
	ctx context.Context, ws *workspace, target *record.Record, footprint patch.Footprint, basis stage.Basis, move *record.Commit,
) (*record.Record, error) {
	rec := &record.Record{
		TempPrefix: footprint.TempPrefix,
		Folders:    recording.FoldersToRecord(footprint.Folders),
		Undoes:     target.ID,
		Commit:     move,
	}
	if err := ws.recorder.Describe(ctx, rec, basis); err != nil {
		return nil, err
	}
	return rec, ws.recorder.AddAhead(ctx, rec, basis, nil)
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
