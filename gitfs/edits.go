package gitfs

import (
	"context"
	"errors"

	"git-codex-patch/patch"
)

// Edit is one run of lines that an application changed, or a file that it added, deleted or moved.
type Edit struct {
	// ID is what [Selection.Edits] takes.
	ID EditID `json:"-"`
	// Application is the id of the one that made it.
	Application int `json:"application"`
	// Op is Update for a run of lines.
	Op patch.Op `json:"op"`
	// Path is where the file is now, from the top of the worktree. From is where a move took it from.
	Path string `json:"path"`
	From string `json:"from,omitempty"`
	// State is Uncommitted, Rewritten, Committed or Absent.
	State State `json:"state"`
	// Staged is set if the index holds the edit. An absent edit that is staged is only there.
	Staged bool `json:"staged"`
	// Line is where the run starts in the worktree's file, from 1.
	Line int `json:"line"`
	// Removed and Added are whole lines. For a rewritten edit they are as the patch had them.
	Removed string `json:"removed"`
	Added   string `json:"added"`
	// Now is what stands in the place of a rewritten edit.
	Now string `json:"now,omitempty"`
	// Above and Below are up to three lines of the worktree's file on either side.
	Above string `json:"-"`
	Below string `json:"-"`
	// Binary is set for content that has no lines. The texts are then empty.
	Binary bool `json:"binary,omitempty"`
}

// EditID names an edit for as long as its application is recorded.
type EditID struct {
	application int
	path        string
	at, hook    int
}

// Purpose is what edits are listed for.
type Purpose int

// The purposes of [Repository.Edits].
const (
	ToCommit Purpose = iota // the uncommitted and rewritten edits
	ToStage                 // those of them that the index lacks
	ToUndo                  // those in the worktree or the index; of the newest application if nothing is selected
)

// Edits lists the selected edits that an operation would act on, by file and then by line, so
// that a person can choose among them. It only reads.
func (r *Repository) Edits(ctx context.Context, selection Selection, purpose Purpose) ([]Edit, error) {
	return nil, errors.ErrUnsupported
}
