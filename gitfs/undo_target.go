package gitfs

import (
	"fmt"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/record"
)

// undoTarget is the record to take back.
type undoTarget struct {
	record *record.Record
	// resumed is the stopped run that it was killed while resuming, if any.
	resumed *record.Record
}

func findUndoTarget(ws *workspace, id int) (undoTarget, error) {
	rec, err := findRecordToUndo(ws, id)
	if err != nil {
		return undoTarget{}, err
	}
	ws.recorder.ClearLeftovers(rec)
	target := undoTarget{record: rec}
	if rec.Resumes != 0 {
		target.resumed, _ = ws.recorder.Journal.Find(rec.Resumes) // it is gone unless rec's run was killed
	}
	return target, nil
}

func findRecordToUndo(ws *workspace, id int) (*record.Record, error) {
	if id == NoRecord {
		return nil, nothingToUndo("that operation recorded nothing, so there is nothing to undo", "")
	}
	if id == 0 {
		return newestApplication(ws)
	}
	rec, err := ws.recorder.Journal.Find(id)
	switch {
	case err != nil:
		return nil, unreadableRecord(err)
	case rec == nil:
		return nil, nothingToUndo(fmt.Sprintf("there is no application %d", id), "'git codex-patch log' lists them")
	case rec.Undone:
		return nil, nothingToUndo(fmt.Sprintf("application %d is already undone", id),
			"to apply it again, undo its undo; 'git codex-patch log' has the id")
	}
	return rec, nil
}

// newestApplication passes over undos and what they have undone. One of those may have been killed, so it tidies up after them.
func newestApplication(ws *workspace) (*record.Record, error) {
	for rec, err := range ws.recorder.Journal.All() {
		if err != nil {
			return nil, unreadableRecord(err)
		}
		if rec.Undoes == 0 && !rec.Undone {
			return rec, nil
		}
		ws.recorder.ClearLeftovers(rec)
	}
	return nil, nothingToUndo("there is no application to undo", "")
}

func nothingToUndo(message, hint string) error {
	return failure.New(CodeNothingToUndo, "", message, hint)
}

func markUndone(journal record.Journal, target undoTarget) error {
	if target.resumed != nil {
		target.resumed.Discard()
	}
	return setUndone(journal, target.record, true)
}

// setUndone also follows a chain of undos. If 3 undid 2, which undid 1, then undoing 3 puts 2 in force again, and so 1 out of it.
func setUndone(journal record.Journal, rec *record.Record, undone bool) error {
	rec.Undone = undone
	if err := rec.Save(); err != nil {
		return err
	}
	undoesEarlier := rec.Undoes > 0 && rec.Undoes < rec.ID
	if !undoesEarlier {
		return nil
	}
	earlier, err := journal.Find(rec.Undoes)
	if earlier == nil { // it may have expired
		return err
	}
	return setUndone(journal, earlier, !undone)
}
