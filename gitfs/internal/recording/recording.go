// Package recording puts what an operation does into its undo record, ahead of
// each step, and gets it back out. Package record knows only the files.
package recording

import (
	"context"
	"errors"
	"maps"
	"slices"

	"git-codex-patch/gitfs/internal/blobs"
	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/refs"
	"git-codex-patch/gitfs/internal/rootfs"
	"git-codex-patch/gitfs/internal/rules"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/patch"
	"git-codex-patch/patch/folders"
	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/parallel"
)

// Recorder keeps the journal of one worktree.
type Recorder struct {
	// Journal holds the records.
	Journal record.Journal
	// Worktree is compared with them.
	Worktree *rootfs.FS
	// Refs tells which commit a record starts from.
	Refs refs.Reader
	// Blobs has the contents of the entries that staging replaces.
	Blobs *blobs.Store

	hasAdded bool
}

// Describe puts in rec the transitions of basis, and HEAD and the index before them.
func (r *Recorder) Describe(ctx context.Context, rec *record.Record, basis stage.Basis) error {
	head, err := r.Refs.Head(ctx)
	if err != nil {
		return err
	}
	rec.Head = head.Commit
	rec.SetFiles(basis.Changes.List)
	for _, file := range rec.Files {
		file.Index = basis.Base[string(file.Path)]
	}
	return nil
}

// Add saves rec as the newest record.
func (r *Recorder) Add(rec *record.Record) error {
	r.hasAdded = true
	return failure.Wrap(failure.Record, "write the undo record, so nothing was changed", r.Journal.Add(rec))
}

// AddAhead is [Recorder.Add] for transitions that are about to be written; see [Recorder.FlushIfOnlyCopy].
func (r *Recorder) AddAhead(ctx context.Context, rec *record.Record, basis stage.Basis, decisions stage.Decisions) error {
	if err := r.Add(rec); err != nil {
		return err
	}
	if err := r.FlushIfOnlyCopy(ctx, rec, basis, decisions); err != nil {
		rec.Discard()
		return err
	}
	return nil
}

// ExpireOld removes the records that are old enough to go, if this run has added one.
func (r *Recorder) ExpireOld() {
	if r.hasAdded {
		r.Journal.Expire()
	}
}

var errOnlyCopy = errors.New("git does not hold the file")

// FlushIfOnlyCopy puts rec on the disk before the transitions of basis are written, if they
// remove or overwrite content that git does not hold. A power cut could otherwise
// take both the file and its record. decisions may be nil; they only save work.
func (r *Recorder) FlushIfOnlyCopy(ctx context.Context, rec *record.Record, basis stage.Basis, decisions stage.Decisions) error {
	sources := decisions.BySource(basis.Changes)
	list := basis.Changes.List
	err := parallel.Each(len(list), func(i int) error {
		t := &list[i]
		if t.Before != nil && !indexHasOldFile(ctx, basis, t, sources[t.Path]) {
			return errOnlyCopy
		}
		return nil
	})
	if err == nil {
		return nil
	}
	return failure.Wrap(failure.Record, "flush the undo record, so nothing was changed", r.Journal.Flush(rec))
}

// indexHasOldFile is false when in doubt. known is the decision that started from t's old file, if there is one.
func indexHasOldFile(ctx context.Context, basis stage.Basis, t *patch.Transition, known stage.Decision) bool {
	entry := basis.Base[t.Path]
	if entry == nil || entry.IntentToAdd || entry.Unmerged {
		return false
	}
	// A filter may leave part of a file out, or keep it somewhere else.
	conversion, err := basis.Forms.Now.Conversion(ctx, t.Path, t.Before)
	if err != nil || conversion == rules.Rewritten {
		return false
	}
	return known.SourceWasClean || basis.IsStagedAs(ctx, t.Path, t.Before, entry)
}

// Load returns rec's transitions, and what is at their paths now. purpose is a verb for the message of a failure.
func (r *Recorder) Load(rec *record.Record, purpose string) (recorded []patch.Transition, present []*fsfile.File, err error) {
	present, err = r.Worktree.ReadFiles(rec.Paths())
	if err != nil {
		return nil, nil, failure.Wrap(patch.CodeIO, "read the files", err)
	}
	recorded, err = rec.Transitions(present)
	return recorded, present, failure.Wrap(failure.Record, purpose, err)
}

// Fingerprints identifies the present content of each path. It is empty where there is no readable file.
func (r *Recorder) Fingerprints(paths []string) ([]string, error) {
	files, _ := r.Worktree.ReadFiles(paths)
	ids := make([]string, len(paths))
	for i, file := range files {
		if file == nil {
			continue
		}
		id, err := r.Blobs.ID(file)
		if err != nil {
			return ids, err
		}
		ids[i] = id
	}
	return ids, nil
}

// FoldersToRecord lists the folders of a plan's footprint, in order.
func FoldersToRecord(folders map[string]fsfile.Folder) (list []record.Folder) {
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		folder := folders[name]
		list = append(list, record.Folder{Path: record.Path(name), Permissions: record.PermissionsOf(folder.Mode), Access: folder.Access})
	}
	return list
}

// FoldersOf returns, by path, the folders that were there before rec.
func FoldersOf(rec *record.Record) map[string]fsfile.Folder {
	folders := map[string]fsfile.Folder{}
	for _, folder := range rec.Folders {
		folders[string(folder.Path)] = fsfile.Folder{Mode: folder.Permissions.Mode(), Access: folder.Access}
	}
	return folders
}

// addedPaths lists the files of rec that were not there before it.
func addedPaths(rec *record.Record) (paths []string) {
	for _, file := range rec.Files {
		if file.Before == nil {
			paths = append(paths, string(file.Path))
		}
	}
	return paths
}

// FoldersBefore is [FoldersOf] for several records, oldest first. It leaves out a folder that one of them made and a later one found.
func FoldersBefore(records []*record.Record) map[string]fsfile.Folder {
	before := map[string]fsfile.Folder{}
	for _, rec := range slices.Backward(records) {
		for made := range folders.Holding(addedPaths(rec)) {
			delete(before, made)
		}
		maps.Copy(before, FoldersOf(rec))
	}
	return before
}
