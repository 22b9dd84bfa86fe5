package gitfs

import (
	"context"
	"errors"
	"slices"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/patch"
)

// Expect notes, under key, what Codex is about to do with p. It changes no file.
func (r *Repository) Expect(ctx context.Context, key string, p *patch.Patch) error {
	r, err := r.Reload(ctx)
	if err != nil {
		return err
	}
	if !r.IsGit() {
		return r.unusable
	}
	s := r.beginReading(ctx)
	defer s.end()
	if err := s.waitForTurn(); err != nil {
		return err
	}
	plan := patch.NewPlan(r.worktree, p, s.withGitsSpelling(r.patchOptions(patch.Options{Compat: true})))
	if len(plan.Transitions) == 0 {
		return plan.Err()
	}
	expected := &record.Record{Folders: recordFolders(plan)}
	expected.SetFiles(plan.Transitions)
	if err := s.journal.Expect(key, expected); err != nil {
		return failure.Wrap(failure.Record, "note the patch", err)
	}
	st, err := s.newStaging(plan.Transitions, StageOptions{})
	if err != nil {
		return err
	}
	return st.flushIfOnlyCopy(expected, nil)
}

// Adopt stages and records what was expected under key, as far as it has
// happened. Whatever else was done to those files meanwhile stays unstaged.
// The result is never nil.
func (r *Repository) Adopt(ctx context.Context, key string) (*Result, error) {
	result := newResult()
	r, err := r.Reload(ctx)
	if err != nil {
		return result, err
	}
	if !r.IsGit() {
		return result, r.unusable
	}
	s, err := r.begin(ctx, Feedback{})
	if err != nil {
		return result, err
	}
	defer s.end()
	rec, err := s.journal.Expected(key)
	if rec == nil {
		return result, failure.Wrap(failure.Record, "read the noted patch", err)
	}
	defer func() {
		if result.ID == NoRecord {
			rec.Discard()
		}
	}()
	if result.Delta, err = s.fulfilled(rec); err != nil || len(result.Transitions) == 0 {
		return result, err
	}
	result.leaveUnstaged(StageFailed)
	st, err := s.newStaging(result.Transitions, StageOptions{})
	if err != nil {
		return result, err
	}
	if err := st.describe(rec); err != nil {
		return result, err
	}
	for i, t := range result.Transitions {
		// Codex drops the permissions of a file that it moves. Undo must not take that for the user's chmod.
		if t.After != nil && t.After.Stat != nil {
			rec.Files[i].After.Permissions = record.PermissionsOf(t.After.Stat.Mode())
		}
	}
	if err := s.addRecord(rec); err != nil {
		return result, err
	}
	result.ID = rec.ID
	outcomes, err := st.decide(st.base)
	if err == nil {
		err = st.storeContents(true, outcomes)
	}
	if err == nil {
		err = st.writeIndex(outcomes, rec)
	}
	if err == nil {
		result.Unstaged = st.reasons(outcomes)
	}
	return result, errors.Join(err, rec.Close())
}

// fulfilled returns the expected transitions that the worktree now holds.
func (s *session) fulfilled(expected *record.Record) (patch.Delta, error) {
	transitions, files, err := s.loadRecord(expected, "read the noted patch")
	if err != nil {
		return patch.NewDelta(nil), err
	}
	all := byPath(slices.Clone(transitions))
	for i := range transitions {
		t, now := &transitions[i], files[i]
		base := t.Before
		if source := all[t.From]; source != nil {
			base = source.Before
		}
		if now.Equal(t.After) {
			if now != nil {
				t.After.Stat = now.Stat
			}
			continue
		}
		// The change is there, among other edits, if making it again changes nothing.
		if again, err := s.merge(base, t.After, now); err != nil {
			return patch.NewDelta(nil), err
		} else if again == nil || !again.Equal(now) {
			t.After, t.From = t.Before, ""
		}
	}
	current := byPath(transitions)
	for i, t := range transitions {
		if source := current[t.From]; source != nil && source.After == source.Before {
			transitions[i].From = ""
		}
	}
	return patch.NewDelta(transitions), nil
}
