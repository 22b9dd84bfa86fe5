package gitfs

import (
	"context"
	"slices"
	"strings"

	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/gitfs/internal/commit"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/patch"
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
	// DryRun writes nothing. The result's delta is then in the form that git stores.
	DryRun bool
	// Force commits a stopped application too.
	Force bool
	// AssistedBy adds an Assisted-by trailer for each model that is recorded for the committed edits.
	AssistedBy bool
}

// Commit makes one commit of the selected uncommitted edits, and of no line that anyone else has
// typed. The worktree does not change, and what the user has staged stays staged. The result's delta
// is the commit against its parent. The result is never nil.
func (r *Repository) Commit(ctx context.Context, opts ReviewOptions) (*Result, error) {
	r, err := r.reloadFor(ctx, "a commit")
	if err != nil {
		return noResult(), err
	}
	result, err := r.commitInTurn(ctx, opts)
	r.maintainAfter(ctx, result)
	return result, err
}

// commitInTurn surveys, decides, stages and commits, in that order.
func (r *Repository) commitInTurn(ctx context.Context, opts ReviewOptions) (*Result, error) {
	ws, err := r.openUnlessDry(ctx, opts.DryRun, opts.Feedback)
	if err != nil {
		return noResult(), err
	}
	defer ws.close()
	ws.startScan(ctx)

	ws.progress("Reading the record")
	t, err := newTaking(ctx, ws, opts.Selection, opts.RewriteOptions, opts.StageOptions)
	if err != nil {
		return noResult(), err
	}
	if !opts.DryRun {
		t.survey.Remember()
	}
	if err := t.askAboutUnsure(opts.Selection, "commit", claims.Head); err != nil {
		return noResult(), err
	}
	outcomes := t.into(claims.Head)
	if err := t.obstacles(outcomes, "commit", opts.Force); err != nil {
		return noResult(), err
	}
	plan, err := t.planCommit(ctx, outcomes)
	if err != nil {
		return noResult(), err
	}

	result, err := t.commit(ctx, plan, outcomes, opts)
	if err == nil {
		changed, _ := ws.changedPaths(ctx) // it is only for a note
		result.Notes = slices.Concat(result.Notes, t.leftOutNotes(outcomes, changed), t.waitingNotes())
	}
	return result, err
}

func (t *taking) commit(ctx context.Context, plan *stage.Plan, outcomes []claims.Outcome, opts ReviewOptions) (*Result, error) {
	ws := t.ws
	if !slices.ContainsFunc(outcomes, claims.Outcome.Changes) && !opts.Amend {
		return t.commitNothing(ctx, plan, opts)
	}
	taken := committedBy(plan, outcomes)
	records := recordsOf(t.survey, taken)
	maker := t.commitMaker(ctx, opts, records)
	maker.Partly = t.leavesPartOut(records, taken)
	planned, err := prepareCommitOn(ctx, ws, maker, plan, t.survey.Head)
	if err != nil {
		return noResult(), err
	}
	if opts.DryRun {
		delta, err := asGitStoresIt(ctx, ws, plan, t.survey.InHead)
		return resultOf(delta), err
	}

	staged, err := ws.stager.Run(ctx, stage.Job{Plan: plan})
	if err != nil {
		return noResult(), err
	}
	result := resultOf(patch.NewDelta(staged.Decided(staged.Commit)))
	result.Notes = t.unstagedNotes()
	result, err = commitStaged(ctx, ws, maker, decided{staging: staged, draft: planned.draft}, result, records...)
	if err == nil && len(result.Commits) > 0 {
		t.survey.RememberCommit(result.Commits[len(result.Commits)-1], slices.Concat(taken, cancelledIn(outcomes)))
	}
	return result, err
}

// committedBy lists the edits that make a difference to plan's commit. Of a move to an ignored path, that has only the removal.
func committedBy(plan *stage.Plan, outcomes []claims.Outcome) (committed []*claims.Edit) {
	for _, o := range outcomes {
		isLeftOut := plan.Commit[o.Path].LeftOut() != ""
		committed = append(committed, those(o.Edits, func(e *claims.Edit) bool { return !e.Moot && (!isLeftOut || e.Op == patch.Move) })...)
	}
	return committed
}

// cancelledIn lists the edits that have gone into a commit without a trace, since one removed what another added.
func cancelledIn(outcomes []claims.Outcome) []*claims.Edit {
	return those(takenBy(outcomes), (*claims.Edit).CancelsOut)
}

// commitNothing still unstages what only the index holds.
func (t *taking) commitNothing(ctx context.Context, plan *stage.Plan, opts ReviewOptions) (*Result, error) {
	result := noResult()
	switch {
	case len(t.leftOut) > 0:
		result.Notes = []string{"no commit was made, since only ignored files have uncommitted edits"}
	case opts.Selection.isEmpty():
		result.Notes = []string{"nothing to commit: no application has an edit that HEAD lacks"}
	default:
		result.Notes = []string{"nothing to commit in the selection: none of its edits is uncommitted"}
	}
	if opts.DryRun {
		return result, nil
	}
	if _, err := t.ws.stager.Run(ctx, stage.Job{Plan: plan}); err != nil {
		return noResult(), err
	}
	result.Notes = append(result.Notes, t.unstagedNotes()...)
	return result, nil
}

func (t *taking) commitMaker(ctx context.Context, opts ReviewOptions, records []*record.Record) *commit.Maker {
	hooks := t.ws.hooks
	if opts.Force {
		hooks = hooks.WithoutGuard() // it would refuse the very half that is asked for
	}
	if opts.AssistedBy {
		opts.Trailers = slices.Concat(opts.Trailers, assistedBy(records))
	}
	return t.ws.commitMaker(ctx, opts.CommitOptions, hooks)
}

// leavesPartOut reports whether records have edits besides taken.
func (t *taking) leavesPartOut(records []*record.Record, taken []*claims.Edit) bool {
	all := 0
	for _, rec := range records {
		all += len(t.survey.EditsOf(rec.ID)) + len(rec.UndoneEdits)
	}
	return len(taken) < all
}

// assistedBy returns a trailer for each model of records. A name is kept to one line, so that it stays one trailer.
func assistedBy(records []*record.Record) (trailers []string) {
	for _, rec := range records {
		model := strings.Join(strings.Fields(rec.Model), " ")
		if trailer := "Assisted-by: " + model; model != "" && !slices.Contains(trailers, trailer) {
			trailers = append(trailers, trailer)
		}
	}
	return trailers
}
