package gitfs

import (
	"context"
	"errors"

	"git-codex-patch/gitfs/internal/turn"
	"git-codex-patch/patch"
)

// ApplyOptions control [Repository.Apply]. The zero value writes the files and stages the patch's own changes.
type ApplyOptions struct {
	// Options control placing and writing. In a repository, Apply sets Recoverable and Host itself.
	patch.Options
	// StageOptions widen what is staged.
	StageOptions
	// Feedback tells of the progress.
	Feedback
	// Origin is recorded with the application.
	Origin
	// NoStage leaves the index alone.
	NoStage bool
	// Check reports what would happen and writes nothing.
	Check bool
	// Commit, if set, also commits the patch. It implies Atomic.
	Commit *CommitOptions
}

// Apply writes p to the worktree, stages it and records it. When a later hunk fails, the
// result holds the earlier ones, which stay applied unless opts.Atomic is set. Applying
// the corrected patch, whole, then resumes from there. The result is never nil.
//
// Outside a repository it only writes the files.
func (r *Repository) Apply(ctx context.Context, p *patch.Patch, opts ApplyOptions) (*Result, error) {
	if opts.Commit != nil && opts.NoStage {
		return notApplied(p), errors.New("a commit needs staging")
	}
	r, err := r.Reload(ctx)
	if err != nil {
		return notApplied(p), err
	}
	opts.Options = r.inWorktree(opts.Options)
	opts.Atomic = opts.Atomic || opts.Commit != nil
	if !r.IsGit() {
		return r.applyWithoutGit(ctx, p, opts)
	}

	result, err := r.applyInTurn(ctx, p, opts)
	if errors.Is(err, turn.ErrReadOnly) && opts.NoStage {
		return r.applyBesideReadOnlyGit(ctx, p, opts)
	}
	r.maintainAfter(ctx, result)
	return result, err
}

// applyInTurn plans, decides, records, writes, stages and commits, in that order.
func (r *Repository) applyInTurn(ctx context.Context, p *patch.Patch, opts ApplyOptions) (*Result, error) {
	ws, err := r.openUnlessDry(ctx, opts.Check, opts.Feedback)
	if err != nil {
		return notApplied(p), err
	}
	defer ws.close()

	ws.progress("Planning")
	a, err := planApplication(ctx, ws, p, opts)
	if err != nil {
		return notApplied(p), err
	}
	// A patch that takes back all that a stopped run did changes nothing in the end, and yet has files to write.
	finishesStoppedRun := a.stopped.Found() && len(a.plan.Errors) == 0
	if len(a.plan.Transitions) == 0 && !finishesStoppedRun {
		return a.report(a.plan.Delta), a.plan.Err()
	}

	planned, err := a.decide(ctx, a.plan.Transitions)
	if err != nil && len(a.plan.Errors) > 0 {
		err = errors.Join(err, a.plan.Err())
	}
	if err != nil {
		return notApplied(p), err
	}
	if opts.Check {
		result := a.report(a.plan.Delta)
		if !opts.NoStage {
			result.Unstaged = unstagedBy(planned.staging)
		}
		return result, a.plan.Err()
	}

	done, err := a.carryOut(ctx, planned)
	if err != nil || a.maker == nil {
		return done.result, err
	}
	return commitStaged(ctx, ws, a.maker, done.final, done.result, done.record)
}

// reportPlan is the result of a plan that has made delta, none of it staged.
func reportPlan(plan *patch.Plan, delta patch.Delta) *Result {
	result := resultOf(delta)
	result.Unstaged = allUnstaged(delta, NoStage)
	for _, note := range plan.Notes {
		result.Notes = append(result.Notes, note.String())
	}
	return result
}

// notApplied is the result when none of p's hunks has been applied.
func notApplied(p *patch.Patch) *Result {
	result := noResult()
	for i := range p.Hunks {
		result.Pending = append(result.Pending, i+1)
	}
	return result
}
