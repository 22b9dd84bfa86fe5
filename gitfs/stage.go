package gitfs

import (
	"context"
	"errors"
)

// StageEditsOptions control [Repository.Stage].
type StageEditsOptions struct {
	// Selection, RewriteOptions and StageOptions are as for a commit.
	Selection Selection
	RewriteOptions
	StageOptions
	// Feedback tells of the progress.
	Feedback
	// Force stages a stopped application too.
	Force bool
}

// Stage puts the selected uncommitted edits into the index, and nothing else. The result's
// delta is what it has changed there. The result is never nil.
func (r *Repository) Stage(ctx context.Context, opts StageEditsOptions) (*Result, error) {
	return noResult(), errors.ErrUnsupported
}
