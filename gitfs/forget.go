package gitfs

import (
	"context"
	"errors"

	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/survey"
)

// Forget makes the applications stop claiming the selected edits, whose lines count as the user's from
// then on. It changes no file, and returns those edits. The selection must not be empty.
func (r *Repository) Forget(ctx context.Context, selection Selection) ([]Edit, error) {
	if selection.isEmpty() {
		return nil, errors.New("forgetting needs a selection")
	}
	r, err := r.reloadFor(ctx, "forgetting")
	if err != nil {
		return nil, err
	}
	ws, err := r.openToWrite(ctx, Feedback{})
	if err != nil {
		return nil, err
	}
	defer ws.close()
	t, err := newTaking(ctx, ws, selection, RewriteOptions{}, StageOptions{IncludeIgnored: true})
	if err != nil {
		return nil, err
	}

	// An absent edit is forgotten too, so that it does not come back with a stash.
	isForgotten := func(e *claims.Edit) bool { return t.edits[e] && e.State != claims.Committed }
	for _, rec := range t.applications {
		all := t.survey.EditsOf(rec.ID)
		edits := those(all, isForgotten)
		if len(edits) == 0 {
			continue
		}
		rec.AllForgotten = len(edits) == len(all) && len(rec.UndoneEdits) == 0
		rec.Forgotten = append(rec.Forgotten, survey.RecordedAs(edits)...)
		if err := rec.Save(); err != nil {
			return nil, failure.Wrap(CodeRecord, "change the record", err)
		}
	}
	return listEdits(t.survey, isForgotten), nil
}
