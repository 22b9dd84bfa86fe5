package gitfs

import (
	"context"
	"slices"
	"strings"

	"git-codex-patch/gitfs/internal/commit"
	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/refs"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/gitfs/quote"
	"git-codex-patch/patch"
)

// These are the steps of a commit that Apply and Commit share.

// decided is what to stage, and what to commit after that.
type decided struct {
	staging *stage.Plan
	draft   *commit.Draft // nil unless there is to be a commit
}

// prepareCommit adds to staging a commit on the branch that is checked out. It writes nothing, and fails if that commit would.
func prepareCommit(ctx context.Context, ws *workspace, maker *commit.Maker, staging *stage.Plan) (decided, error) {
	head, err := ws.refs.Head(ctx)
	if err != nil {
		return decided{}, failure.Wrap(CodeGit, "read HEAD", err)
	}
	return prepareCommitOn(ctx, ws, maker, staging, head)
}

// prepareCommitOn is prepareCommit for a caller that has read HEAD.
func prepareCommitOn(ctx context.Context, ws *workspace, maker *commit.Maker, staging *stage.Plan, head refs.Head) (decided, error) {
	if err := ws.refs.CheckNoMerge(ctx); err != nil {
		return decided{}, err
	}
	staging, draft, err := maker.Prepare(ctx, staging, head)
	return decided{staging: staging, draft: draft}, err
}

// commitStaged makes the commit of what has been staged, and returns the result so far with that added.
func commitStaged(
	ctx context.Context, ws *workspace, maker *commit.Maker, staged decided, soFar *Result, records ...*record.Record,
) (*Result, error) {
	ws.progress("Committing")
	outcome, err := maker.Make(ctx, staged.draft, staged.staging, records)
	result := *soFar
	result.Commits = outcome.Commits
	result.Notes = slices.Concat(soFar.Notes, outcome.Notes)
	if len(outcome.HookEdits) > 0 && len(outcome.Commits) > 0 {
		result.Changes, result.Transitions = withHookEdits(soFar.Transitions, outcome.HookEdits)
	}
	return &result, withWayOn(err, records)
}

// withHookEdits returns the delta of transitions and then edits, so that the report has what the commit has.
func withHookEdits(transitions, edits []patch.Transition) ([]patch.Change, []patch.Transition) {
	all := slices.Clone(transitions)
	for _, edit := range edits {
		at := slices.IndexFunc(all, func(t patch.Transition) bool { return t.Path == edit.Path })
		if at < 0 {
			all = append(all, edit)
		} else {
			all[at].After = edit.After
		}
	}
	delta := patch.NewDelta(all)
	return delta.Changes, delta.Transitions
}

// withWayOn tells the user what to do with the change of records, whose commit has failed.
func withWayOn(err error, records []*record.Record) error {
	failures := Failures(err)
	if len(failures) == 0 || len(records) == 0 {
		return err
	}
	ids := idsOf(records)
	wayOn := "the change is applied and staged: commit it with 'git codex-patch commit " + ids +
		"', or take it back with 'git codex-patch undo " + ids + "'"
	last := *failures[len(failures)-1]
	if last.Hint != "" {
		last.Hint += "; "
	}
	last.Hint += wayOn
	failures[len(failures)-1] = &last
	return failures
}

// maintainAfter lets git pack the repository if result has a commit. That may take long, so the turn must be over.
func (r *Repository) maintainAfter(ctx context.Context, result *Result) {
	if len(result.Commits) > 0 {
		commit.Maintain(ctx, r.usersGit(), r.location, r.Config.settings)
	}
}

// idsOf writes the ids of records, which rise, as a selection.
func idsOf(records []*record.Record) string {
	ids := make([]int, len(records))
	for i, rec := range records {
		ids[i] = rec.ID
	}
	return strings.Join(quote.IDs(ids), " ")
}
