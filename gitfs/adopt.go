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
	if err := recordAsFound(ctx, ws, rec, basis); err != nil {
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

// recordAsFound adds rec to the journal, with the files of basis.
func recordAsFound(ctx context.Context, ws *workspace, rec *record.Record, basis stage.Basis) error {
	if err := ws.recorder.Describe(ctx, rec, basis); err != nil {
		return err
	}
	// Codex drops the permissions of a file that it moves. Undo must not take that for the user's chmod.
	for _, file := range rec.Files {
		if found := basis.Changes.At(string(file.Path)).After; found != nil && found.Stat != nil {
			file.After.Permissions = record.PermissionsOf(found.Stat.Mode())
		}
	}
	return ws.recorder.Add(rec)
}

// fulfilled returns the expected transitions that the worktree now holds.
func fulfilled(ctx context.Context, ws *workspace, rec *record.Record) (patch.Delta, error) {
	expected, present, err := ws.recorder.Load(rec, "read the noted patch")
	if err != nil {
		return patch.Delta{}, err
	}
	changes := stage.NewChanges(expected)
	happened := make([]patch.Transition, len(expected))
	missed := map[string]bool{}
	for i, t := range expected {
		happened[i], err = asFound(ctx, ws, changes, t, present[i])
		if err != nil {
			return patch.Delta{}, err
		}
		missed[t.Path] = happened[i].After == t.Before
	}

	// If a move's source is still there, its destination is only an added file.
	for i, t := range happened {
		if missed[t.From] {
			happened[i].From = ""
		}
	}
	return patch.NewDelta(happened), nil
}

// asFound returns t if now, the file at its path, holds its change, and otherwise a transition that changes nothing.
func asFound(ctx context.Context, ws *workspace, changes stage.Changes, t patch.Transition, now *patch.File) (patch.Transition, error) {
	if now.Equal(t.After) {
		if now != nil {
			t.After = t.After.WithStat(now.Stat)
		}
		return t, nil
	}

	// The change is there, among other edits, if making it again changes nothing.
	base := t.Before
	if source := changes.At(t.From); source != nil {
		base = source.Before
	}
	again, err := ws.merger.Carry(ctx, base, t.After, now)
	if again == nil || !again.Equal(now) {
		t.After = t.Before
		t.From = ""
	}
	return t, err
}
