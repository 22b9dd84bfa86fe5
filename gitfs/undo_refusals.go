package gitfs

import (
	"fmt"
	"slices"

	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/survey"
	"git-codex-patch/gitfs/quote"
	"git-codex-patch/patch"
)

// This file puts in words why nothing is undone. Each hint names an id.

func undoRefusals(ws *workspace, target undoTarget, outcomes []claims.Outcome) (refusals patch.Errors) {
	for _, refusal := range worthTelling(outcomes, target.edits) {
		refusals = append(refusals, undoRefusal(ws, target, refusal))
	}
	return refusals
}

func undoRefusal(ws *workspace, target undoTarget, refusal claims.Refusal) *patch.Error {
	e := refusal.Edit
	file := e.File()
	id := e.Key.Application
	verb := "undo --force "
	if slices.ContainsFunc(target.records, func(rec *record.Record) bool { return rec.Unsure }) {
		verb += "--unsure "
	}
	command := "git codex-patch " + verb + idsOf(target.records)
	if slices.ContainsFunc(target.records, func(rec *record.Record) bool { return !target.isWhole(rec) }) {
		command = ws.commandFor(fmt.Sprint(verb, id), file)
	}
	forced := "to give that up, which can itself be undone: " + command
	switch refusal.Obstacle {
	case claims.IsRewritten:
		return failure.New(CodeConflict, file.Name(), "nothing was undone, since "+describeRewrite(e), forced)
	case claims.Depends:
		other := refusal.Other.Key.Application
		message := fmt.Sprintf("application %d builds on this edit of application %d, so nothing was undone", other, id)
		last := other
		for _, related := range target.survey.Files {
			if related.IsRelatedTo(file) {
				last = slices.Max(append(applicationsOf(those(related.Edits, (*claims.Edit).IsUndoable)), last))
			}
		}
		both := ws.commandFor(commandForRange(target.survey, "undo", min(id, other), last), file, refusal.Other.File())
		return failure.New(CodeConflict, file.Name(), message, "to take back both in this file: "+both)
	case claims.Unreadable:
		unreadable := failure.New(CodeRecord, file.Name(), "cannot undo: "+file.Err.Error(), "")
		unreadable.Err = file.Err
		return unreadable
	case claims.Occupied:
		return failure.New(CodeConflict, refusal.Path, "another file is now at "+quote.Path(refusal.Path)+", so nothing was undone", forced)
	default:
		return failure.New(CodeConflict, file.Name(), "later edits overlap the application, so nothing was undone", "")
	}
}

func onlyWhole(undo *record.Record) error {
	return nothingToUndo("an undo can only be undone whole", fmt.Sprintf("use 'git codex-patch undo %d'", undo.ID))
}

func onlyUnsure() error {
	return nothingToUndo("all that is left to undo there is unsure", "--unsure takes it back; 'git codex-patch log' has the id of any other application")
}

func nothingToUndo(message, hint string) error {
	return failure.New(CodeNothingToUndo, "", message, hint)
}

// whyNothingIsThere is the refusal when neither the worktree nor the index has any of the edits.
func (t undoTarget) whyNothingIsThere() error {
	rec := t.newest()
	switch {
	case len(t.records) == 1 && rec.AllForgotten:
		message := fmt.Sprintf("application %d has been told to forget its edits", rec.ID)
		return nothingToUndo(message, fmt.Sprintf("to take them back all the same: 'git codex-patch undo --force %d'", rec.ID))
	case len(t.records) == 1 && rec.IsCutShort():
		message := fmt.Sprintf("application %d was killed, and no change of its is in the worktree or the index", rec.ID)
		return nothingToUndo(message, logHint)
	case len(t.edits) == 0 && len(rec.Files) > 0 && len(t.survey.EditsOf(rec.ID)) > 0:
		return nothingToUndo("no edit matches the selection", "")
	}
	var ids []int
	for _, each := range t.records {
		ids = append(ids, each.ID)
	}
	message := "nothing of " + quote.Applications(ids) + " is in the worktree or the index, so nothing was undone"
	return nothingToUndo(message, "it may be in a stash or on another branch; 'git codex-patch log' has the id of any other application")
}

func redoHint(ledger *survey.Ledger, undone *record.Record) string {
	for _, rec := range slices.Backward(ledger.Records) {
		if !rec.Undone && slices.ContainsFunc(rec.UndoneParts(), func(part record.Part) bool { return part.ID == undone.ID }) {
			return fmt.Sprintf("to apply it again, undo its undo: 'git codex-patch undo %d'", rec.ID)
		}
	}
	return logHint
}
