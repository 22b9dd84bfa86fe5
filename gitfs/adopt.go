package gitfs

import (
	"context"
	"errors"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/recording"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/patch"
)

// Adopt stages and records what [Repository.Expect] noted under key, as far as it has happened,
// so that it can be undone and committed like any application. Whatever else was done
// to those files meanwhile stays unstaged. The result is never nil.
func (r *Repository) Adopt(ctx context.Context, key string) (*Result, error) {
	return r.AdoptFrom(ctx, key, Origin{})
}

// AdoptFrom is [Repository.Adopt], and records origin with the application.
func (r *Repository) AdoptFrom(ctx context.Context, key string, origin Origin) (*Result, error) {
	r, err := r.Reload(ctx)
	if err != nil {
		return noResult(), err
	}
	if !r.IsGit() {
		return noResult(), r.unusable
	}
	ws, err := r.openToWrite(ctx, Feedback{})
	if err != nil {
		return noResult(), err
	}
	defer ws.close()

	expected, err := ws.recorder.Journal.Expected(key)
	if expected == nil {
		return noResult(), failure.Wrap(CodeRecord, "read the noted patch", err)
	}
	result, err := stageWhatHappened(ctx, ws, expected, origin)
	if result.ID == NoRecord {
		expected.Discard()
	}
	return result, err
}

// stageWhatHappened finds how much of rec has come true, makes rec the record of that, and stages it.
func stageWhatHappened(ctx context.Context, ws *workspace, rec *record.Record, origin Origin) (*Result, error) {
	delta, err := fulfilled(ctx, ws, rec)
	if err != nil || len(delta.Transitions) == 0 {
		return noResult(), err
	}
	result := resultOf(delta)
	result.Unstaged = allUnstaged(delta, StageFailed)

	basis, err := ws.stager.Look(ctx, delta.Transitions, stage.Options{})
	if err != nil {
		return result, err
	}
	if err := ws.recorder.NoteOrigin(rec, recording.Origin(origin)); err != nil {
		return result, err
	}
	if err := ws.recorder.Describe(ctx, rec, basis); err != nil {
		return result, err
	}
	if err := addAsFound(ws, rec, basis.Changes.List); err != nil {
		return result, err
	}
	result.ID = rec.ID

	staged, err := stageRecorded(ctx, ws, rec, basis)
	if err != nil {
		return result, errors.Join(err, rec.Close())
	}
	result.Unstaged = unstagedBy(staged)
	return result, rec.Close()
}

func stageRecorded(ctx context.Context, ws *workspace, rec *record.Record, basis stage.Basis) (*stage.Plan, error) {
	plan, err := ws.stager.Decide(ctx, basis)
	if err != nil {
		return nil, err
	}
	return ws.stager.Run(ctx, stage.Job{Plan: plan, Note: ws.recorder.NoteStaging(ctx, rec)})
}

// fulfilled returns the expected transitions that the worktree now holds.
func fulfilled(ctx context.Context, ws *workspace, rec *record.Record) (patch.Delta, error) {
	noted, err := loadNoted(ws, rec)
	if err != nil {
		return patch.Delta{}, err
	}
	return noted.delta(func(t patch.Transition, base, now *patch.File) (bool, error) {
		if now.Equal(t.After) {
			return true, nil
		}
		// The change is there, among other edits, if making it again changes nothing.
		again, err := ws.merger.Carry(ctx, base, t.After, now)
		return again != nil && again.Equal(now), err
	})
}
