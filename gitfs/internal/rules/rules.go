// Package rules tells what git's rule files make of a path: whether .gitignore
// hides it, and how .gitattributes has its file converted on the way into the index.
//
// A file has two forms: its bytes in the worktree, and what git makes of them for
// the index. They differ under a filter such as git-crypt or LFS, an encoding, or a
// conversion of line endings. Git alone interprets the rules; this package saves
// asking where the answer is plain, and asks about rules that a patch has yet to write.
package rules

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-codex-patch/gitfs/internal/blobs"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/index"
	"git-codex-patch/gitfs/internal/osfile"
	"git-codex-patch/gitfs/internal/rootfs"
	"git-codex-patch/gitfs/internal/scratch"
	"git-codex-patch/patch"
	"git-codex-patch/patch/folders"
	"git-codex-patch/patch/fsfile"
)

// Rules are those of one worktree.
type Rules struct {
	// Git runs at the top of the worktree.
	Git git.Client
	// Location and Config lead to the rule files outside the worktree, and Config defines the filters.
	Location git.Location
	Config   git.Config
	// Worktree has the rule files.
	Worktree *rootfs.FS
	// Index and Blobs have those that are not checked out.
	Index *index.File
	Blobs *blobs.Store
	// Scratch holds what git is shown in place of the worktree, and what it converts.
	Scratch *scratch.Space
}

// File is the name of one kind of rule file.
type File string

// The kinds of rule file.
const (
	AttributesFile File = ".gitattributes"
	IgnoreFile     File = ".gitignore"
)

// Governing lists every such file that could govern one of paths.
func (f File) Governing(paths []string) []string {
	files := []string{string(f)}
	for _, dir := range slices.Sorted(maps.Keys(folders.Holding(paths))) {
		files = append(files, dir+"/"+string(f))
	}
	return files
}

// Is reports whether name is such a file. It ignores case, since the disk may.
func (f File) Is(name string) bool { return strings.EqualFold(path.Base(name), string(f)) }

// changesTo finds the transitions of one kind of rule file, by the paths that [File.Governing] gives them.
func (r *Rules) changesTo(kind File, transitions []patch.Transition) map[string]patch.Transition {
	changes := map[string]patch.Transition{}
	for _, t := range transitions {
		if !kind.Is(t.Path) {
			continue
		}
		usual := path.Join(path.Dir(t.Path), string(kind))
		if usual == t.Path || r.Config.Enabled("core.ignoreCase", false) {
			changes[usual] = t
		}
	}
	return changes
}

// shadowWorktree returns a git that works in a folder with nothing in it but the
// rule files called names, so that it can be asked about rules which the real
// worktree does not have now. choose returns each file's content, or nil for none.
func (r *Rules) shadowWorktree(names []string, choose func(name string, onDisk *fsfile.File) (*fsfile.File, error)) (git.Client, error) {
	onDisk, err := r.Worktree.ReadFiles(names)
	if err != nil {
		return git.Client{}, err
	}
	shadow, err := r.Scratch.NewFolder()
	if err != nil {
		return git.Client{}, err
	}
	for i, name := range names {
		file, err := choose(name, onDisk[i])
		if err != nil {
			return git.Client{}, err
		}
		if file == nil || file.IsLink() { // git does not follow a rule file that is a link
			continue
		}
		if err := saveWithFolders(filepath.Join(shadow, name), file); err != nil {
			return git.Client{}, err
		}
	}
	client := r.Git.With("GIT_DIR="+r.Location.GitDir, "GIT_WORK_TREE="+shadow)
	client.Dir = shadow
	return client, nil
}

func saveWithFolders(name string, file *fsfile.File) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	return osfile.Save(name, file)
}
