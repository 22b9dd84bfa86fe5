package gitfs

import (
	"context"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/recording"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/patch"
)

// Expect notes what Codex's own apply_patch is about to do with p, so that [Repository.Adopt] can
// stage it afterwards. key is any text that identifies the call. It changes no
// file, and does nothing outside a repository.
func (r *Repository) Expect(ctx context.Context, key string, p *patch.Patch) error {
	r, err := r.Reload(ctx)
	if err != nil {
		return err
	}
	if !r.IsGit() {
		return r.unusable
	}
	ws, err := r.openToWrite(ctx, Feedback{})
	if err != nil {
		return err
	}
	defer ws.close()

	plan := patch.NewPlan(r.worktree, p, r.inWorktree(patch.Options{Compat: true, Host: gitsSpelling(ctx, ws)}))
	if len(plan.Transitions) == 0 {
		return plan.Err()
	}
	return expectPlan(ctx, ws, key, plan, &record.Record{})
}

// expectPlan completes rec with plan, HEAD and the index, and saves it under key.
func expectPlan(ctx context.Context, ws *workspace, key string, plan *patch.Plan, rec *record.Record) error {
	basis, err := ws.stager.Look(ctx, plan.Transitions, stage.Options{})
	if err != nil {
		return err
	}
	rec.Folders = recording.FoldersToRecord(plan.Footprint.Folders)
	if err := ws.recorder.Describe(ctx, rec, basis); err != nil {
		return err
	}
	if err := ws.recorder.Journal.Expect(key, rec); err != nil {
		return failure.Wrap(CodeRecord, "note the patch", err)
	}
	return ws.recorder.FlushIfOnlyCopy(ctx, rec, basis, nil)
}
