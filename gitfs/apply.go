package gitfs

import (
	"context"
	"errors"

	"git-codex-patch/gitfs/internal/commit"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/recording"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/gitfs/internal/turn"
	"git-codex-patch/patch"
	"git-codex-patch/patch/parallel"
)

// ApplyOptions control [Repository.Apply]. The zero value writes the files and stages the patch's own changes.
type ApplyOptions struct {
	// Options control placing and writing. In a repository, Apply sets Recoverable and Host itself.
	patch.Options
	// StageOptions widen what is staged.
	StageOptions
	// Feedback tells of the progress.
	Feedback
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

	ws, err := r.openUnlessDry(ctx, opts.Check, opts.Feedback)
	if errors.Is(err, turn.ErrReadOnly) && opts.NoStage {
		return r.applyBesideReadOnlyGit(ctx, p, opts)
	}
	if err != nil {
		return notApplied(p), err
	}
	result, err := apply(ctx, ws, p, opts)
	ws.close()
	r.maintainAfter(ctx, result)
	return result, err
}

// apply plans, decides, records, writes, stages and commits, in that order.
func apply(ctx context.Context, ws *workspace, p *patch.Patch, opts ApplyOptions) (*Result, error) {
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
	if err != nil {
		return notApplied(p), errors.Join(err, a.plan.Err())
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

// application is one patch, planned against a repository.
type application struct {
	ws      *workspace
	patch   *patch.Patch
	opts    ApplyOptions
	stopped recording.Stopped // the application that this one resumes, if any
	plan    *patch.Plan
	maker   *commit.Maker // nil unless there is to be a commit
}

func planApplication(ctx context.Context, ws *workspace, p *patch.Patch, opts ApplyOptions) (*application, error) {
	var maker *commit.Maker
	if opts.Commit != nil {
		maker = ws.commitMaker(ctx, *opts.Commit, ws.hooks)
	}
	unfinished := ws.recorder.Unfinished()
	if unfinished != nil && ws.turn != nil {
		ws.recorder.ClearLeftovers(unfinished)
	}
	stopped, err := ws.recorder.Resumable(unfinished, recording.Patch{Dir: opts.Dir, Hunks: p.Hunks})
	if err != nil {
		return nil, err
	}
	plan := patch.NewPlan(ws.worktree, p, withGitsKnowledge(ctx, ws, opts.Options, stopped))
	return &application{ws: ws, patch: p, opts: opts, stopped: stopped, plan: plan, maker: maker}, nil
}

// decide works out what transitions mean for the index and for the commit. It writes nothing.
func (a *application) decide(ctx context.Context, transitions []patch.Transition) (decided, error) {
	basis, err := look(ctx, a.ws, a.stopped.Complete(transitions), a.opts.StageOptions, a.stopped)
	if err != nil {
		return decided{}, err
	}
	if a.opts.NoStage {
		return decided{staging: &stage.Plan{Basis: basis}}, nil
	}
	staging, err := a.ws.stager.Decide(ctx, basis)
	if err != nil || a.maker == nil {
		return decided{staging: staging}, err
	}
	return prepareCommit(ctx, a.ws, a.maker, staging)
}

// carriedOut is how far an application has got, short of its commit.
type carriedOut struct {
	result *Result
	record *record.Record
	final  decided // what was staged
}

// carryOut records, writes the files and stages them, in that order, so that whatever a crash leaves has been recorded.
func (a *application) carryOut(ctx context.Context, planned decided) (carriedOut, error) {
	if !a.opts.NoStage {
		if err := a.ws.stager.Expect(ctx, planned.staging); err != nil {
			return carriedOut{result: notApplied(a.patch)}, err
		}
	}
	// Compressing the blobs is the other half of the work, and needs nothing from the disk.
	storedAhead := parallel.Start(func() (*stage.Plan, error) { return a.ws.stager.StoreAhead(ctx, planned.staging), nil })
	defer func() { _, _ = storedAhead() }()

	a.ws.progress("Writing")
	described := recording.Application{Patch: recording.Patch{Dir: a.opts.Dir, Hunks: a.patch.Hunks}, Plan: a.plan, Resumes: a.stopped}
	rec, err := a.ws.recorder.Begin(ctx, described, planned.staging.Basis, planned.staging.Index)
	if err != nil {
		return carriedOut{result: notApplied(a.patch)}, err
	}
	written, writeErr := a.plan.Write(ctx)
	stored, _ := storedAhead()

	done := carriedOut{result: a.report(*written), record: rec}
	var stageErr, rollbackErr error
	leavesChanges := writeErr == nil || !a.opts.Atomic && len(written.Transitions) > 0
	if leavesChanges && !a.opts.NoStage {
		done.final, stageErr = a.stage(ctx, decided{staging: stored, draft: planned.draft}, written, rec)
	}
	if stageErr != nil && a.opts.Atomic {
		written, rollbackErr = written.Receipt.Rollback()
		done.result = a.report(*written)
	}
	if stageErr != nil {
		done.result.Unstaged = allUnstaged(*written, StageFailed)
	} else if done.final.staging != nil {
		done.result.Unstaged = unstagedBy(done.final.staging)
	}

	kept, recordErr := a.ws.recorder.Finish(rec, described, written)
	if kept {
		done.result.ID = rec.ID
	}
	return done, errors.Join(writeErr, stageErr, rollbackErr, recordErr)
}

// stage stages what was written, and returns the decisions that are in the index now. They
// are made anew if the writing did not go as planned, or if a git add has got in between.
func (a *application) stage(ctx context.Context, planned decided, written *patch.Delta, rec *record.Record) (decided, error) {
	a.ws.progress("Staging")
	draft := planned.draft
	job := stage.Job{
		Note: a.ws.recorder.NoteStaging(ctx, rec),
		DecideAgain: func() (*stage.Plan, error) {
			again, err := a.decide(ctx, written.Transitions)
			if err != nil {
				return nil, err
			}
			rec.SetFiles(again.staging.Basis.Changes.List)
			draft = again.draft
			return again.staging, nil
		},
	}
	if written.Receipt.AsPlanned {
		job.Plan = planned.staging.AsWritten(written.Transitions)
	}
	final, err := a.ws.stager.Run(ctx, job)
	return decided{staging: final, draft: draft}, err
}

// report is the result if delta is all that has happened.
func (a *application) report(delta patch.Delta) *Result {
	result := reportPlan(a.plan, delta)
	if a.stopped.Found() && len(delta.Changes) > 0 {
		result.Notes = append(result.Notes, "resumed the application that stopped")
	}
	return result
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
