package commithooks

import (
	"cmp"
	"errors"
	"slices"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/patch/linediff"
)

// recordUnstagedFixes is for a hook that formats the files and then rejects the commit, as the pre-commit framework does.
// The user may have been typing while it ran, so only a file that has kept all its words counts as the hook's work.
func (r *Run) recordUnstagedFixes(records []*record.Record, staged []git.Update) error {
	paths := slices.DeleteFunc(r.commit.Plan.Basis.Changes.Paths(), func(path string) bool {
		return r.own.heldBack[path] || slices.Contains(git.PathsOf(staged), path)
	})
	files, _ := r.hooks.Stager.Worktree.ReadFiles(paths) // one that cannot be read is left to the user
	var fixes []acceptedEdit
	for i, file := range files {
		if before := r.beforeHook(paths[i]); !before.Equal(file) && linediff.HaveSameWords(before, file) {
			fixes = append(fixes, acceptedEdit{forIndex: git.Update{Path: paths[i]}, explainedFile: file})
		}
	}
	return failure.Wrap(failure.Record, "record the hook's edits", r.recordEdits(records, fixes, nil))
}

// recordEdits gives each edit to the newest of records that has its file, or else to the newest of all.
// It leaves out a file that holds more than is accounted for. staged has the entries that the edits replace.
func (r *Run) recordEdits(records []*record.Record, edits []acceptedEdit, staged git.Entries) error {
	if len(records) == 0 {
		return nil
	}
	owners := map[string]*record.Record{}
	stagings := map[string]*record.Staged{}
	for _, rec := range records {
		for _, file := range rec.Files {
			owners[string(file.Path)] = rec
			stagings[string(file.Path)] = file.Staged
		}
	}

	follows := r.hooks.Journal.NewestID()
	changed := map[*record.Record]bool{}
	for _, e := range edits {
		path := e.forIndex.Path
		if e.explainedFile == nil {
			continue
		}
		owner := cmp.Or(owners[path], records[len(records)-1])
		// A file outside the commit, with no work of the user's, was as HEAD has it.
		owner.AddHooked(follows, path, cmp.Or(r.beforeHook(path), e.inCommit.Before), e.explainedFile)
		if staging := stagings[path]; staging != nil && staged[path] != nil && staging.Entry.Same(staged[path]) {
			staging.Entry = e.forIndex.Entry
		}
		changed[owner] = true
	}
	var errs []error
	for rec := range changed {
		errs = append(errs, rec.Save())
	}
	return errors.Join(errs...)
}
