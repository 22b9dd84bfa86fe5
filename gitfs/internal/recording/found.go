package recording

import (
	"errors"
	"slices"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/patch"
)

// AddFound records transitions that another program has made already. staged has the entries
// that their paths had before. It adds nothing if there are no transitions.
func (r *Recorder) AddFound(rec *record.Record, origin Origin, transitions []patch.Transition, staged git.Entries) error {
	if len(transitions) == 0 {
		return nil
	}
	if err := r.NoteOrigin(rec, origin); err != nil {
		return err
	}
	rec.SetFiles(transitions)
	for _, file := range rec.Files {
		file.Index = staged[string(file.Path)]
	}
	r.hasAdded = true
	if err := r.Journal.Add(rec); err != nil {
		return failure.Wrap(failure.Record, "write the undo record", err)
	}
	isOnlyCopy := func(t patch.Transition) bool { return t.Before != nil && !r.isBlobOf(staged[t.Path], t.Before) }
	var flushErr error
	if slices.ContainsFunc(transitions, isOnlyCopy) {
		flushErr = r.Journal.Flush(rec)
	}
	return failure.Wrap(failure.Record, "finish the undo record", errors.Join(flushErr, rec.Close()))
}

// isBlobOf is false when in doubt. entry may be nil.
func (r *Recorder) isBlobOf(entry *git.Entry, file *patch.File) bool {
	id, err := r.Blobs.ID(file)
	return err == nil && entry != nil && entry.ID == id
}

// FilesLeftSince returns what the records after the one with the id follows have left at paths. It has
// nil for a file that they have removed, and no entry for a path that they have not touched.
func (r *Recorder) FilesLeftSince(follows int, paths []string) (map[string]*patch.File, error) {
	isWanted := make(map[record.Path]bool, len(paths))
	for _, path := range paths {
		isWanted[record.Path(path)] = true
	}
	left := map[string]*patch.File{}
	for ref := range r.Journal.Refs() {
		if ref.ID <= follows {
			break
		}
		rec, _ := ref.Read() // a damaged one claims no lines, and is for the user's commands to report
		if rec == nil {
			continue
		}
		for _, file := range rec.Files {
			if !isWanted[file.Path] {
				continue
			}
			after, err := rec.Load(file.After)
			if err != nil {
				return nil, failure.Wrap(failure.Record, "read a later application", err)
			}
			left[string(file.Path)] = after
			delete(isWanted, file.Path) // the newest counts
		}
	}
	return left, nil
}
