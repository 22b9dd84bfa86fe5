package gitfs

import (
	"context"
	"maps"
	"slices"

	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/gitfs/internal/survey"
	"git-codex-patch/patch"
)

// wayBack is what an undo does to the files and the index.
type wayBack struct {
	// staging has the decisions for the index. Its changes are those of the worktree.
	staging *stage.Plan
	notes   []string
}

// planWayBack writes nothing but blobs that git has pruned.
func planWayBack(ctx context.Context, ws *workspace, target undoTarget, branch branchMove, force bool) (wayBack, error) {
	found := target.survey
	undoing := claims.Undoing{IsSelected: target.edits.has, Force: force, WasStaged: found.StagedBefore(ctx)}
	inWorktree := claims.Revert(found.Files, claims.Worktree, undoing)
	if refusals := undoRefusals(ws, target, inWorktree); len(refusals) > 0 {
		return wayBack{}, refusals
	}
	forWorktree, err := found.Change(ctx, claims.Worktree, inWorktree)
	if err != nil {
		return wayBack{}, err
	}

	mayBeStaged := stagedSince(target)
	undoing.IsSelected = func(e *claims.Edit) bool { return target.edits[e] && mayBeStaged[e.File()] }
	inIndex := claims.Revert(found.Files, claims.Index, undoing)
	forIndex, err := found.Change(ctx, claims.Index, inIndex)
	if err != nil {
		return wayBack{}, failure.Wrap(CodeGit, "read the index", err)
	}
	forIndex.IsWholeFile = sameInBoth(forWorktree.Transitions, forIndex.Transitions)

	known, err := knownEntries(ctx, ws, target, branch, forWorktree.Transitions, inIndex)
	if err != nil {
		return wayBack{}, err
	}
	staging, err := planIndexBack(ctx, ws, found, forWorktree, forIndex, known)
	return wayBack{staging: staging, notes: keptInIndex(inIndex, known)}, err
}

// planIndexBack decides forIndex, except where the entry to go back to is known.
func planIndexBack(
	ctx context.Context, ws *workspace, found *survey.Survey, forWorktree, forIndex stage.Exact, known stage.Decisions,
) (*stage.Plan, error) {
	touched := stage.Exact{Transitions: slices.Clone(forIndex.Transitions)}
	for _, path := range slices.Sorted(maps.Keys(known)) {
		touched.Transitions = append(touched.Transitions, patch.Transition{Path: path})
	}
	basis, err := ws.stager.LookExactly(ctx, forWorktree.Transitions, touched, found.InWorktree, stage.Options{IncludeIgnored: true})
	if err != nil {
		return nil, err
	}
	if err := found.CheckIndex(basis.Seen.Entries, touched.Transitions); err != nil {
		return nil, err
	}
	plan, err := ws.stager.DecideExactly(ctx, basis, forIndex)
	if err != nil {
		return nil, err
	}
	maps.Copy(plan.Index, known)
	return plan, nil
}

// keptInIndex notes the files whose entries still hold an edit.
func keptInIndex(outcomes []claims.Outcome, known stage.Decisions) (notes []string) {
	var names []string
	for _, o := range outcomes {
		if _, isKnown := known[o.From]; len(o.Refusals) > 0 && !isKnown {
			names = append(names, o.From)
		}
	}
	return noteAbout("left as it is in the index, since git may never have had the lines that come back", names)
}

// stagedSince finds the files whose entries are not as their first selected edit found them. Any other entry
// cannot hold that edit, even if it has the same lines, as when a patch adds a file that the user had deleted.
func stagedSince(target undoTarget) map[*claims.File]bool {
	first := target.firstFiles()
	isRestaged := func(name string) bool {
		if file := first[name]; file != nil {
			return !file.Index.Same(target.survey.InIndex[name])
		}
		return target.survey.InIndex[name] != nil
	}
	files := map[*claims.File]bool{}
	for _, file := range target.survey.Files {
		files[file] = slices.ContainsFunc(file.Names(), isRestaged)
	}
	return files
}

// sameInBoth returns the paths that are to have the same new file in the worktree and in the index.
func sameInBoth(forWorktree, forIndex []patch.Transition) map[string]bool {
	onDisk := stage.NewChanges(forWorktree)
	same := map[string]bool{}
	for _, t := range forIndex {
		inWorktree := onDisk.At(t.Path)
		same[t.Path] = inWorktree != nil && inWorktree.After.Equal(t.After)
	}
	return same
}
