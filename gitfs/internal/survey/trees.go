package survey

import (
	"context"
	"slices"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"git-codex-patch/gitfs/internal/blobs"
	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/odb"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/rules"
	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/parallel"
)

// trees gives the files of the worktree, and git's blobs in the form that the worktree would have them in.
type trees struct {
	surveyor        *Surveyor
	onDisk          *onDisk
	inHead, inIndex git.Entries
	converter       *rules.Converter

	// recorded has, for a blob, the first record that found it staged.
	recorded map[blobAt]recordedFile
	// removedWhileSkipped has the files that an application found on disk and took away, although they were marked skip-worktree.
	removedWhileSkipped map[string]bool
	versions            sync.Map // of *parallel.Lazy[*claims.Version], by blobAt; the worktree's file has no id
}

// blobAt is a blob at a path, whose attributes decide its form.
type blobAt struct {
	path, id string
	mode     filemode.FileMode
}

func (s *Surveyor) readTrees(ctx context.Context, head *odb.Tree, read *onDisk, records []*record.Record) (*trees, error) {
	inHead, err := head.Entries(ctx, read.names)
	if err != nil {
		return nil, err
	}
	inIndex, err := s.Index.Entries(ctx, slices.Concat(read.names, rules.AttributesFile.Governing(read.names)))
	if err != nil {
		return nil, err
	}
	t := &trees{
		surveyor: s, onDisk: read, inHead: inHead, inIndex: inIndex,
		converter: s.Rules.Converter(read.names, inIndex), recorded: map[blobAt]recordedFile{},
		removedWhileSkipped: map[string]bool{},
	}
	for _, rec := range records {
		for _, file := range rec.Files {
			if !hasContent(file.Index) || file.Before == nil {
				continue
			}
			if file.After == nil && file.Index.SkipWorktree {
				t.removedWhileSkipped[string(file.Path)] = true
			}
			key := blobAt{string(file.Path), file.Index.ID, file.Index.Mode}
			if _, known := t.recorded[key]; !known {
				t.recorded[key] = recordedFile{rec, file}
			}
		}
	}
	return t, nil
}

func hasContent(entry *git.Entry) bool {
	return entry != nil && !entry.IntentToAdd && entry.Mode != filemode.Submodule
}

// input returns partial with the three trees.
func (t *trees) input(ctx context.Context, partial claims.Input) claims.Input {
	partial.Worktree = func(path string) (*claims.Version, error) {
		// A file that a sparse checkout leaves out has not been deleted.
		entry := t.inIndex[path]
		if entry != nil && entry.SkipWorktree && t.onDisk.isMissing(path) && !t.removedWhileSkipped[path] {
			return t.ofEntry(ctx, path, entry)
		}
		return t.inWorktree(path)
	}
	partial.Head = func(path string) (*claims.Version, error) { return t.ofEntry(ctx, path, t.inHead[path]) }
	partial.Index = func(path string) (*claims.Version, error) { return t.ofEntry(ctx, path, t.inIndex[path]) }
	partial.BlobID = func(tree claims.Tree, path string) string {
		entries := t.inHead
		if tree == claims.Index {
			entries = t.inIndex
		}
		if entries[path] == nil {
			return ""
		}
		return entries[path].ID
	}
	conversionAt := func(path string) rules.Conversion {
		conversion, _ := t.converter.Conversion(ctx, path, fsfile.NewText(0, "\r\n")) // a failure comes up again when staging
		return conversion
	}
	partial.IgnoresCR = func(path string) bool { return conversionAt(path) == rules.LineEndings }
	partial.IsFiltered = func(path string) bool { return conversionAt(path) == rules.Rewritten }
	return partial
}

func (t *trees) once(key blobAt, read func() (*claims.Version, error)) (*claims.Version, error) {
	lazy, _ := t.versions.LoadOrStore(key, new(parallel.Lazy[*claims.Version]))
	return lazy.(*parallel.Lazy[*claims.Version]).Get(read)
}

func (t *trees) inWorktree(path string) (*claims.Version, error) {
	if err := t.onDisk.errors[path]; err != nil {
		return nil, err
	}
	return t.once(blobAt{path: path}, func() (*claims.Version, error) { return claims.VersionOf(t.onDisk.files[path]) })
}

func (t *trees) ofEntry(ctx context.Context, path string, entry *git.Entry) (*claims.Version, error) {
	if !hasContent(entry) {
		return nil, nil
	}
	key := blobAt{path, entry.ID, entry.Mode}
	return t.once(key, func() (*claims.Version, error) {
		onDisk := t.onDisk.files[path]
		staged := t.inIndex[path]
		if onDisk != nil && entry.Same(staged) && staged.Describes(onDisk.Stat) {
			return t.inWorktree(path)
		}
		if recorded := t.fromRecord(key); recorded != nil {
			return recorded, nil
		}
		// Hashing the worktree's file is much quicker than unpacking a blob, and a staged file is often just that.
		if onDisk != nil && entry.Same(staged) && t.hasID(onDisk, entry.ID) {
			return t.inWorktree(path)
		}
		file, err := t.checkOut(ctx, path, entry)
		if err != nil {
			return nil, err
		}
		return claims.VersionOf(file)
	})
}

// recordedFile is one file of a record.
type recordedFile struct {
	rec  *record.Record
	file *record.File
}

// fromRecord returns the file that an application found, if that was the blob. That is
// several times as quick as unpacking the blob, and needs no filter, which may be gone by now.
func (t *trees) fromRecord(blob blobAt) *claims.Version {
	recorded, known := t.recorded[blob]
	if !known {
		return nil
	}
	version := versionOf(recorded.rec, recorded.file.Before)
	if staged := recorded.file.Staged; staged != nil {
		if staged.Saved != nil {
			return nil
		}
		return version
	}
	before, err := version.Load()
	if err != nil || !t.hasID(before, blob.id) {
		return nil
	}
	return version
}

func (t *trees) hasID(file *fsfile.File, id string) bool {
	actual, err := t.surveyor.Blobs.ID(file)
	return err == nil && actual == id
}

func (t *trees) checkOut(ctx context.Context, path string, entry *git.Entry) (*fsfile.File, error) {
	file, err := t.converter.ToWorktreeForm(ctx, path, entry, t.onDisk.files[path])
	if err != nil {
		return nil, err
	}
	// Where the disk has no links, git checks one out as a plain file.
	if file.IsLink() && !t.surveyor.Config.Enabled("core.symlinks", true) {
		return file.WithMode(blobs.ModeOf(&git.Entry{Mode: filemode.Regular})), nil
	}
	return file, nil
}

// InWorktree returns the file that the survey has found at one of its paths, or nil.
func (s *Survey) InWorktree(path string) *fsfile.File {
	if s.trees == nil {
		return nil
	}
	return s.trees.onDisk.files[path]
}

// FileOf returns an entry at one of the survey's paths as the worktree would have it, or nil if it has no content.
func (s *Survey) FileOf(ctx context.Context, path string, entry *git.Entry) (*fsfile.File, error) {
	version, err := s.trees.ofEntry(ctx, path, entry)
	if version == nil || err != nil {
		return nil, err
	}
	return version.Load()
}
