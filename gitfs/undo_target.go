package gitfs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/survey"
)

// undoTarget is the edits to take back.
type undoTarget struct {
	survey *survey.Survey
	// records are the selected applications that are not undone, oldest first, or else one undo.
	records []*record.Record
	edits   chosen
	// resumed are the stopped runs that one of them was killed while resuming. They go with it.
	resumed []*record.Record
	// hadLeftovers is set if a killed run's temporary files have been removed, which may be all that it did.
	hadLeftovers bool
}

func (t undoTarget) newest() *record.Record { return t.records[len(t.records)-1] }

// editsOf returns the selected edits of one application.
func (t undoTarget) editsOf(rec *record.Record) []*claims.Edit {
	return those(t.survey.EditsOf(rec.ID), t.edits.has)
}

// firstFiles returns, by path, what the first of the records to touch it has recorded.
func (t undoTarget) firstFiles() map[string]*record.File {
	first := map[string]*record.File{}
	for _, rec := range slices.Backward(slices.Concat(t.resumed, t.records)) {
		for _, file := range rec.Files {
			first[string(file.Path)] = file
		}
	}
	return first
}

// isWhole reports whether all that rec ever did is selected.
func (t undoTarget) isWhole(rec *record.Record) bool {
	return len(rec.UndoneEdits)+len(rec.Forgotten) == 0 && len(t.editsOf(rec)) == len(t.survey.EditsOf(rec.ID))
}

// askAboutUnsure refuses if an edit that would be taken back may be the user's own.
func (t undoTarget) askAboutUnsure(selection Selection) error {
	var edits []*claims.Edit
	for _, rec := range t.records {
		if rec.Unsure && selection.needsAnswer() {
			edits = append(edits, those(t.editsOf(rec), (*claims.Edit).IsUndoable)...)
		}
	}
	return refuseUnsure(t.survey, edits, "undo")
}

func findUndoTarget(ctx context.Context, ws *workspace, opts UndoOptions) (undoTarget, error) {
	selection := opts.Selection
	switch {
	case !selection.isEmpty():
	case opts.ID == NoRecord:
		return undoTarget{}, nothingToUndo("that operation recorded nothing, so there is nothing to undo", "")
	case opts.ID != 0:
		selection.IDs = []IDRange{{opts.ID, opts.ID}}
	}
	if selection.namesApplications() {
		return selectForUndo(ctx, ws, selection, opts.Force)
	}
	if len(selection.Edits) > 0 {
		for _, id := range selection.Edits {
			selection.IDs = append(selection.IDs, IDRange{id.key.Application, id.key.Application})
		}
		return selectForUndo(ctx, ws, selection, opts.Force)
	}
	return newestForUndo(ctx, ws, selection)
}

// newestForUndo passes over undos and what they have undone. With pathspecs, it takes the newest application that they match.
func newestForUndo(ctx context.Context, ws *workspace, selection Selection) (undoTarget, error) {
	var candidates []*record.Record
	var left *record.Record // the newest application, if it is unsure and is to be left
	for rec, err := range ws.recorder.Journal.All() {
		if err != nil {
			return undoTarget{}, survey.Unreadable(err)
		}
		if rec.Undoes != 0 || rec.Undone {
			ws.clearLeftovers(rec) // it may have been killed
			continue
		}
		// Passing over an unsure change must not lead into the work of an earlier turn.
		if left != nil && len(candidates) == 0 && rec.Turn != left.Turn {
			break
		}
		if selection.leaves(rec) {
			left = cmp.Or(left, rec)
			continue
		}
		candidates = append(candidates, rec)
		if len(rec.UndoneEdits) == 0 && len(selection.Pathspecs) == 0 {
			break
		}
	}
	candidates, err := selection.mayMatch(ctx, ws, candidates)
	if err != nil {
		return undoTarget{}, err
	}

	for _, rec := range candidates {
		selection.IDs = []IDRange{{rec.ID, rec.ID}}
		target, err := selectForUndo(ctx, ws, selection, false)
		if err != nil {
			return undoTarget{}, err
		}
		isUndoneSoFar := len(rec.UndoneEdits) > 0 && !slices.ContainsFunc(target.editsOf(rec), (*claims.Edit).IsUndoable)
		isUnmatched := len(selection.Pathspecs) > 0 && len(target.edits) == 0
		if !isUndoneSoFar && !isUnmatched {
			return target, nil
		}
	}
	if left != nil && len(candidates) == 0 {
		return undoTarget{}, onlyUnsure()
	}
	if len(selection.Pathspecs) > 0 {
		return undoTarget{}, nothingToUndo("no application that is not undone has changed those paths", logHint)
	}
	return undoTarget{}, nothingToUndo("there is no application to undo", "")
}

