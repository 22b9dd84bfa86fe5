package gitfs

import (
	"context"

	"git-codex-patch/gitfs/internal/recording"
	"git-codex-patch/gitfs/internal/rules"
	"git-codex-patch/gitfs/internal/turn"
	"git-codex-patch/patch"
)

// applyWithoutGit is Apply in a plain folder, or in a worktree whose repository git will not open.
func (r *Repository) applyWithoutGit(ctx context.Context, p *patch.Patch, opts ApplyOptions) (*Result, error) {
	if opts.Commit != nil {
		return notApplied(p), r.RequireGit("a commit")
	}
	if r.unusable == nil {
		return r.writeFilesAlone(ctx, p, opts)
	}
	if !opts.NoStage {
		return notApplied(p), r.RequireGit("staging")
	}
	opts.Host.Veto = rules.RefuseAnyPlaceholder
	result, err := r.writeFilesAlone(ctx, p, opts)
	return withNoUndoNote(result, opts, "git cannot open the repository"), err
}

// applyBesideReadOnlyGit is Apply where the git directory can only be read, as in Codex's sandbox.
func (r *Repository) applyBesideReadOnlyGit(ctx context.Context, p *patch.Patch, opts ApplyOptions) (*Result, error) {
	ws := r.openToRead()
	defer ws.close()
	opts.Options = withGitsKnowledge(ctx, ws, opts.Options, recording.Stopped{})
	result, err := r.writeFilesAlone(ctx, p, opts)
	return withNoUndoNote(result, opts, turn.ErrReadOnly.Error()), err
}

// writeFilesAlone neither records nor stages.
func (r *Repository) writeFilesAlone(ctx context.Context, p *patch.Patch, opts ApplyOptions) (*Result, error) {
	// There is nowhere to keep a lock file, so the folder itself is locked.
	held, _ := turn.LockFolder(ctx, r.Root()) // without the lock, a file that changes meanwhile is still noticed
	defer held.Release()

	plan := patch.NewPlan(r.worktree, p, opts.Options)
	if opts.Check {
		return reportPlan(plan, plan.Delta), plan.Err()
	}
	written, err := plan.Write(ctx)
	return reportPlan(plan, *written), err
}

func withNoUndoNote(result *Result, opts ApplyOptions, why string) *Result {
	if !opts.Check && len(result.Changes) > 0 {
		result.Notes = append(result.Notes, "there is no undo for this patch, since "+why)
	}
	return result
}
