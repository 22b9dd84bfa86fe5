package gitfs

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/gitfs/internal/survey"
	"git-codex-patch/patch"
)

// These are the steps that Status, Show, Stage and Commit share.

// taking is the selected edits, on their way into the index or a commit.
type taking struct {
	ws           *workspace
	survey       *survey.Survey
	applications []*record.Record // those that the selection names
	edits        chosen
	rewrites     RewriteOptions
	opts         StageOptions
	// ignored are the files that git passes over, or that come from one. Their edits are not among edits, unless the options say so.
	ignored map[*claims.File]bool
	leftOut []*claims.File // those of them that have selected edits
}

// newTaking surveys all applications and picks from their edits. It writes nothing.
func newTaking(ctx context.Context, ws *workspace, selection Selection, rewrites RewriteOptions, opts StageOptions) (*taking, error) {
	if rewrites.AsApplied && rewrites.WithEdits {
		return nil, errors.New("AsApplied and WithEdits exclude each other")
	}
	ledger, err := ws.surveyor.Open(ctx, selection.firstNamed())
	if err != nil {
		return nil, err
	}
	t := &taking{ws: ws, rewrites: rewrites, opts: opts}
	t.applications, err = selection.applicationsIn(ledger)
	if err != nil {
		return nil, cmp.Or(errors.Join(ledger.Damaged...), err) // what is missing may be what is damaged
	}
	t.survey, err = ws.surveyor.All(ctx, ledger)
	if err != nil {
		return nil, err
	}
	t.edits, err = selection.editsIn(ctx, ws, t.survey, t.applications)
	if err != nil {
		return nil, err
	}
	t.ignored, err = ignoredFiles(ctx, ws, t.survey)
	if err != nil {
		return nil, err
	}
	if !opts.IncludeIgnored {
		t.leaveOutIgnored()
	}
	return t, nil
}

// ignoredFiles finds the files with pending edits that git passes over, or that have come from one.
func ignoredFiles(ctx context.Context, ws *workspace, found *survey.Survey) (map[*claims.File]bool, error) {
	suspects := map[*claims.File][]string{}
	var names []string
	for _, file := range found.Files {
		if slices.ContainsFunc(file.Edits, (*claims.Edit).IsPending) {
			suspects[file] = untrackedNames(file)
			names = append(names, suspects[file]...)
		}
	}
	isIgnored, err := ws.rules.IgnoredAnywhere(ctx, names)
	if err != nil {
		return nil, err
	}
	ignored := map[*claims.File]bool{}
	for file, names := range suspects {
		ignored[file] = slices.ContainsFunc(names, func(name string) bool { return isIgnored[name] })
	}
	return ignored, nil
}

// untrackedNames are those that make a file ignored if the rules match them. One that it is staged under does not.
func untrackedNames(file *claims.File) []string {
	committed, staged := file.Path(claims.Head), file.Path(claims.Index)
	switch {
	case committed == "":
		return slices.DeleteFunc(slices.Clone(file.Names()), func(name string) bool { return name == staged })
	case staged == "" && committed == file.Path(claims.Worktree):
		return []string{committed} // after git rm --cached
	}
	return nil
}

// leaveOutIgnored also spares the tracked file that an ignored one was moved over, whose removal has the key of that move.
// A tracked file that was moved over an ignored one is not spared: as with any move to an ignored path, its removal is taken.
func (t *taking) leaveOutIgnored() {
	moves := map[claims.Key]bool{}
	for _, file := range t.survey.Files {
		selected := those(file.Edits, t.edits.has)
		if !t.ignored[file] || len(selected) == 0 {
			continue
		}
		if slices.ContainsFunc(selected, (*claims.Edit).IsStillToCommit) {
			t.leftOut = append(t.leftOut, file)
		}
		for _, e := range selected {
			delete(t.edits, e)
			if e.Op == patch.Move {
				moves[e.Key] = true
			}
		}
	}
	maps.DeleteFunc(t.edits, func(e *claims.Edit, _ bool) bool { return moves[e.Key] })
}

// into returns what the selected edits make of each file in a tree.
func (t *taking) into(tree claims.Tree) []claims.Outcome {
	return claims.Take(t.survey.Files, tree, t.edits.has, func(file *claims.File) claims.Scope {
		// Git has no older version of an ignored file to put an edit into.
		isLetIn := t.ignored[file] && t.opts.IncludeIgnored && !file.IsAdded()
		switch {
		case t.opts.WholeFiles || isLetIn:
			return claims.WholeFiles
		case t.rewrites.WithEdits:
			return claims.WithEdits
		case t.rewrites.AsApplied:
			return claims.AsApplied
		}
		return claims.JustEdits
	})
}

// obstacles returns every reason why outcomes cannot be staged or committed. verb is one of those two.
func (t *taking) obstacles(outcomes []claims.Outcome, verb string, force bool) error {
	if len(t.survey.Damaged) > 0 {
		return errors.Join(t.survey.Damaged...)
	}
	refusals := t.refusals(outcomes, verb)
	if !force {
		refusals = append(t.stoppedHalfway(outcomes, verb), refusals...)
	}
	if len(refusals) > 0 {
		return refusals
	}
	return nil
}

// takenBy lists the edits that outcomes put in.
func takenBy(outcomes []claims.Outcome) (taken []*claims.Edit) {
	for _, o := range outcomes {
		taken = append(taken, o.Edits...)
	}
	return taken
}

// recordsOf returns the records of edits, oldest first.
func recordsOf(found *survey.Survey, edits []*claims.Edit) (records []*record.Record) {
	for _, id := range applicationsOf(edits) {
		records = append(records, found.Record(id))
	}
	return records
}

// plan returns the plan whose changes are primary, and whose decisions for the index are forIndex.
func (t *taking) plan(ctx context.Context, primary, forIndex stage.Exact) (*stage.Plan, error) {
	basis, err := t.ws.stager.LookExactly(ctx, primary.Transitions, forIndex, t.survey.InWorktree, stage.Options(t.opts))
	if err != nil {
		return nil, err
	}
	if err := t.survey.CheckIndex(basis.Seen.Entries, forIndex.Transitions); err != nil {
		return nil, err
	}
	return t.ws.stager.DecideExactly(ctx, basis, forIndex)
}

// planCommit returns the plan for a commit of outcomes, in which the user's staged work stays staged.
func (t *taking) planCommit(ctx context.Context, outcomes []claims.Outcome) (*stage.Plan, error) {
	forCommit, err := t.survey.Change(ctx, claims.Head, outcomes)
	if err != nil {
		return nil, failure.Wrap(patch.CodeIO, "read the files", err)
	}
	// What the index refuses is what the user has staged something else for. That stays as it is.
	forIndex, err := t.survey.Change(ctx, claims.Index, claims.Sharing(t.into(claims.Index), outcomes))
	if err != nil {
		return nil, failure.Wrap(patch.CodeIO, "read the files", err)
	}
	plan, err := t.plan(ctx, forCommit, forIndex)
	if err != nil {
		return nil, err
	}
	return t.ws.stager.DecideCommitExactly(ctx, plan, forCommit, t.survey.InHead)
}

// ignoredNotes says which files are left out for being ignored.
func (t *taking) ignoredNotes() (notes []string) {
	var names []string
	for _, file := range t.leftOut {
		names = append(names, file.Name())
	}
	return noteAbout("left out, as ignored (--include-ignored takes them)", names)
}
