package gitfs

import (
	"context"
	"slices"

	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/gitfs/internal/commit"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/refs"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/gitfs/internal/survey"
	"git-codex-patch/patch"
)

// knownEntries decides the paths whose entries can simply go back to what they were. That keeps their
// flags and a filter's very blob, and unstages whatever was staged along with the edits' own lines.
func knownEntries(
	ctx context.Context, ws *workspace, target undoTarget, branch branchMove, forWorktree []patch.Transition, inIndex []claims.Outcome,
) (stage.Decisions, error) {
	known, err := entriesBeforeCommit(ctx, ws, target.survey, branch, inIndex)
	if err != nil {
		return nil, err
	}
	// The mark of git add -N would stay behind as a deletion. One that is older than the edits is not the undo's to remove.
	first := target.firstFiles()
	for _, t := range forWorktree {
		entry := target.survey.InIndex[t.Path]
		isOlder := first[t.Path] != nil && first[t.Path].Index.Same(entry)
		if t.After == nil && entry != nil && entry.IntentToAdd && !isOlder {
			known[t.Path] = stage.Decision{}
		}
	}
	return known, addRecordedEntries(ctx, ws, target, stage.NewChanges(forWorktree), known)
}

// entriesBeforeCommit is for commits that are taken back and hold nothing else. An entry that is as they have it
// goes back with them, if the edits' lines could not be taken out of it, as when a hook has changed only the staged file.
func entriesBeforeCommit(
	ctx context.Context, ws *workspace, found *survey.Survey, branch branchMove, inIndex []claims.Outcome,
) (stage.Decisions, error) {
	known := stage.Decisions{}
	if len(branch.takenBack) == 0 || branch.holdsMore {
		return known, nil
	}
	var paths []string
	for _, o := range inIndex {
		if o.From != "" && (len(o.Refusals) > 0 || !o.Changes()) {
			paths = append(paths, o.From)
		}
	}
	parent, err := commit.ReadParent(ctx, ws.objects, refs.Head{Commit: branch.move.Tip()}, paths)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		staged, old := found.InIndex[path], parent.Entries[path]
		isAsCommitted := staged.Same(found.InHead[path]) && !staged.SkipWorktree
		if isAsCommitted && old != nil && !old.Same(staged) {
			known[path] = stage.Decision{Entry: &git.Entry{Mode: old.Mode, ID: old.ID, AssumeUnchanged: staged.AssumeUnchanged}}
		}
	}
	return known, nil
}

// restorableEntries returns the files of a whole application whose entries are just as it left them.
func restorableEntries(target undoTarget) (files []*record.File) {
	rec := target.newest()
	if len(target.records) > 1 || !target.isWhole(rec) {
		return nil
	}
	isRestaged := map[record.Path]bool{}
	for _, file := range rec.Files {
		entry := target.survey.InIndex[string(file.Path)]
		isOutOfReach := entry != nil && (entry.Unmerged || entry.SkipWorktree)
		isRestaged[file.Path] = isOutOfReach || !entry.Same(file.IndexAfter())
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

// addRecordedEntries adds to known the entries that the record has from before the application.
func addRecordedEntries(ctx context.Context, ws *workspace, target undoTarget, onDisk stage.Changes, known stage.Decisions) error {
	rec := target.newest()
	converter := ws.rules.Converter(rec.Paths(), target.survey.InIndex)
	for _, file := range restorableEntries(target) {
		path := string(file.Path)
		t := onDisk.At(path)
		if wasOutsideCheckout(file) {
			// Git dropped the mark when it saw a file there. Without it, the missing file would count as deleted.
			if t != nil && t.After == nil {
				known[path] = stage.Decision{Entry: file.Index}
			}
			continue
		}
		entry, err := ws.recorder.EntryBefore(ctx, rec, file, converter)
		if err != nil {
			return err
		}
		wasClean := entry != nil && !entry.IntentToAdd && file.Staged.Saved == nil
		known[path] = stage.Decision{Entry: entry, IsWholeFile: wasClean && t != nil && file.Before.Describes(t.After)}
	}
	return nil
}
