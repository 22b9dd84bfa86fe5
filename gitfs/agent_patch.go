package gitfs

import (
	"context"
	"slices"
	"time"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/recording"
	"git-codex-patch/patch"
	"git-codex-patch/patch/linediff"
)

// Plan returns what p would do to the worktree as it is now. Any file may be overwritten, since the record
// will hold it. Unlike [Repository.Preview] it never resumes an application, which the agent would know nothing of.
func (a *Agent) Plan(ctx context.Context, p *patch.Patch, opts patch.Options) *patch.Plan {
	ws := a.repo.openToRead()
	defer ws.close()
	opts = withGitsKnowledge(ctx, ws, a.repo.inWorktree(opts), recording.Stopped{})
	opts.Recoverable = func(files map[string]*patch.File) (map[string]bool, error) {
		all := make(map[string]bool, len(files))
		for name := range files {
			all[name] = true
		}
		return all, nil
	}
	return patch.NewPlan(ws.worktree, p, opts)
}

// ExpectPatch notes that the agent is about to do what plan says. reports is set if [Agent.Finish] will follow its success.
// Either way the plan is what gets recorded, and never a diff, so whatever else is done to those files stays the user's.
func (a *Agent) ExpectPatch(ctx context.Context, key string, plan *patch.Plan, reports bool) error {
	if len(plan.Transitions) == 0 {
		return nil
	}
	ws, err := a.lock(ctx)
	if err != nil {
		return err
	}
	defer ws.close()
	return expectPlan(ctx, ws, key, plan, &record.Record{
		Time:   time.Now().UTC(),
		Label:  a.origin.Label,
		Model:  a.origin.Model,
		Prompt: record.Path(a.origin.Prompt),
		Call:   &record.Call{TurnKey: record.Path(a.origin.TurnKey), Follows: ws.recorder.Journal.NewestID(), Reports: reports},
	})
}

// ExpectsPatch reports whether a patch has been noted under key, and is not recorded or given up yet.
func (a *Agent) ExpectsPatch(key string) bool { return a.repo.journal().Expects(key) }

// settling is an occasion for looking at the expected patches.
type settling struct {
	by        *Origin // the turn that has moved on; nil for a command of the user's
	finished  string  // the key of the call that has ended, if one has
	succeeded bool    // the agent says that that call's patch was applied
}

func (s settling) isFinished(rec *record.Record) bool {
	return s.finished != "" && rec.IsExpectedAs(s.finished)
}

// openPatches leaves out those that count as failed until their own end says otherwise.
func (s settling) openPatches(journal record.Journal) []*record.Record {
	return slices.DeleteFunc(journal.ExpectedCalls(), func(rec *record.Record) bool { return rec.Call.Overdue && !s.isFinished(rec) })
}

// settle takes the lock only if there is a patch to look at.
func (a *Agent) settle(ctx context.Context, s settling) error {
	if len(s.openPatches(a.repo.journal())) == 0 {
		return nil
	}
	ws, err := a.lock(ctx)
	if err != nil {
		return err
	}
	defer ws.close()
	return s.run(ws)
}

// run needs the lock.
func (s settling) run(ws *workspace) error {
	open := s.openPatches(ws.recorder.Journal)
	// Of a patch that failed and a similar one that the agent sent next, the one that matches exactly must get the lines.
	for _, holds := range [...]evidence{isExactly, linediff.HasMostEdits} {
		var left []*record.Record
		for _, rec := range open {
			recorded, err := recordIfApplied(ws, rec, holds, s.succeeded && s.isFinished(rec))
			if err != nil {
				return err
			}
			if !recorded {
				left = append(left, rec)
			}
		}
		open = left
	}

	// The others have failed, or are waiting for the user's approval or for a call that runs beside them.
	for _, rec := range open {
		switch {
		case s.isFinished(rec):
			rec.Discard()
		case rec.Call.Reports && s.by != nil && s.by.Label == rec.Label:
			rec.Call.Overdue = true
			if err := rec.Save(); err != nil {
				return failure.Wrap(CodeRecord, "change the noted patch", err)
			}
		}
	}
	return nil
}

// evidence reports whether candidate shows the change from base to edited. Each may be nil.
type evidence func(base, edited, candidate *patch.File) bool

func isExactly(_, edited, candidate *patch.File) bool { return edited.Equal(candidate) }

// recordIfApplied makes an application of an expected patch, if the agent has said that it was applied or some file shows it.
// An agent applies all of a patch or none, so each of its files that has changed then counts, even if it was typed over at once.
func recordIfApplied(ws *workspace, rec *record.Record, holds evidence, isApplied bool) (recorded bool, err error) {
	noted, err := loadNoted(ws, rec)
	if err != nil {
		rec.Discard() // it would fail every later step too
		return false, err
	}
	since, err := ws.recorder.FilesLeftSince(rec.Call.Follows, rec.Paths())
	if err != nil {
		return false, err
	}
	hasHappened := func(t patch.Transition, base, now *patch.File) bool {
		// A later record may account for the change, as when a patch has failed and a command has done its work.
		left, isRecorded := since[t.Path]
		return !now.Equal(t.Before) && (!isRecorded || !holds(base, t.After, left))
	}
	shown, _ := noted.delta(func(t patch.Transition, base, now *patch.File) (bool, error) {
		return hasHappened(t, base, now) && holds(base, t.After, now), nil
	})
	if !isApplied && len(shown.Transitions) == 0 {
		return false, nil
	}
	delta, _ := noted.delta(func(t patch.Transition, base, now *patch.File) (bool, error) { return hasHappened(t, base, now), nil })
	if len(delta.Transitions) == 0 {
		return false, nil
	}

	rec.Turn, err = ws.recorder.Journal.Turn(string(rec.Call.TurnKey))
	if err != nil {
		return false, failure.Wrap(CodeRecord, "number the turn", err)
	}
	rec.Call = nil
	rec.SetFiles(delta.Transitions)
	if err := addAsFound(ws, rec, delta.Transitions); err != nil {
		return false, err
	}
	return true, failure.Wrap(CodeRecord, "finish the undo record", rec.Close())
}
