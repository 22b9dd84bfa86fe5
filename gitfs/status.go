package gitfs

import (
	"context"
	"errors"

	"git-codex-patch/patch"
)

// Status is the work that applications have left uncommitted. Its lists are never nil.
type Status struct {
	// Applications are those that are uncommitted, rewritten or stopped, or only in the index, oldest first.
	Applications []PendingApplication `json:"applications"`
	// Files are those that they have such edits in, by path.
	Files []FileStatus `json:"files"`
	// Others are the other paths that git status lists. No application has a part in their changes.
	Others []string `json:"others"`
}

// PendingApplication is an application with its uncommitted part.
type PendingApplication struct {
	// Application is as in the log.
	Application
	// Paths are where its uncommitted and rewritten edits are now.
	Paths []string `json:"paths"`
	// Added and Removed count the lines of those edits.
	Added   int `json:"added"`
	Removed int `json:"removed"`
	// NotReached is for one that stopped: the files of its other hunks that nobody has changed since.
	// While there are any, a commit of it needs Force.
	NotReached []string `json:"notReached,omitempty"`
}

// FileStatus says whose lines a changed file holds.
type FileStatus struct {
	// Op, Path and From are the change that a commit would make.
	Op   patch.Op `json:"op"`
	Path string   `json:"path"`
	From string   `json:"from,omitempty"`
	// Applications have uncommitted or rewritten edits in it, oldest first.
	Applications []int `json:"applications"`
	// Added and Removed count the lines of those edits, less what cancels out.
	Added   int `json:"added"`
	Removed int `json:"removed"`
	// Binary is set if there are no lines to count.
	Binary bool `json:"binary,omitempty"`
	// OwnLines is set if it also has uncommitted changes that no application made.
	OwnLines bool `json:"ownLines"`
	// Staged says how many of the edits the index holds.
	Staged Extent `json:"staged"`
	// Reason, if set, is why a commit cannot take the edits. With Ignored it leaves them out; with any other it is refused.
	Reason Reason `json:"reason,omitempty"`
	// Rewritten are the edits that need a decision before a commit.
	Rewritten []Edit `json:"rewritten,omitempty"`
	// OnlyStaged are the applications with lines that only the index still holds. Stage and Commit unstage those.
	OnlyStaged []int `json:"onlyStaged,omitempty"`
	// Problem is set if the file or its record could not be read. Its edits cannot be committed.
	Problem string `json:"problem,omitempty"`
}

// Extent is how much of something is so.
type Extent string

// The extents.
const (
	None Extent = "none"
	Some Extent = "some"
	All  Extent = "all"
)

// Status reports the uncommitted work. No one file can make it fail.
func (r *Repository) Status(ctx context.Context) (*Status, error) {
	return nil, errors.ErrUnsupported
}
