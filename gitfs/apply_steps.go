package gitfs

import (
	"context"
	"errors"

	"git-codex-patch/gitfs/internal/commit"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/recording"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/patch"
	"git-codex-patch/patch/parallel"
)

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
	stopped, err := findStopped(ctx, ws, recording.Patch{Dir: opts.Dir, Hunks: p.Hunks})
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
		// A held index.lock is better met now, while nothing has changed.
		if err := a.ws.index.WaitUnlocked(ctx); err != nil {
			return carriedOut{result: notApplied(a.patch)}, err
		}
		a.ws.stager.Anticipate(planned.staging)
	}
	// Compressing the blobs is the other half of the work, and needs nothing from the disk.
	storedAhead := parallel.Start(func() (*stage.Plan, error) { return a.ws.stager.StoreAhead(ctx, planned.staging), nil })
	defer func() { _, _ = storedAhead() }()

	a.ws.progress("Writing")
	described := recording.Application{
		Patch: recording.Patch{Dir: a.opts.Dir, Hunks: a.patch.Hunks}, Plan: a.plan, Resumes: a.stopped,
		Origin: recording.Origin(a.opts.Origin),
	}
	rec, err := a.ws.recorder.Begin(ctx, described, planned.staging.Basis, planned.staging.Index)
	if err != nil {
		return carriedOut{result: notApplied(a.patch)}, err
	}
	written, writeErr := a.plan.Write(ctx)
	planned.staging, _ = storedAhead()
	staged, stageErr := a.stageOrRollBack(ctx, planned, written, rec)
	kept, recordErr := a.ws.recorder.Finish(rec, described, staged.delta)

	result := a.report(*staged.delta)
	result.Unstaged = staged.unstaged
	if kept {
		result.ID = rec.ID
	}
	return carriedOut{result: result, record: rec, final: staged.final}, errors.Join(writeErr, stageErr, recordErr)
}

// afterStaging is how the files and the index stand once staging has been tried.
type afterStaging struct {
	delta    *patch.Delta
	unstaged map[string]Reason
	final    decided // what is in the index; empty if nothing was staged
}

// stageOrRollBack takes an atomic patch back if it cannot be staged. Any other stays written.
func (a *application) stageOrRollBack(ctx context.Context, planned decided, written *patch.Delta, rec *record.Record) (afterStaging, error) {
	nothingStays := !written.Receipt.AsPlanned && (a.opts.Atomic || len(written.Transitions) == 0)
	if a.opts.NoStage || nothingStays {
		return afterStaging{delta: written, unstaged: allUnstaged(*written, NoStage)}, nil
	}
	final, err := a.stage(ctx, planned, written, rec)
	if err == nil {
		return afterStaging{delta: written, unstaged: unstagedBy(final.staging), final: final}, nil
	}
	if !a.opts.Atomic {
		return afterStaging{delta: written, unstaged: allUnstaged(*written, StageFailed)}, err
	}
	left, rollbackErr := written.Receipt.Rollback()
	return afterStaging{delta: left, unstaged: allUnstaged(*left, StageFailed)}, errors.Join(err, rollbackErr)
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
