package gitfs

import (
	"context"
	"slices"

	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/patch"
)

// StageEditsOptions control [Repository.Stage].
type StageEditsOptions struct {
	// Selection, RewriteOptions and StageOptions are as for a commit.
	Selection Selection
	RewriteOptions
	StageOptions
	// Feedback tells of the progress.
	Feedback
	// Force stages a stopped application too.
	Force bool
}

// Stage puts the selected uncommitted edits into the index, and nothing else. The result's
// delta is what it has changed there. The result is never nil.
func (r *Repository) Stage(ctx context.Context, opts StageEditsOptions) (*Result, error) {
	r, err := r.reloadFor(ctx, "staging")
	if err != nil {
		return noResult(), err
	}
	ws, err := r.openToWrite(ctx, opts.Feedback)
	if err != nil {
		return noResult(), err
	}
	defer ws.close()

	ws.progress("Reading the record")
	t, err := newTaking(ctx, ws, opts.Selection, opts.RewriteOptions, opts.StageOptions)
	if err != nil {
		return noResult(), err
	}
	t.survey.Remember()
	if err := t.askAboutUnsure(opts.Selection, "stage", claims.Index); err != nil {
		return noResult(), err
	}
	outcomes := t.into(claims.Index)
	if err := t.obstacles(outcomes, "stage", opts.Force); err != nil {
		return noResult(), err
	}
	plan, err := t.planIndex(ctx, outcomes)
	if err != nil {
		return noResult(), err
	}
	if refusals := barriersIn(plan); len(refusals) > 0 {
		return noResult(), refusals
	}

	ws.progress("Staging")
	staged, err := ws.stager.Run(ctx, stage.Job{Plan: plan})
	if err != nil {
		return noResult(), err
	}
	result := resultOf(patch.NewDelta(staged.Decided(staged.Index)))
	result.Notes = slices.Concat(t.unstagedNotes(), t.leftOutNotes(outcomes, nil))
	if len(result.Changes) == 0 {
		result.Notes = slices.Insert(result.Notes, 0, "nothing to stage: the index holds every selected edit that it can")
	}
	return result, nil
}

// planIndex returns the plan that puts outcomes into the index.
func (t *taking) planIndex(ctx context.Context, outcomes []claims.Outcome) (*stage.Plan, error) {
	forIndex, err := t.survey.Change(ctx, claims.Index, outcomes)
	if err != nil {
		return nil, failure.Wrap(patch.CodeIO, "read the files", err)
	}
	return t.plan(ctx, forIndex, forIndex)
}

// barriersIn refuses each path of plan that can never be staged, such as one with a conflict.
func barriersIn(plan *stage.Plan) (refusals patch.Errors) {
	for _, change := range plan.Basis.Changes.List {
		if reason := plan.Index[change.Path].LeftOut(); reason != "" && reason != stage.Ignored {
			refusals = append(refusals, failure.New(CodeUncommittable, change.Path, "cannot stage only the patch: "+reason.Explain(), ""))
		}
	}
	return refusals
}
