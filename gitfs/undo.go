package gitfs

import (
	"context"
	"errors"
	"path"
	"slices"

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

// Undo takes back the selected edits that are in the worktree or the index: their lines, files, modes and
// index entries, and their commit if this tool made it and it is still the unpublished tip of the branch. All
// else stays. If something has been written over one of them, nothing changes. The result is never nil.
func (r *Repository) Undo(ctx context.Context, opts UndoOptions) (*UndoResult, error) {
	nothing := &UndoResult{Result: *noResult()}
	r, err := r.reloadFor(ctx, "undo")
	if err != nil {
		return nothing, err
	}
	ws, err := r.openUnlessDry(ctx, opts.DryRun, opts.Feedback)
	if err != nil {
		return nothing, err
	}
	defer ws.close()

	ws.progress("Undoing")
	if !opts.DryRun {
		odb.ClearTemporaryObjects(ws.location)
	}
	target, err := findUndoTarget(ctx, ws, opts)
	if err != nil {
		return nothing, err
	}
	nothing.Undid = target.newest().ID
	if err := target.askAboutUnsure(opts.Selection); err != nil {
		return nothing, err
	}
	u, err := planUndo(ctx, ws, target, r.inWorktree(patch.Options{Atomic: true}), opts.Force)
	if err != nil {
		return nothing, err
	}
	if opts.DryRun {
		return u.report(u.files.Delta).withMove(u.branch), nil
	}
	return u.carryOut(ctx)
}

// undoing is an undo of which everything has been decided.
type undoing struct {
	ws      *workspace
	target  undoTarget
	parts   []record.Part
	files   *patch.Plan
	staging *stage.Plan
	branch  branchMove
	notes   []string
}

func planUndo(ctx context.Context, ws *workspace, target undoTarget, opts patch.Options, force bool) (*undoing, error) {
	branch, err := planBranchMove(ctx, ws, target)
	if err != nil {
		return nil, err
	}
	back, err := planWayBack(ctx, ws, target, branch, force)
	if err != nil {
		return nil, err
	}
	staging := back.staging
	changes := staging.Basis.Changes
	files := patch.Restore(ws.worktree, patch.NewDelta(changes.List).Transitions, foldersToKeep(target.records, opts.Dir), opts)
	if err := files.Err(); err != nil {
		return nil, err
	}

	u := &undoing{ws: ws, target: target, parts: target.parts(), files: files, staging: staging, branch: branch, notes: back.notes}
	changesIndex := len(staging.Index.Updates(changes, staging.Basis.Seen.Entries)) > 0
	// Two applications of which the second took back the first are both there, and undoing them changes nothing.
	cancelOut := len(u.parts) > 1
	changesAnything := len(files.Transitions) > 0 || changesIndex || branch.move != nil
	hasEffect := changesAnything || cancelOut || target.hadLeftovers
	if len(u.parts) == 0 || !hasEffect {
		return nil, target.whyNothingIsThere()
	}
	return u, nil
}

// carryOut records, restores the files and the index, and moves the branch, in that order.
func (u *undoing) carryOut(ctx context.Context) (*UndoResult, error) {
	ws := u.ws
	if err := ws.index.WaitUnlocked(ctx); err != nil {
		return u.report(patch.NewDelta(nil)), err
	}
	ws.stager.Anticipate(u.staging)
	rec, err := u.record(ctx)
	if err != nil {
		return u.report(patch.NewDelta(nil)), err
	}

	restored, err := restore(ctx, ws, u.files, u.staging, rec)
	result := u.report(*restored)
	if err != nil {
		if restored.Exact && len(restored.Changes) == 0 {
			rec.Discard()
		}
		return result, err
	}
	result.ID = rec.ID

	notes, err := moveBranch(ctx, ws, u.target, u.branch)
	if err != nil {
		return result, err
	}
	result = result.withMove(u.branch)
	result.Notes = append(result.Notes, notes...)
	markErr := u.target.markUndone(ws.recorder.Journal, u.parts, rec.Head)
	return result, failure.Wrap(CodeRecord, "finish the undo record", errors.Join(markErr, rec.Close()))
}

// report is the result if delta is what has happened in the worktree.
func (u *undoing) report(delta patch.Delta) *UndoResult {
	result := &UndoResult{Result: *resultOf(delta), Undid: u.parts[len(u.parts)-1].ID}
	result.Unstaged = unstagedBy(u.staging)
	for _, part := range u.parts {
		result.Applications = append(result.Applications, part.ID)
	}

	changes := u.staging.Basis.Changes
	onDisk := stage.NewChanges(u.files.Transitions)
	var onlyStaged []string
	for _, update := range u.staging.Index.Updates(changes, u.staging.Basis.Seen.Entries) {
		if onDisk.At(update.Path) == nil {
			onlyStaged = append(onlyStaged, update.Path)
		}
	}
	result.Notes = slices.Concat(u.notes, noteAbout("changed only in the index", onlyStaged))
	if u.target.hadLeftovers {
		result.Notes = append(result.Notes, "removed the temporary files of a run that was killed")
	}
	return result
}

func (r UndoResult) withMove(branch branchMove) *UndoResult {
	r.Commits = branch.broughtBack
	r.TakenBack = branch.takenBack
	r.Notes = slices.Concat(r.Notes, branch.notes)
	return &r
}

// record adds the record of the undo before it is written, so that it can be undone in its turn.
func (u *undoing) record(ctx context.Context) (*record.Record, error) {
	footprint := u.files.Footprint
	newest := u.parts[len(u.parts)-1]
	rec := &record.Record{
		TempPrefix: footprint.TempPrefix,
		Folders:    recording.FoldersToRecord(footprint.Folders),
		Undoes:     newest.ID,
		Commit:     u.branch.move,
	}
	if len(u.parts) > 1 || len(newest.Edits) > 0 {
		rec.Parts = u.parts
	}
	if err := u.ws.recorder.Describe(ctx, rec, u.staging.Basis); err != nil {
		return nil, err
	}
	return rec, u.ws.recorder.AddAhead(ctx, rec, u.staging.Basis, nil)
}

// foldersToKeep returns those that were there before records, which are oldest first, and the one that the user is in.
func foldersToKeep(records []*record.Record, currentDir string) map[string]fsfile.Folder {
	keep := recording.FoldersBefore(records)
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
