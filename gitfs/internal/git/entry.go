package git

import (
	"io/fs"

	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// Entry is a path's state in an index or a tree. A nil *Entry means that it is not there.
// Its JSON is part of the record format.
type Entry struct {
	// Mode tells a file from an executable, a link, a folder and a submodule.
	Mode filemode.FileMode `json:"mode"`
	// ID names the object, in hexadecimal.
	ID string `json:"id"`
	// AssumeUnchanged is set by git update-index --assume-unchanged.
	AssumeUnchanged bool `json:"assumeUnchanged,omitempty"`
	// IntentToAdd is set by git add -N. The ID is then that of the empty blob.
	IntentToAdd bool `json:"intentToAdd,omitempty"`
	// SkipWorktree is set by a sparse checkout, or by git update-index --skip-worktree.
	SkipWorktree bool `json:"skipWorktree,omitempty"`
	// Unmerged is set for a path in conflict. Mode and ID are then those of one of its stages.
	Unmerged bool `json:"unmerged,omitempty"`

	// Stat is what the index remembers of the worktree's file. It is nil unless it can be trusted.
	Stat *StatData `json:"-"`
}

// Same reports whether both are absent or stand for the same content and mode.
func (e *Entry) Same(other *Entry) bool {
	if e == nil || other == nil {
		return e == other
	}
	sameObject := e.Mode == other.Mode && e.ID == other.ID
	sameState := e.IntentToAdd == other.IntentToAdd && e.Unmerged == other.Unmerged
	return sameObject && sameState
}

// Describes reports whether git would take the file as unchanged without reading it.
func (e *Entry) Describes(info fs.FileInfo) bool {
	return e.Stat != nil && info != nil && *e.Stat == StatOf(info)
}

// Entries answers a query by path. It also holds any entry that is a parent or a child of a queried path.
type Entries map[string]*Entry

// Update sets or removes the entry of one path.
type Update struct {
	// Path starts at the top of the worktree, and has slashes.
	Path string
	// Entry is nil to remove the path.
	Entry *Entry
	// Stat describes the worktree's file, if that is known to hold the entry's content.
	Stat fs.FileInfo
}

// PathsOf lists the paths of updates, in order.
func PathsOf(updates []Update) []string {
	paths := make([]string, len(updates))
	for i, update := range updates {
		paths[i] = update.Path
	}
	return paths
}