// mayMatch keeps the records that have a path which the pathspecs match. If the user has moved the file since, none does; then it keeps the first.
func (s Selection) mayMatch(ctx context.Context, ws *workspace, records []*record.Record) ([]*record.Record, error) {
	var names []string
	for _, rec := range records {
		names = append(names, rec.Paths()...)
	}
	matches, err := s.pathMatcher(ctx, ws, names)
	if err != nil {
		return nil, err
	}
	var kept []*record.Record
	for i, rec := range records {
		if i == 0 || slices.ContainsFunc(rec.Paths(), func(path string) bool { return matches([]string{path}) }) {
			kept = append(kept, rec)
		}
	}
	return kept, nil
}

// selectForUndo is for a selection that names applications. With reclaim, it also takes a single one that has been forgotten.
func selectForUndo(ctx context.Context, ws *workspace, selection Selection, reclaim bool) (undoTarget, error) {
	ledger, err := ws.surveyor.Open(ctx, firstToReadForUndo(ws.recorder.Journal, selection))
	if err != nil {
		return undoTarget{}, err
	}
	named, err := selection.applicationsIn(ledger)
	if err != nil {
		refusal := Failures(err)[0]
		return undoTarget{}, cmp.Or(errors.Join(ledger.Damaged...), nothingToUndo(refusal.Message, refusal.Hint))
	}
	target, err := undoableAmong(ledger, named)
	if err != nil {
		return undoTarget{}, err
	}
	target.records = slices.DeleteFunc(target.records, selection.leaves)
	if len(target.records) == 0 {
		return undoTarget{}, onlyUnsure()
	}
	if reclaim && len(named) == 1 {
		ledger.Reclaim(target.records)
	}

	all := slices.Concat(target.resumed, target.records)
	for _, rec := range all {
		target.hadLeftovers = ws.clearLeftovers(rec) || target.hadLeftovers
	}
	if rec := target.newest(); rec.Undoes != 0 {
		target.survey, err = ws.surveyor.OfUndo(ctx, ledger, rec)
	} else {
		target.survey, err = ws.surveyor.Around(ctx, ledger, all)
	}
	if err != nil {
		return undoTarget{}, err
	}
	if target.newest().Undoes != 0 && selection.namesPart() {
		return undoTarget{}, onlyWhole(target.newest())
	}
	target.edits, err = selection.editsIn(ctx, ws, target.survey, all)
	return target, err
}

// firstToReadForUndo returns the id from which on the committed applications matter. Later ones may build on the
// selected ones. Earlier ones may have gone into one commit with them, and own the lines that come back.
func firstToReadForUndo(journal record.Journal, selection Selection) int {
	first := selection.firstNamed()
	if !slices.Equal(selection.IDs, []IDRange{{first, first}}) {
		return 0
	}
	rec, _ := journal.Find(first) // a damaged one is reported when all are read
	if rec != nil && rec.Commit != nil && !rec.Commit.Shared {
		return first
	}
	return 0
}

// undoableAmong takes an undo only if it is named alone. In a range it is passed over, as is what it has undone.
func undoableAmong(ledger *survey.Ledger, named []*record.Record) (target undoTarget, err error) {
	for _, rec := range named {
		if rec.Undone || rec.Undoes != 0 && len(named) > 1 {
			continue
		}
		target.records = append(target.records, rec)
		if stopped := ledger.Record(rec.Resumes); stopped != nil && stopped.Open {
			target.resumed = append(target.resumed, stopped)
		}
	}
	target.records = slices.DeleteFunc(target.records, func(rec *record.Record) bool { return slices.Contains(target.resumed, rec) })
	if len(target.records) > 0 {
		return target, nil
	}
	if len(named) > 1 {
		return undoTarget{}, nothingToUndo("the selected applications are already undone", logHint)
	}
	return undoTarget{}, nothingToUndo(fmt.Sprintf("application %d is already undone", named[0].ID), redoHint(ledger, named[0]))
}

// clearLeftovers removes the temporary files of rec's run if that was killed, unless this operation only reads.
// It reports whether there were any.
func (ws *workspace) clearLeftovers(rec *record.Record) bool {
	return ws.turn != nil && ws.recorder.ClearLeftovers(rec)
}
