package commit

import (
	"cmp"
	"context"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/odb"
	"git-codex-patch/gitfs/internal/refs"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/patch"
)

// Parent is the commit to build on.
type Parent struct {
	// Head is that commit, and the branch that the new one is for.
	Head refs.Head
	// Entries are its tree's for some paths, with those above and below them.
	Entries git.Entries

	tree *odb.Tree
}

// ReadParent reads head's tree along paths.
func ReadParent(ctx context.Context, objects odb.Objects, head refs.Head, paths []string) (Parent, error) {
	tree, err := odb.OpenTree(ctx, objects, head.Commit)
	if err != nil {
		return Parent{}, err
	}
	entries, err := tree.Entries(ctx, paths)
	return Parent{Head: head, Entries: entries, tree: tree}, err
}

// Prepare returns plan with the decisions for a commit on top of onto, unless it has those
// already, and the rest of that commit. It writes nothing, and fails if the commit would.
func (m *Maker) Prepare(ctx context.Context, plan *stage.Plan, onto refs.Head) (*stage.Plan, *Draft, error) {
	parent, err := ReadParent(ctx, m.Objects, onto, plan.Basis.Changes.Paths())
	if err != nil {
		return nil, nil, failure.Wrap(failure.Git, "read HEAD", err)
	}
	if plan.Commit == nil {
		plan, err = m.Stager.DecideCommit(ctx, plan, parent.Entries)
		if err != nil {
			return nil, nil, err
		}
	}
	if refusals := uncommittable(plan); len(refusals) > 0 {
		return nil, nil, refusals
	}
	draft, err := m.draft(ctx, parent, plan)
	if err != nil {
		return nil, nil, err
	}
	return plan, draft, nil
}

// uncommittable refuses each change that is left out, since the commit would then not
// be the patch. Only an ignored path may stay out, as it does from any commit.
func uncommittable(plan *stage.Plan) (refusals patch.Errors) {
	changes := plan.Basis.Changes
	for _, t := range changes.List {
		fromIndex := plan.Index[t.Path].LeftOut()
		reason := cmp.Or(fromIndex, plan.Commit[t.Path].LeftOut())
		// A move is refused once, under its new name.
		isRefusedElsewhere := changes.IsOnlyLeft(&t) && !plan.IsIgnored(changes.MovedTo(t.Path))
		isNoObstacle := reason == "" || reason == stage.Ignored
		if isNoObstacle || isRefusedElsewhere || changes.IsChangedBack(&t) {
			continue
		}

		why := reason.Explain()
		if reason == stage.Untracked && fromIndex == "" {
			why = "the file is staged but has never been committed"
		}
		hint := ""
		if reason.Remedy() != "" {
			hint = reason.Remedy() + " commits the file as it is, with your own edits"
		}
		refusals = append(refusals, failure.New(failure.Uncommittable, t.Path, "cannot commit only the patch: "+why, hint))
	}
	return refusals
}

// committedChanges is the part of the delta that goes into the commit.
func committedChanges(plan *stage.Plan) []patch.Change {
	return patch.NewDelta(plan.Decided(plan.Commit)).Changes
}
