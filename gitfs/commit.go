package gitfs

import (
	"context"
	"fmt"
	"slices"

	"git-codex-patch/gitfs/internal/commit"
	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/gitfs/quote"
	"git-codex-patch/patch"
	"git-codex-patch/patch/parallel"
)

// ReviewOptions control [Repository.Commit].
type ReviewOptions struct {
	// CommitOptions are those of git commit.
	CommitOptions
	// StageOptions widen what is committed.
	StageOptions
	// Selection narrows it.
	Selection Selection
	// RewriteOptions settle what has been rewritten since it was applied.
	RewriteOptions
	// Feedback tells of the progress.
	Feedback
	// DryRun writes nothing. The result's delta is then the commit against HEAD, in the form that git stores.
	DryRun bool
	// Force commits a stopped application too.
	Force bool
	// AssistedBy adds an Assisted-by trailer for each model that is recorded for the committed edits.
	AssistedBy bool
}

// Commit makes one commit of the applications that are not committed yet. For
// each of their files it takes all that has happened since the first of them,
// and leaves out the edits from before. The result is never nil.
func (r *Repository) Commit(ctx context.Context, opts ReviewOptions) (*Result, error) {
	r, err := r.reloadFor(ctx, "a commit")
	if err != nil {
		return noResult(), err
	}
	result, err := r.commitInTurn(ctx, opts)
	r.maintainAfter(ctx, result)
	return result, err
}

// commitInTurn finds the applications, and commits them if there are any.
func (r *Repository) commitInTurn(ctx context.Context, opts ReviewOptions) (*Result, error) {
	ws, err := r.openUnlessDry(ctx, opts.DryRun, opts.Feedback)
	if err != nil {
		return noResult(), err
	}
	defer ws.close()

	ws.progress("Reading the record")
	hooks := ws.hooks
	if opts.Force {
		hooks = hooks.WithoutGuard() // it would refuse the very half that is asked for
	}
	maker := ws.commitMaker(ctx, opts.CommitOptions, hooks)

	records, err := applicationsToCommit(ctx, ws, opts.Force)
	if err != nil {
		return noResult(), err
	}
	if len(records) == 0 {
		result := noResult()
		result.Notes = []string{"nothing to commit: no application is uncommitted"}
		return result, nil
	}
	return commitRecords(ctx, ws, maker, records, opts)
}

// commitRecords decides, stages and commits, in that order.
func commitRecords(ctx context.Context, ws *workspace, maker *commit.Maker, records []*record.Record, opts ReviewOptions) (*Result, error) {
	changedPaths := parallel.Start(func() (map[string]bool, error) { return ws.git.ChangedPaths(ctx) })
	defer func() { _, _ = changedPaths() }()

	staging, err := decideSince(ctx, ws, records, opts.StageOptions)
	if err != nil {
		return noResult(), err
	}
	planned, err := prepareCommit(ctx, ws, maker, staging)
	if err != nil {
		return noResult(), err
	}
	if opts.DryRun {
		delta, err := commitAsDelta(ctx, ws, planned)
		if err != nil {
			return noResult(), err
		}
		return reportCommit(delta, planned.staging, changedPaths), nil
	}

	staged, err := ws.stager.Run(ctx, stage.Job{Plan: keepWhollyStaged(ctx, planned.staging)})
	if err != nil {
		return noResult(), err
	}
	result := reportCommit(patch.NewDelta(staged.Basis.Changes.List), staged, changedPaths)
	return commitStaged(ctx, ws, maker, decided{staging: staged, draft: planned.draft}, result, records...)
}

// reportCommit is the result so far. It names the user's other changes, which changedPaths has looked for meanwhile.
func reportCommit(delta patch.Delta, plan *stage.Plan, changedPaths func() (map[string]bool, error)) *Result {
	result := resultOf(delta)
	result.Unstaged = unstagedBy(plan)
	changed, _ := changedPaths() // it is only for a note
	if others := changedBeyondCommit(changed, plan); len(others) > 0 {
		result.Notes = []string{"left out, as no application made these changes: " + quote.List(others)}
	}
	return result
}

// applicationsToCommit returns the uncommitted ones, oldest first. It refuses one that stopped halfway, unless forced.
func applicationsToCommit(ctx context.Context, ws *workspace, force bool) ([]*record.Record, error) {
	all, err := allRecords(ws.recorder.Journal)
	if err != nil {
		return nil, err
	}
	records, err := uncommitted(ctx, ws, all)
	if err != nil {
		return nil, err
	}
	for _, rec := range records {
		if untouched := notReached(ws, rec); len(untouched) > 0 && !force {
			message := fmt.Sprintf("application %d stopped before it reached %s", rec.ID, quote.List(untouched))
			return nil, failure.New(CodeStopped, "", message,
				"apply the corrected patch, take it back with 'git codex-patch undo', or commit the half with --force")
		}
	}
	slices.Reverse(records)
	return records, nil
}
