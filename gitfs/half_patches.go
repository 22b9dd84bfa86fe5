package gitfs

import (
	"context"
	"slices"

	"git-codex-patch/gitfs/internal/commit"
	"git-codex-patch/gitfs/internal/record"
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
	stopped, err = uncommitted(ctx, ws, stopped)
	if err != nil {
		return nil, err
	}
	var halves []HalfPatch
	for _, rec := range stopped {
		staged, err := stillStaged(ctx, ws, rec)
		if err != nil {
			return nil, err
		}
		if len(staged) > 0 {
			halves = append(halves, HalfPatch{ID: rec.ID, Staged: staged, Untouched: untouched[rec.ID]})
		}
	}
	return halves, nil
}

// stoppedShort returns the records, newest first, for which [notReached] finds files, and those files by id.
func stoppedShort(ws *workspace) (records []*record.Record, untouched map[int][]string) {
	untouched = map[int][]string{}
	for ref := range ws.recorder.Journal.Refs() {
		if !ref.Open {
			continue
		}
		rec, _ := ref.Read() // a record that cannot be read must not block every commit
		if rec == nil || rec.Undone {
			continue
		}
		if paths := notReached(ws, rec); len(paths) > 0 {
			records = append(records, rec)
			untouched[rec.ID] = paths
		}
	}
	return records, untouched
}

// notReached lists the files that the application rec should have changed, and that nobody has changed since.
func notReached(ws *workspace, rec *record.Record) (untouched []string) {
	if !rec.Open || rec.Undoes != 0 {
		return nil
	}
	remaining := slices.Clone(rec.Remaining)
	if !rec.Stopped {
		// It was killed, so any of its files may be as it was.
		for _, file := range rec.Files {
			asItWas := record.Remaining{Path: file.Path}
			if before, _ := rec.Load(file.Before); before != nil {
				asItWas.ID, _ = ws.blobs.ID(before)
			}
			remaining = append(remaining, asItWas)
		}
	}

	paths := make([]string, len(remaining))
	for i, file := range remaining {
		paths[i] = string(file.Path)
	}
	ids, _ := ws.recorder.Fingerprints(paths) // a file that cannot be read counts as missing
	for i, file := range remaining {
		if ids[i] == file.ID {
			untouched = append(untouched, paths[i])
		}
	}
	return untouched
}

// stillStaged lists rec's files whose entries differ both from HEAD and from before rec.
func stillStaged(ctx context.Context, ws *workspace, rec *record.Record) (paths []string, err error) {
	staged, err := ws.index.Entries(ctx, rec.Paths())
	if err != nil {
		return nil, err
	}
	head, err := ws.refs.Head(ctx)
	if err != nil {
		return nil, err
	}
	parent, err := commit.ReadParent(ctx, ws.objects, head, rec.Paths())
	if err != nil {
		return nil, err
	}
	for _, file := range rec.Files {
		path := string(file.Path)
		if !staged[path].Same(file.Index) && !staged[path].Same(parent.Entries[path]) {
			paths = append(paths, path)
		}
	}
	return paths, nil
}
