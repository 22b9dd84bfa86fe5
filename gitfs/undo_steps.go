package gitfs

import (
	"context"
	"fmt"
	"slices"

	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/gitfs/quote"
	"git-codex-patch/patch"
)

// planWayBack returns the plan for the index. Its changes are those of the worktree. It writes nothing but blobs that git has pruned.
func planWayBack(ctx context.Context, ws *workspace, target undoTarget, force bool) (plan *stage.Plan, notes []string, err error) {
	found := target.survey
	undoing := claims.Undoing{IsSelected: target.edits.has, Force: force, WasStaged: found.StagedBefore(ctx)}
	inWorktree := claims.Revert(found.Files, claims.Worktree, undoing)
	if refusals := undoRefusals(ws, target, inWorktree); len(refusals) > 0 {
		return nil, nil, refusals
	}
	forWorktree, err := found.Change(ctx, claims.Worktree, inWorktree)
	if err != nil {
		return nil, nil, err
	}
	mayBeStaged := stagedSince(target)
	undoing.IsSelected = func(e *claims.Edit) bool { return target.edits[e] && mayBeStaged[e.File()] }
	inIndex := claims.Revert(found.Files, claims.Index, undoing)
	forIndex, err := found.Change(ctx, claims.Index, inIndex)
	if err != nil {
		return nil, nil, failure.Wrap(CodeGit, "read the index", err)
	}
	forIndex.IsWholeFile = sameInBoth(forWorktree.Transitions, forIndex.Transitions)

	restorable := restorableEntries(target)
	touched := stage.Exact{Transitions: slices.Clone(forIndex.Transitions)}
	for _, file := range restorable {
		touched.Transitions = append(touched.Transitions, patch.Transition{Path: string(file.Path)})
	}
	basis, err := ws.stager.LookExactly(ctx, forWorktree.Transitions, touched, found.InWorktree, stage.Options{IncludeIgnored: true})
	if err != nil {
		return nil, nil, err
	}
	if err := found.CheckIndex(basis.Seen.Entries, touched.Transitions); err != nil {
		return nil, nil, err
	}
	plan, err = ws.stager.DecideExactly(ctx, basis, forIndex)
	if err != nil {
		return nil, nil, err
	}

	// The mark of git add -N would stay behind as a deletion.
	for _, t := range forWorktree.Transitions {
		if entry := found.InIndex[t.Path]; t.After == nil && entry != nil && entry.IntentToAdd {
			plan.Index[t.Path] = stage.Decision{}
		}
	}
	if err := restoreEntries(ctx, ws, target, restorable, plan); err != nil {
		return nil, nil, err
	}
	return plan, keptInIndex(inIndex, restorable), nil
}

// keptInIndex notes the files whose entries still hold an edit.
func keptInIndex(outcomes []claims.Outcome, restored []*record.File) (notes []string) {
	var names []string
	for _, o := range outcomes {
		isRestored := func(file *record.File) bool { return string(file.Path) == o.From }
		if len(o.Refusals) > 0 && !slices.ContainsFunc(restored, isRestored) {
			names = append(names, o.From)
		}
	}
	return noteAbout("left as it is in the index, since git may never have had the lines that come back", names)
}

// stagedSince finds the files whose entries are not as their first selected edit found them. Any other entry
// cannot hold that edit, even if it has the same lines, as when a patch adds a file that the user had deleted.
func stagedSince(target undoTarget) map[*claims.File]bool {
	first := map[string]*record.File{}
	for _, rec := range slices.Backward(slices.Concat(target.resumed, target.records)) {
		for _, file := range rec.Files {
			first[string(file.Path)] = file
		}
	}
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
		same[t.Path] = onDisk.At(t.Path) != nil && onDisk.At(t.Path).After.Equal(t.After)
	}
	return same
}

