package stage

import (
	"context"
	"maps"
	"slices"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch"
	"git-codex-patch/patch/parallel"
)

// Decide works out each path's new entry in the index. It writes nothing.
func (s *Stager) Decide(ctx context.Context, basis Basis) (*Plan, error) {
	barriers := s.Barriers(basis)
	ignored, err := s.askIgnoreRules(ctx, basis, barriers)
	if err != nil {
		return nil, err
	}
	decisions, err := decider{stager: s, basis: basis, ignored: ignored, target: basis.Base}.decideAll(ctx, barriers)
	if err != nil {
		return nil, err
	}
	return &Plan{Basis: basis, Index: decisions, ignored: ignored, barriers: barriers}, nil
}

// DecideCommit returns plan with the decisions for a commit whose parent has the entries in parent. It writes nothing.
func (s *Stager) DecideCommit(ctx context.Context, plan *Plan, parent git.Entries) (*Plan, error) {
	d := decider{stager: s, basis: plan.Basis, ignored: plan.ignored, target: parent}
	withCommit := *plan

	hasStagedEdits := func(t patch.Transition) bool { return !parent[t.Path].Same(plan.Basis.Base[t.Path]) }
	if !slices.ContainsFunc(plan.Basis.Changes.List, hasStagedEdits) {
		// The paths themselves are as in the index, but a file above or below one of them may differ.
		withCommit.Commit = maps.Clone(plan.Index)
		d.reconcile(ctx, withCommit.Commit)
		return &withCommit, nil
	}
	decisions, err := d.decideAll(ctx, plan.barriers)
	if err != nil {
		return nil, err
	}
	withCommit.Commit = decisions
	return &withCommit, nil
}

// askIgnoreRules asks only about the paths for which the answer matters: the untracked ones, and the sources of moves.
func (s *Stager) askIgnoreRules(ctx context.Context, basis Basis, barriers map[string]Reason) (map[string]bool, error) {
	var paths []string
	for _, t := range basis.Changes.List {
		matters := basis.Base[t.Path] == nil || basis.Changes.MovedTo(t.Path) != ""
		if matters && barriers[t.Path] == "" {
			paths = append(paths, t.Path)
		}
	}
	return s.Rules.Ignored(ctx, paths, basis.Changes.List)
}

// decider applies the rules to one set of entries: the index's, or those of a commit's parent.
type decider struct {
	stager  *Stager
	basis   Basis
	ignored map[string]bool
	target  git.Entries
	isExact bool // see [Exact]
}

func (d decider) decideAll(ctx context.Context, barriers map[string]Reason) (Decisions, error) {
	list := d.basis.Changes.List
	decided := make([]Decision, len(list))
	err := parallel.Each(len(list), func(i int) (err error) {
		t := &list[i]
		if barrier := barriers[t.Path]; barrier != "" {
			decided[i] = Decision{Reason: barrier}
			return nil
		}
		decided[i], err = d.decidePath(ctx, t)
		return err
	})
	if err != nil {
		return nil, err
	}

	decisions := make(Decisions, len(list))
	for i, t := range list {
		decisions[t.Path] = decided[i]
	}
	d.reconcile(ctx, decisions)
	return decisions, nil
}

// origin is the file that a transition starts from. Both fields are nil for a new file.
type origin struct {
	source *patch.Transition // whose Before is that file
	entry  *git.Entry        // the target's entry for it, if it has one
}

func (o origin) isTracked() bool { return o.entry != nil && !o.entry.IntentToAdd }

func (d decider) originOf(t *patch.Transition) origin {
	source := d.basis.Changes.Source(t)
	if source == nil {
		return origin{}
	}
	return origin{source: source, entry: d.target[source.Path]}
}

// decidePath looks at one path alone.
func (d decider) decidePath(ctx context.Context, t *patch.Transition) (Decision, error) {
	// The source of a move is removed, unless its destination turns out to be left out; see reconcile.
	if d.basis.Changes.IsOnlyLeft(t) {
		return Decision{}, nil
	}
	if d.basis.Changes.IsChangedBack(t) {
		return Decision{Entry: d.target[t.Path]}, nil
	}
	from := d.originOf(t)
	if reason := d.whyNotForGit(t, from); reason != "" {
		return Decision{Reason: reason}, nil
	}

	decision := Decision{SourceWasClean: d.isExact && from.isTracked()}
	if from.isTracked() && !d.isExact {
		var err error
		decision.SourceWasClean, err = d.basis.Forms.Now.IsStagedAs(ctx, from.source.Path, from.source.Before, from.entry)
		if err != nil {
			return Decision{}, err
		}
	}
	hasEditsToHoldBack := from.isTracked() && !decision.SourceWasClean && !d.basis.Options.WholeFiles
	decision.IsWholeFile = !hasEditsToHoldBack

	if t.After == nil {
		// Deleting a file that the user has edited would stage the loss of those edits too.
		if hasEditsToHoldBack {
			decision.Reason = Overlap
		}
		return decision, nil
	}
	decision.Entry = d.newEntry(t, from)
	return d.withContent(ctx, decision, t, from)
}

// whyNotForGit keeps out what git add would pass over, and a file of the user's that git does not have.
func (d decider) whyNotForGit(t *patch.Transition, from origin) Reason {
	if from.source != nil && d.isIgnored(from.source.Path) {
		if d.isLetIn(from.source.Path) {
			return ""
		}
		return Ignored
	}
	if from.source != nil && !from.isTracked() && !d.basis.Options.WholeFiles {
		return Untracked
	}
	// A file that was tracked in spite of the rules stays tracked when it moves.
	wasForcedIn := from.isTracked() && d.ignored[from.source.Path]
	if d.isIgnored(t.Path) && !d.isLetIn(t.Path) && !wasForcedIn {
		return Ignored
	}
	return ""
}

func (d decider) isIgnored(path string) bool { return d.basis.passesOver(path, d.ignored) }

// isLetIn reports whether an ignored path is wanted all the same: by the option,
// or because an earlier part of the same change has staged it on purpose.
func (d decider) isLetIn(path string) bool {
	return d.basis.Options.IncludeIgnored || d.basis.Seen.Entries[path] != nil
}
