package gitfs

import (
	"context"
	"maps"
	"slices"

	"git-codex-patch/gitfs/internal/blobs"
	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/rules"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/gitfs/quote"
	"git-codex-patch/patch"
	"git-codex-patch/patch/parallel"
)

// This file reports what a commit holds, and what it leaves out.

// asGitStoresIt returns the commit of plan as a delta from its parent's blobs. It stores nothing.
func asGitStoresIt(ctx context.Context, ws *workspace, plan *stage.Plan, parent git.Entries) (patch.Delta, error) {
	transitions := plan.Decided(plan.Commit)
	err := parallel.Each(len(transitions), func(i int) (err error) {
		t := &transitions[i]
		t.Before, err = blobOf(ctx, ws, plan.Basis, t.Path, t.Before, parent[t.Path])
		if err != nil {
			return err
		}
		t.After, err = blobToCommit(ctx, ws, plan.Basis, *t, plan.Commit[t.Path])
		return err
	})
	if err != nil {
		return patch.NewDelta(nil), err
	}
	return patch.NewDelta(transitions), nil
}

// blobOf returns the content of entry, which is file as the worktree would have it.
func blobOf(ctx context.Context, ws *workspace, basis stage.Basis, path string, file *patch.File, entry *git.Entry) (*patch.File, error) {
	if entry == nil {
		return nil, nil
	}
	if file != nil && !basis.Forms.AttributesChange {
		if conversion, err := basis.Forms.Now.Conversion(ctx, path, file); err == nil && conversion == rules.Verbatim {
			return file.WithMode(blobs.ModeOf(entry)), nil
		}
	}
	return ws.blobs.Read(ctx, entry)
}

// blobToCommit returns what decision would put in the place of the blob t.Before.
func blobToCommit(ctx context.Context, ws *workspace, basis stage.Basis, t patch.Transition, decision stage.Decision) (*patch.File, error) {
	if decision.Entry == nil {
		return nil, nil
	}
	if decision.Content == nil {
		return ws.blobs.Read(ctx, decision.Entry)
	}
	blob, err := basis.Forms.Now.ToIndexForm(ctx, t.Path, decision.Content, t.Before)
	if err != nil {
		return nil, err
	}
	return blob.WithMode(blobs.ModeOf(decision.Entry)), nil
}

// leftOutNotes names all that stays out of a commit of outcomes. changed holds the paths that git status lists.
func (t *taking) leftOutNotes(outcomes []claims.Outcome, changed map[string]bool) []string {
	var mixed, partlyBack []string
	for _, o := range outcomes {
		file := o.File
		if len(o.Edits) > 0 && !o.IsAsInWorktree && file.HasOwnLines() {
			mixed = append(mixed, file.Name())
		}
		for _, e := range file.Edits {
			if e.PartlyBack && t.edits[e] {
				partlyBack = append(partlyBack, file.Name())
			}
		}
	}
	return slices.Concat(
		noteAbout("left out your own lines, which stay as they are, in", mixed),
		noteAbout("left out, as no application made these changes", t.othersAmong(changed)),
		noteAbout("left out an edit that was gone and has come back changed, so that it counts as yours, in", slices.Compact(partlyBack)),
		t.ignoredNotes(),
	)
}

// waitingNotes names the applications with uncommitted edits that are not selected.
func (t *taking) waitingNotes() []string {
	var waiting []*claims.Edit
	for _, file := range t.survey.Files {
		if !t.ignored[file] {
			waiting = append(waiting, those(file.Edits, func(e *claims.Edit) bool { return e.IsStillToCommit() && !t.edits[e] })...)
		}
	}
	if len(waiting) == 0 {
		return nil
	}
	return []string{"still uncommitted: " + quote.Applications(applicationsOf(waiting))}
}

// othersAmong returns those of the changed paths in which no application has anything pending.
func (t *taking) othersAmong(changed map[string]bool) []string {
	others := maps.Clone(changed)
	for _, file := range t.survey.Files {
		if slices.ContainsFunc(file.Edits, (*claims.Edit).IsStillToCommit) || slices.ContainsFunc(file.Edits, (*claims.Edit).IsOnlyStaged) {
			for _, tree := range [...]claims.Tree{claims.Worktree, claims.Head, claims.Index} {
				delete(others, file.Path(tree))
			}
		}
	}
	return slices.Sorted(maps.Keys(others))
}

// unstagedNotes names the files from whose entries lines have been taken that nothing else held.
func (t *taking) unstagedNotes() []string {
	var names []string
	for _, file := range t.survey.Files {
		if slices.ContainsFunc(those(file.Edits, t.edits.has), (*claims.Edit).IsOnlyStaged) {
			names = append(names, file.Name())
		}
	}
	return noteAbout("unstaged lines of the patches' that the worktree no longer has, in", names)
}
