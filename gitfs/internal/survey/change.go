package survey

import (
	"context"

	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/index"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/patch"
	"git-codex-patch/patch/parallel"
)

// Change says path by path what outcomes, which are for tree, say file by file.
func (s *Survey) Change(ctx context.Context, tree claims.Tree, outcomes []claims.Outcome) (stage.Exact, error) {
	change := stage.Exact{IsWholeFile: map[string]bool{}}
	places := map[string]int{}
	touch := func(path string) *patch.Transition {
		if _, known := places[path]; !known {
			places[path] = len(change.Transitions)
			change.Transitions = append(change.Transitions, patch.Transition{Path: path})
		}
		return &change.Transitions[places[path]]
	}
	var arrivals []claims.Outcome
	for _, o := range outcomes {
		if o.Path != "" {
			change.IsWholeFile[o.Path] = o.IsAsInWorktree && o.Path == o.File.Path(claims.Worktree)
		}
		if !o.Changes() {
			continue
		}
		for _, path := range o.Vacated() {
			touch(path)
		}
		if o.Path != "" {
			touch(o.Path)
			arrivals = append(arrivals, o)
		}
	}

	err := parallel.Each(len(change.Transitions), func(i int) (err error) {
		t := &change.Transitions[i]
		t.Before, err = s.FileIn(ctx, tree, t.Path)
		return err
	})
	if err != nil {
		return stage.Exact{}, err
	}
	for _, o := range arrivals {
		t := touch(o.Path)
		t.After, err = s.contentOf(ctx, tree, o, change)
		if err != nil {
			return stage.Exact{}, err
		}
		if o.From != o.Path {
			t.From = o.From
		}
	}
	return change, nil
}

// contentOf gives a file that only moves the very bytes of its source, by which a plain rename is known.
func (s *Survey) contentOf(ctx context.Context, tree claims.Tree, o claims.Outcome, change stage.Exact) (*patch.File, error) {
	if o.Content != nil {
		return o.Content, nil
	}
	source, err := s.FileIn(ctx, tree, o.From)
	if err != nil || !change.IsWholeFile[o.Path] {
		return source.WithStat(nil), err
	}
	return source.WithStat(s.InWorktree(o.Path).Stat), nil
}

// FileIn returns what a tree has at one of the survey's paths, as the worktree would have it, or nil.
func (s *Survey) FileIn(ctx context.Context, tree claims.Tree, path string) (*patch.File, error) {
	switch tree {
	case claims.Head:
		return s.FileOf(ctx, path, s.InHead[path])
	case claims.Index:
		return s.FileOf(ctx, path, s.InIndex[path])
	}
	return s.InWorktree(path), nil
}

// CheckIndex fails if someone has staged one of the paths of transitions since the survey. now is what the index has.
func (s *Survey) CheckIndex(now git.Entries, transitions []patch.Transition) error {
	for _, t := range transitions {
		if !now[t.Path].Same(s.InIndex[t.Path]) {
			return index.ErrRestaged
		}
	}
	return nil
}
