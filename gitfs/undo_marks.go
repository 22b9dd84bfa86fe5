package gitfs

import (
	"errors"
	"slices"

	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/survey"
)

// This file notes in the records what has been undone.

// parts returns what an undo takes back. An edit that is away, as in a stash, is not undone, and may still come back.
func (t undoTarget) parts() (parts []record.Part) {
	for _, rec := range t.records {
		selected := t.editsOf(rec)
		undone := those(selected, func(e *claims.Edit) bool { return e.IsUndoable() || e.In(claims.Index) || e.State == claims.Committed })
		// A run that was killed has edits that it never made.
		isAllThere := len(undone) == len(selected) || rec.Undoes != 0 || rec.IsCutShort()
		isAffected := len(undone) > 0 || len(t.records) == 1
		switch {
		case t.isWhole(rec) && isAllThere && isAffected:
			parts = append(parts, record.Part{ID: rec.ID})
		case len(undone) > 0:
			parts = append(parts, record.Part{ID: rec.ID, Edits: survey.RecordedAs(undone)})
		}
	}
	return parts
}

// markUndone is for an undo that has left HEAD at head.
func (t undoTarget) markUndone(journal record.Journal, parts []record.Part, head string) error {
	for _, rec := range t.resumed {
		rec.Discard()
	}
	var errs []error
	for _, part := range parts {
		rec := t.survey.Record(part.ID)
		rec.UndoneSoFar = len(part.Edits) > 0 && len(t.editsOf(rec)) == len(t.survey.EditsOf(rec.ID))
		rec.Undone = len(part.Edits) == len(t.survey.EditsOf(rec.ID)) && len(rec.Forgotten) == 0
		errs = append(errs, setUndone(journal, rec, part, true, head))
	}
	return errors.Join(errs...)
}

// setUndone also follows a chain of undos. If 3 undid 2, which undid 1, then undoing 3 puts 2 in force again, and so 1 out of it.
func setUndone(journal record.Journal, rec *record.Record, part record.Part, undone bool, head string) error {
	rec.UndoneEdits = slices.DeleteFunc(rec.UndoneEdits, func(edit record.Edit) bool { return slices.Contains(part.Edits, edit) })
	if undone {
		rec.UndoneEdits = append(rec.UndoneEdits, part.Edits...)
		rec.Undone = rec.Undone || len(part.Edits) == 0
	} else {
		rec.Undone = false
		rec.UndoneSoFar = false
		rec.RedoneAt = head
	}
	if err := rec.Save(); err != nil {
		return err
	}

	for _, earlierPart := range rec.UndoneParts() {
		earlier, err := journal.Find(earlierPart.ID)
		if err != nil {
			return err
		}
		if earlier == nil || earlier.ID >= rec.ID { // it may have expired
			continue
		}
		if err := setUndone(journal, earlier, earlierPart, !undone, head); err != nil {
			return err
		}
	}
	return nil
}