// restorableEntries returns the files of a whole application whose entries are just as it left them. Those get their old
// entries back, which keeps flags and a filter's very blob, and unstages whatever it was told to stage besides its own lines.
func restorableEntries(target undoTarget) (files []*record.File) {
	rec := target.newest()
	if len(target.records) > 1 || !target.isWhole(rec) {
		return nil
	}
	isRestaged := map[record.Path]bool{}
	for _, file := range rec.Files {
		entry := target.survey.InIndex[string(file.Path)]
		isRestaged[file.Path] = !entry.Same(file.IndexAfter()) || entry != nil && (entry.Unmerged || entry.SkipWorktree)
	}
	// Half of a move would read as a deletion or a copy.
	for changed := true; changed; {
		changed = false
		for _, file := range rec.Files {
			if file.From != "" && isRestaged[file.Path] != isRestaged[file.From] {
				isRestaged[file.Path] = true
				isRestaged[file.From] = true
				changed = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(rec.Files), func(file *record.File) bool {
		return !wasOutsideCheckout(file) && (file.Staged == nil || isRestaged[file.Path])
	})
}

// wasOutsideCheckout reports whether an application made a file where git tracks one that a sparse checkout leaves out.
func wasOutsideCheckout(file *record.File) bool {
	return file.Before == nil && file.Index != nil && file.Index.SkipWorktree
}

// restoreEntries completes plan, which nobody else has seen yet.
func restoreEntries(ctx context.Context, ws *workspace, target undoTarget, files []*record.File, plan *stage.Plan) error {
	for _, file := range files {
		path := string(file.Path)
		t := plan.Basis.Changes.At(path)
		if wasOutsideCheckout(file) {
			// Git dropped the mark when it saw a file there. Without it, the missing file would count as deleted.
			if t.After == nil && t.Before != nil && plan.Index[path].LeftOut() == "" {
				plan.Index[path] = stage.Decision{Entry: file.Index}
			}
			continue
		}
		entry, err := ws.recorder.EntryBefore(ctx, target.newest(), file, plan.Basis.Forms.Now)
		if err != nil {
			return err
		}
		wasClean := entry != nil && !entry.IntentToAdd && file.Staged.Saved == nil
		plan.Index[path] = stage.Decision{Entry: entry, IsWholeFile: wasClean && file.Before.Describes(t.After)}
	}
	return nil
}

func undoRefusals(ws *workspace, target undoTarget, outcomes []claims.Outcome) (refusals patch.Errors) {
	for _, refusal := range worthTelling(outcomes, target.edits) {
		refusals = append(refusals, undoRefusal(ws, target, refusal))
	}
	return refusals
}

func undoRefusal(ws *workspace, target undoTarget, refusal claims.Refusal) *patch.Error {
	e := refusal.Edit
	file := e.File()
	id := e.Key.Application
	command := "git codex-patch undo --force " + idsOf(target.records)
	if slices.ContainsFunc(target.records, func(rec *record.Record) bool { return !target.isWhole(rec) }) {
		command = ws.commandFor(fmt.Sprint("undo --force ", id), file)
	}
	forced := "to give that up, which can itself be undone: " + command
	switch refusal.Obstacle {
	case claims.IsRewritten:
		return failure.New(CodeConflict, file.Name(), "nothing was undone, since "+describeRewrite(e), forced)
	case claims.Depends:
		other := refusal.Other.Key.Application
		message := fmt.Sprintf("application %d builds on this edit of application %d, so nothing was undone", other, id)
		last := other
		for _, related := range target.survey.Files {
			if related.IsRelatedTo(file) {
				last = slices.Max(append(applicationsOf(those(related.Edits, (*claims.Edit).IsUndoable)), last))
			}
		}
		both := ws.commandFor("undo "+idRange(min(id, other), last), file, refusal.Other.File())
		return failure.New(CodeConflict, file.Name(), message, "to take back both in this file: "+both)
	case claims.Unreadable:
		unreadable := failure.New(CodeRecord, file.Name(), "cannot undo: "+file.Err.Error(), "")
		unreadable.Err = file.Err
		return unreadable
	case claims.Occupied:
		return failure.New(CodeConflict, refusal.Path, "another file is now at "+quote.Path(refusal.Path)+", so nothing was undone", forced)
	default:
		return failure.New(CodeConflict, file.Name(), "later edits overlap the application, so nothing was undone", "")
	}
}
