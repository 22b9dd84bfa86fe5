package gitfs

import (
	"context"
	"errors"

	"git-codex-patch/patch"
)

// ShowOptions control [Repository.Show].
type ShowOptions struct {
	// Selection, RewriteOptions and StageOptions are as for a commit.
	Selection Selection
	RewriteOptions
	StageOptions
}

// Shown is edits in a form for [Repository.WriteDiff].
type Shown struct {
	// Delta is what a commit would take, against HEAD and in the form that git stores.
	Delta patch.Delta
	// AsApplied is set instead if applications are selected of which no commit can be made, as
	// when they are committed already. Each has its Delta, cut down to the pathspecs. The oldest is first.
	AsApplied []Application
	// Notes say what is not shown, and why.
	Notes []string
}

// Show returns the selected edits. No one file can make it fail.
func (r *Repository) Show(ctx context.Context, opts ShowOptions) (*Shown, error) {
	return nil, errors.ErrUnsupported
}
