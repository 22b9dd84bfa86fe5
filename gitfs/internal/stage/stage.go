// Package stage carries a change of the worktree over to the index, and to the
// next commit, without the user's own edits to the same files.
//
// It goes in three steps, each of which returns a new value:
//
//	Stager.Look      transitions -> Basis    what the index says about their paths
//	Stager.Decide    Basis -> Plan           one Decision per path; nothing is written
//	Stager.Run       Plan -> final Plan      stores the blobs, then replaces the index
//
// The rules themselves are in decide.go and reconcile.go.
package stage

import (
	"context"
	"errors"

	"git-codex-patch/gitfs/internal/blobs"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/githook"
	"git-codex-patch/gitfs/internal/index"
	"git-codex-patch/gitfs/internal/merge"
	"git-codex-patch/gitfs/internal/rootfs"
	"git-codex-patch/gitfs/internal/rules"
)

// Stager stages in one worktree.
type Stager struct {
	// Config says whether the disk's modes and links can be believed.
	Config git.Config
	// Worktree is looked at for stat data and nested repositories. New content comes from the transitions.
	Worktree *rootfs.FS
	// Index is read and replaced.
	Index *index.File
	// Blobs has the old entries' contents, and takes the new ones.
	Blobs *blobs.Store
	// Rules say what is ignored and what is converted.
	Rules *rules.Rules
	// Merger puts a change into an entry that lacks the user's edits.
	Merger merge.Merger
	// Hooks is told when the index has changed. Only writing needs it.
	Hooks githook.Runner
}

// Job is one staging, of files that are written already.
type Job struct {
	// Plan is what was decided beforehand. If it is nil, DecideAgain is asked first.
	Plan *Plan
	// DecideAgain, if set, gives a new plan when a git add has got in between.
	DecideAgain func() (*Plan, error)
	// Note, if set, is given the final plan before the index changes, so that a crash in between can be undone.
	Note func(*Plan) error
}

// Run is the staging sequence. It returns the plan that it has staged, in which every entry has its id.
func (s *Stager) Run(ctx context.Context, job Job) (*Plan, error) {
	const mostAttempts = 3
	plan := job.Plan
	for attempt := 1; ; attempt++ {
		var err error
		if plan == nil {
			plan, err = job.DecideAgain()
			if err != nil {
				return nil, err
			}
		}
		final, err := s.runOnce(ctx, plan, job.Note)
		canRetry := job.DecideAgain != nil && attempt < mostAttempts
		if !errors.Is(err, index.ErrRestaged) || !canRetry {
			return final, err
		}
		plan = nil
	}
}

func (s *Stager) runOnce(ctx context.Context, plan *Plan, note func(*Plan) error) (*Plan, error) {
	final, err := s.store(ctx, plan)
	if err != nil {
		return nil, err
	}
	updates := s.indexUpdates(final)
	if note != nil {
		if err := note(final); err != nil {
			return nil, err
		}
	}
	if err := s.UpdateIndex(ctx, final.Basis.Seen, updates); err != nil {
		return nil, err
	}
	return final, nil
}

// UpdateIndex makes the updates, provided that their paths are still as seen.
func (s *Stager) UpdateIndex(ctx context.Context, seen index.View, updates []git.Update) error {
	if len(updates) == 0 {
		return nil
	}
	if err := s.Index.Update(ctx, seen, updates); err != nil {
		return err
	}
	_ = s.Hooks.Run(ctx, nil, "post-index-change", "0", "0") // as in git, it cannot fail the command
	return nil
}
