// Package merge carries a change over to a file that has changes of its own.
package merge

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/osfile"
	"git-codex-patch/gitfs/internal/scratch"
	"git-codex-patch/patch"
	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/linediff"
)

// Merger is safe for concurrent use.
type Merger struct {
	// Git merges the changes that are near each other. Its verdict is what overlap means.
	Git git.Client
	// Scratch holds the files for it.
	Scratch *scratch.Space
}

// Carry makes the change from base to changed in other. It returns nil if that
// overlaps other's own changes, or if the files have no lines to merge. Any of the three may be nil.
func (m Merger) Carry(ctx context.Context, base, changed, other *fsfile.File) (*fsfile.File, error) {
	if changed.Equal(base) || changed.Equal(other) {
		return other, nil
	}
	if other.Equal(base) {
		return changed, nil
	}

	all := []*fsfile.File{base, changed, other}
	if slices.ContainsFunc(all, hasNoLines) {
		return nil, nil
	}
	if merged := linediff.MergeApart(base, changed, other); merged != nil {
		return merged, nil
	}
	if slices.ContainsFunc(all, hasTooManyLinesForGit) {
		return nil, nil
	}
	return m.byGit(ctx, base, changed, other)
}

func hasNoLines(file *fsfile.File) bool {
	if file == nil || file.IsLink() {
		return true
	}
	return file.IsBinary() || file.Size() >= patch.MaxFileSize
}

func hasTooManyLinesForGit(file *fsfile.File) bool {
	const mostLines = 2_000_000 // git takes some 160 bytes of memory for each
	return file.Size() > mostLines && linediff.Lines(file) > mostLines
}

func (m Merger) byGit(ctx context.Context, base, changed, other *fsfile.File) (*fsfile.File, error) {
	dir, err := m.Scratch.NewFolder()
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()

	in := func(name string) string { return filepath.Join(dir, name) }
	for name, file := range map[string]*fsfile.File{"base": base, "changed": changed, "other": other} {
		if err := osfile.Save(in(name), file); err != nil {
			return nil, err
		}
	}
	merged, clean, err := m.Git.MergeFiles(ctx, in("other"), in("base"), in("changed"))
	if !clean {
		return nil, err
	}
	return fsfile.New(other.Mode, merged), nil
}
