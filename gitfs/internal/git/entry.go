package git

import (
	"io/fs"

	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// Entry is a path's state in an index or a tree. A nil *Entry means that it is not there.
type Entry struct {
	Mode            filemode.FileMode `json:"mode"`
	ID              string            `json:"id"`
	AssumeUnchanged bool              `json:"assumeUnchanged,omitempty"`
	IntentToAdd     bool              `json:"intentToAdd,omitempty"`
	SkipWorktree    bool              `json:"skipWorktree,omitempty"`
	Unmerged        bool              `json:"unmerged,omitempty"`

	Stat *StatData `json:"-"` // nil unless it can be trusted
}

// Same reports whether both are absent or stand for the same content and mode.
func (e *Entry) Same(other *Entry) bool {
	if e == nil || other == nil {
		return e == other
	}
	return e.Mode == other.Mode && e.ID == other.ID && e.IntentToAdd == other.IntentToAdd && e.Unmerged == other.Unmerged
}

// Describes reports whether git would take the file as unchanged without reading it.
func (e *Entry) Describes(info fs.FileInfo) bool {
	return e.Stat != nil && info != nil && *e.Stat == StatOf(info)
}

// Entries answers a query by path. It also holds any entry that is a parent or a child of a queried path.
type Entries map[string]*Entry

// Update sets or removes the entry of one path.
type Update struct {
	Path  string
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
