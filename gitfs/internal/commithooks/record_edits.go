package commithooks

import (
	"cmp"
	"errors"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/record"
)

// recordEdits gives each edit to the newest of records that has its file, or else to the newest of all.
// It leaves out a file that holds more than is accounted for. staged has the entries that the edits replace.
func (r *Run) recordEdits(records []*record.Record, edits []acceptedEdit, staged git.Entries) error {
	if len(records) == 0 {
		return nil
	}
	owners := map[string]*record.Record{}
	files := map[string]*record.File{}
	for _, rec := range records {
		for _, file := range rec.Files {
			owners[string(file.Path)] = rec
			files[string(file.Path)] = file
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
		if file := files[path]; file != nil && file.Staged != nil && file.Staged.Entry.Same(staged[path]) {
			file.Staged.Entry = e.forIndex.Entry
		}
		changed[owner] = true
	}
	var errs []error
	for rec := range changed {
		errs = append(errs, rec.Save())
	}
	return errors.Join(errs...)
}
