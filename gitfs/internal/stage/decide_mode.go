package stage

import (
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch"
)

// newEntry returns the entry for t's new file, without its id.
func (d decider) newEntry(t *patch.Transition, from origin) *git.Entry {
	entry := &git.Entry{Mode: d.newMode(t, from)}
	if previous := d.basis.Base[t.Path]; previous != nil {
		entry.AssumeUnchanged = previous.AssumeUnchanged
	}
	return entry
}

// newMode keeps the mode that git has, so that a user's own chmod stays unstaged.
func (d decider) newMode(t *patch.Transition, from origin) filemode.FileMode {
	if t.After.IsLink() {
		return filemode.Symlink
	}
	old := from.entry
	if from.source == nil && d.basis.Changes.MovedTo(t.Path) == "" {
		old = d.basis.Base[t.Path] // of a tracked file that the user had deleted
	}

	mode := filemode.Regular
	if old != nil && old.Mode != filemode.Symlink {
		mode = old.Mode
	}
	// Where the disk has no links, git checks one out as a plain file, and it stays a link in the index.
	if old != nil && old.Mode == filemode.Symlink && !d.stager.Config.Enabled("core.symlinks", true) {
		return filemode.Symlink
	}

	isNew := old == nil || from.source == nil
	changesMode := !isNew && !d.isExact && from.source.Before.IsExecutable() != t.After.IsExecutable()
	takesFilesMode := isNew || d.basis.Options.WholeFiles || changesMode
	if !takesFilesMode || !d.stager.Config.Enabled("core.fileMode", true) {
		return mode
	}
	if t.After.IsExecutable() {
		return filemode.Executable
	}
	return filemode.Regular
}
