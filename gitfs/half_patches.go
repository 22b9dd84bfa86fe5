package gitfs

import (
	"context"
	"slices"

	"git-codex-patch/gitfs/internal/record"
)

// HalfPatch is a stopped application that the next commit would hold half of.
type HalfPatch struct {
	ID int
	// Staged are the files that it changed, and Untouched those that it should have.
	Staged, Untouched []string
}

// HalfPatches finds the stopped applications whose delta is still staged while a
// file of their remaining hunks has not changed since. It only reads.
func (r *Repository) HalfPatches(ctx context.Context) ([]HalfPatch, error) {
	r, err := r.Reload(ctx)
	if err != nil {
		return nil, err
	}
	if !r.IsGit() {
		return nil, r.unusable
	}
	s := r.beginReading(ctx)
	defer s.end()
	var records []*record.Record
	untouched := map[*record.Record][]string{}
	for ref := range s.journal.Refs() {
		if !ref.Open {
			continue
		}
		// A record that cannot be read must not block every commit.
		if rec, _ := ref.Read(); rec != nil && !rec.Undone {
			if untouched[rec] = s.unfinished(rec); len(untouched[rec]) > 0 {
				records = append(records, rec)
			}
		}
	}
	if len(records) == 0 {
		return nil, nil
	}
	records, err = s.uncommitted(records)
	if err != nil {
		return nil, err
	}
	var halves []HalfPatch
	for _, rec := range records {
		staged, err := s.stillStaged(rec)
		if err != nil {
			return nil, err
		}
		if len(staged) > 0 {
			halves = append(halves, HalfPatch{rec.ID, staged, untouched[rec]})
		}
	}
	return halves, nil
}

// unfinished lists the files that rec should have changed and that have not changed since.
func (s *session) unfinished(rec *record.Record) (untouched []string) {
	if !rec.Open || rec.Undoes != 0 {
		return nil
	}
	remaining := slices.Clone(rec.Remaining)
	if !rec.Stopped {
		// It was killed, so any of its files may be as it was.
		for _, file := range rec.Files {
			pending := record.Remaining{Path: file.Path}
			if before, _ := rec.Load(file.Before); before != nil {
				pending.ID, _ = s.location.Format.BlobID(before)
			}
			remaining = append(remaining, pending)
		}
	}
	paths := make([]string, len(remaining))
	for i, file := range remaining {
		paths[i] = string(file.Path)
	}
	ids, _ := s.fingerprints(paths)
	for i, file := range remaining {
		if ids[i] == file.ID {
			untouched = append(untouched, paths[i])
		}
	}
	return untouched
}

// stillStaged lists rec's files whose entries differ both from HEAD and from before rec.
func (s *session) stillStaged(rec *record.Record) (staged []string, err error) {
	index, err := s.index.Entries(s.ctx, rec.Paths())
	if err != nil {
		return nil, err
	}
	committed, err := s.readCommitted(rec.Paths())
	for _, file := range rec.Files {
		if path := string(file.Path); !index[path].Same(file.Index) && !index[path].Same(committed.base[path]) {
			staged = append(staged, path)
		}
	}
	return staged, err
}
