package gitfs

import (
	"context"
	"slices"

	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/survey"
)

// HalfPatch is a stopped application that the next commit would hold half of.
type HalfPatch struct {
	// ID is the application's.
	ID int
	// Staged are the files that it changed, and Untouched those that it should have.
	Staged, Untouched []string
}

// HalfPatches finds the stopped applications whose delta is still staged while a file of their
// remaining hunks has not changed since. It only reads, and finds none outside a repository.
func (r *Repository) HalfPatches(ctx context.Context) ([]HalfPatch, error) {
	r, err := r.Reload(ctx)
	if err != nil {
		return nil, err
	}
	if !r.IsGit() {
		return nil, r.unusable
	}
	ws := r.openToRead()
	defer ws.close()

	stopped, untouched := stoppedShort(ws)
	if len(stopped) == 0 {
		return nil, nil
	}
	ledger, err := ws.surveyor.Open(ctx, survey.OnlyLive)
	if err != nil {
		return nil, err
	}
	found, err := ws.surveyor.Around(ctx, ledger, stopped)
	if err != nil {
		return nil, err
	}
	var halves []HalfPatch
	for _, rec := range stopped {
		var staged []string
		for _, e := range those(found.EditsOf(rec.ID), (*claims.Edit).IsInNextCommit) {
			staged = append(staged, e.File().Name())
		}
		if len(staged) > 0 {
			halves = append(halves, HalfPatch{ID: rec.ID, Staged: slices.Compact(staged), Untouched: untouched[rec.ID]})
		}
	}
	return halves, nil
}

// stoppedShort returns the records, newest first, that have not reached all their files, and those files by id.
func stoppedShort(ws *workspace) (records []*record.Record, untouched map[int][]string) {
	untouched = map[int][]string{}
	for ref := range ws.recorder.Journal.Refs() {
		if !ref.Open {
			continue
		}
		rec, _ := ref.Read() // a record that cannot be read must not block every commit
		if rec == nil || rec.Undone || rec.AllForgotten {
			continue
		}
		if paths := ws.recorder.NotReached(rec); len(paths) > 0 {
			records = append(records, rec)
			untouched[rec.ID] = paths
		}
	}
	return records, untouched
}
