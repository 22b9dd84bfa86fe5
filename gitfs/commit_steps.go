package gitfs

import (
	"context"
	"slices"

	"git-codex-patch/gitfs/internal/commit"
	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/stage"
)

// These are the steps of a commit that Apply and Commit share.

// decided is what to stage, and what to commit after that.
type decided struct {
	staging *stage.Plan
	draft   *commit.Draft // nil unless there is to be a commit
}

// prepareCommit adds to staging a commit on the branch that is checked out. It writes nothing, and fails if that commit would.
func prepareCommit(ctx context.Context, ws *workspace, maker *commit.Maker, staging *stage.Plan) (decided, error) {
	if err := ws.refs.CheckNoMerge(ctx); err != nil {
		return decided{}, err
	}
	head, err := ws.refs.Head(ctx)
	if err != nil {
		return decided{}, failure.Wrap(CodeGit, "read HEAD", err)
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
	return &result, withWayOn(err)
}

// withWayOn tells the user what to do with a change whose commit has failed.
func withWayOn(err error) error {
	const wayOn = "the change is applied and staged: commit it with 'git codex-patch commit', or take it back with 'git codex-patch undo'"
	failures := Failures(err)
	if len(failures) == 0 {
		return nil
	}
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
