package gitfs

import (
	"context"
	"errors"
	"slices"
	"strings"

	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/gitfs/internal/survey"
	"git-codex-patch/gitfs/quote"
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
	r, err := r.reloadFor(ctx, "show")
	if err != nil {
		return nil, err
	}
	ws := r.openToRead()
	defer ws.close()
	t, err := newTaking(ctx, ws, opts.Selection, opts.RewriteOptions, opts.StageOptions)
	if err != nil {
		return nil, err
	}
	ws.remember(t.survey)

	unsureNotes := t.holdBackUnsure(opts.Selection)
	outcomes := t.into(claims.Head)
	refusals := t.refusals(outcomes, "commit")
	hasNoCommit := len(refusals) > 0 || !slices.ContainsFunc(outcomes, claims.Outcome.Changes)
	if opts.Selection.namesApplications() && hasNoCommit {
		return t.showAsApplied(ctx, opts.Selection, refusals)
	}

	plan, err := t.planCommit(ctx, outcomes)
	if err != nil {
		return nil, err
	}
	shown := &Shown{Notes: slices.Concat(damageNotes(t.survey), refusalNotes("not shown: ", refusals), barrierNotes(plan), t.ignoredNotes())}
	shown.Notes = append(shown.Notes, unsureNotes...)
	for _, stopped := range t.stoppedHalfway(outcomes, "commit") {
		shown.Notes = append(shown.Notes, stopped.Message)
	}
	shown.Delta, err = asGitStoresIt(ctx, ws, plan, t.survey.InHead)
	return shown, err
}

// holdBackUnsure takes the changes that a commit would ask about out of the selected edits, unless they are all that is named.
func (t *taking) holdBackUnsure(selection Selection) (notes []string) {
	isSure := func(rec *record.Record) bool { return !rec.Unsure }
	namesOnlyUnsure := selection.namesApplications() && !slices.ContainsFunc(t.applications, isSure)
	if !selection.needsAnswer() || namesOnlyUnsure {
		return nil
	}
	unsure := t.unsureEdits(t.edits.has)
	for _, e := range unsure {
		delete(t.edits, e)
	}
	return noteAbout("not shown without --unsure, as you may have made them: changes in", quote.Paths(namesOf(those(unsure, t.isStillToCommit))))
}

// showAsApplied is for applications that are committed, gone or in need of a decision.
func (t *taking) showAsApplied(ctx context.Context, selection Selection, refusals patch.Errors) (*Shown, error) {
	var names []string
	for _, rec := range t.applications {
		names = append(names, rec.Paths()...)
	}
	matches, err := selection.pathMatcher(ctx, t.ws, names)
	if err != nil {
		return nil, err
	}
	shown := &Shown{Delta: patch.NewDelta(nil), Notes: refusalNotes("shown as applied, since a commit would be refused: ", refusals)}
	for _, rec := range t.applications {
		if selection.leaves(rec) {
			continue
		}
		application := describeApplication(t.survey, rec)
		application.Delta, err = deltaOf(rec, matches)
		if err != nil {
			shown.Notes = append(shown.Notes, "not shown: "+err.Error())
		} else if len(application.Delta.Changes) > 0 {
			shown.AsApplied = append(shown.AsApplied, application)
		}
	}
	return shown, nil
}

func refusalNotes(prefix string, refusals patch.Errors) (notes []string) {
	for _, refusal := range refusals {
		summary, _, _ := strings.Cut(refusal.Message, "\n")
		notes = append(notes, prefix+quote.Path(refusal.Path)+": "+summary)
	}
	return notes
}

func barrierNotes(plan *stage.Plan) (notes []string) {
	for _, t := range plan.Basis.Changes.List {
		if reason := plan.Commit[t.Path].LeftOut(); reason != "" {
			notes = append(notes, "not shown: "+quote.Path(t.Path)+": "+reason.Explain())
		}
	}
	return notes
}

func damageNotes(found *survey.Survey) (notes []string) {
	for _, refusal := range Failures(errors.Join(found.Damaged...)) {
		notes = append(notes, refusal.Message+"; "+refusal.Hint)
	}
	return notes
}
