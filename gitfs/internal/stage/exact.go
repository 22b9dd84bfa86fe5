package stage

import (
	"context"
	"slices"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch"
)

// Exact is a change of the index or of a commit's parent whose content is settled already. Each Before is
// just what that holds, as the worktree would have it, so there is nothing to merge or to hold back.
type Exact struct {
	// Transitions may be none.
	Transitions []patch.Transition
	// IsWholeFile holds the paths that end up with just what the worktree has there.
	IsWholeFile map[string]bool
}

// LookExactly is [Stager.Look] for transitions and, as unchanged, any other path of also. at returns the file to list there.
func (s *Stager) LookExactly(
	ctx context.Context, transitions []patch.Transition, also Exact, at func(path string) *patch.File, opts Options,
) (Basis, error) {
	listed := NewChanges(transitions)
	all := slices.Clone(transitions)
	isAdded := map[string]bool{}
	for _, t := range also.Transitions {
		if listed.At(t.Path) == nil && !isAdded[t.Path] {
			isAdded[t.Path] = true
			file := at(t.Path)
			all = append(all, patch.Transition{Path: t.Path, Before: file, After: file})
		}
	}
	return s.Look(ctx, all, opts)
}

// DecideExactly is [Stager.Decide] for forIndex, all of whose paths basis must have.
// Whether git ignores a new file is the caller's to find out.
func (s *Stager) DecideExactly(ctx context.Context, basis Basis, forIndex Exact) (*Plan, error) {
	var moved []string
	for _, t := range slices.Concat(basis.Changes.List, forIndex.Transitions) {
		if t.From != "" && !basis.Options.IncludeIgnored {
			moved = append(moved, t.From, t.Path)
		}
	}
	ignored, err := s.Rules.Ignored(ctx, moved, basis.Changes.List)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Basis: basis, ignored: ignored, barriers: s.Barriers(basis)}
	plan.Index, err = s.decideExactly(ctx, plan, forIndex, basis.Base)
	return plan, err
}

// DecideCommitExactly is [Stager.DecideCommit] for forCommit.
func (s *Stager) DecideCommitExactly(ctx context.Context, plan *Plan, forCommit Exact, parent git.Entries) (*Plan, error) {
	decisions, err := s.decideExactly(ctx, plan, forCommit, parent)
	withCommit := *plan
	withCommit.Commit = decisions
	return &withCommit, err
}

// decideExactly keeps target's entries at the paths of plan that exact leaves alone.
func (s *Stager) decideExactly(ctx context.Context, plan *Plan, exact Exact, target git.Entries) (Decisions, error) {
	basis := plan.Basis
	basis.Changes = NewChanges(exact.Transitions)
	basis.Base = target
	d := decider{stager: s, basis: basis, ignored: plan.ignored, target: target, isExact: true}
	decisions, err := d.decideAll(ctx, plan.barriers)
	if err != nil {
		return nil, err
	}
	for _, t := range plan.Basis.Changes.List {
		decision, isDecided := decisions[t.Path]
		if !isDecided {
			decision = Decision{Entry: target[t.Path]}
		}
		decision.IsWholeFile = exact.IsWholeFile[t.Path]
		decision.SourceWasClean = false // that is about the worktree's old file, of which nothing is known here
		decisions[t.Path] = decision
	}
	return decisions, nil
}
