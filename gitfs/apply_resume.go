package gitfs

import (
	"context"
	"slices"

	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/recording"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/patch"
)

// findStopped returns the application that p resumes, if any: one that stopped after the
// hunks that p begins with, and whose edits are all still there. It also tidies up after killed runs.
func findStopped(ctx context.Context, ws *workspace, p recording.Patch) (recording.Stopped, error) {
	unfinished := ws.recorder.Unfinished()
	if len(unfinished) > 0 {
		ws.clearLeftovers(unfinished[0]) // an earlier one was the newest in its time
	}
	for _, rec := range unfinished {
		if !p.Continues(rec) {
			continue
		}
		stopped, err := ws.recorder.AsLeft(rec)
		if err == nil && !stopped.Found() {
			stopped, err = stoppedAmongOthers(ctx, ws, rec)
		}
		if err != nil || stopped.Found() {
			return stopped, err
		}
	}
	return recording.Stopped{}, nil
}

// stoppedAmongOthers is for rec's files as others have changed them since. The patch is then planned on those files without rec's lines.
func stoppedAmongOthers(ctx context.Context, ws *workspace, rec *record.Record) (recording.Stopped, error) {
	none := recording.Stopped{}
	ledger, err := ws.surveyor.Open(ctx, rec.ID)
	if err != nil {
		return none, err
	}
	found, err := ws.surveyor.Around(ctx, ledger, []*record.Record{rec})
	if err != nil {
		return none, err
	}
	edits := found.EditsOf(rec.ID)
	if len(edits) == 0 || len(those(edits, (*claims.Edit).IsIntact)) < len(edits) {
		return none, nil
	}

	undoing := claims.Undoing{IsSelected: func(e *claims.Edit) bool { return e.Key.Application == rec.ID }, WasStaged: found.StagedBefore(ctx)}
	inWorktree := claims.Revert(found.Files, claims.Worktree, undoing)
	if slices.ContainsFunc(inWorktree, func(o claims.Outcome) bool { return len(o.Refusals) > 0 }) {
		return none, nil
	}
	back, err := found.Change(ctx, claims.Worktree, inWorktree)
	if err != nil {
		return none, err
	}
	// The patch knows nothing of a name that the user has given a file since.
	paths := rec.Paths()
	if slices.ContainsFunc(back.Transitions, func(t patch.Transition) bool { return !slices.Contains(paths, t.Path) }) {
		return none, nil
	}
	unstaged, err := found.Change(ctx, claims.Index, claims.Revert(found.Files, claims.Index, undoing))
	return recording.Stopped{Record: rec, Output: reversed(back.Transitions), Unstaged: unstaged.Transitions}, err
}

// reversed returns transitions backwards, in the same order.
func reversed(transitions []patch.Transition) []patch.Transition {
	changes := stage.NewChanges(transitions)
	back := make([]patch.Transition, len(transitions))
	for i, t := range transitions {
		back[i] = patch.Transition{Path: t.Path, From: changes.MovedTo(t.Path), Before: t.After, After: t.Before}
	}
	return back
}
