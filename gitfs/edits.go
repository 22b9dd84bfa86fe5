package gitfs

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/gitfs/internal/survey"
	"git-codex-patch/patch"
)

// Edit is one run of lines that an application changed, or a file that it added, deleted or moved.
type Edit struct {
	// ID is what [Selection.Edits] takes.
	ID EditID `json:"-"`
	// Application is the id of the one that made it.
	Application int `json:"application"`
	// Op is Update for a run of lines.
	Op patch.Op `json:"op"`
	// Path is where the file is now, from the top of the worktree. From is where a move took it from.
	Path string `json:"path"`
	From string `json:"from,omitempty"`
	// State is Uncommitted, Rewritten, Committed or Absent.
	State State `json:"state"`
	// Staged is set if the index holds the edit. An absent edit that is staged is only there.
	Staged bool `json:"staged"`
	// Unsure is set if its application is.
	Unsure bool `json:"unsure,omitempty"`
	// Line is where the run starts in the worktree's file, from 1.
	Line int `json:"line"`
	// Removed and Added are whole lines. For a rewritten edit they are as the patch had them.
	Removed string `json:"removed"`
	Added   string `json:"added"`
	// Now is what stands in the place of a rewritten edit.
	Now string `json:"now,omitempty"`
	// Above and Below are up to three lines of the worktree's file on either side.
	Above string `json:"-"`
	Below string `json:"-"`
	// Binary is set for content that has no lines. The texts are then empty.
	Binary bool `json:"binary,omitempty"`
}

// EditID names an edit for as long as its application is recorded.
type EditID struct {
	key claims.Key
}

// Purpose is what edits are listed for.
type Purpose int

// The purposes of [Repository.Edits].
const (
	ToCommit Purpose = iota // the uncommitted and rewritten edits
	ToStage                 // those of them that the index lacks
	ToUndo                  // those in the worktree or the index; of the newest application if nothing is selected
)

// Edits lists the selected edits that an operation would act on, by file and then by line, so
// that a person can choose among them. It only reads.
func (r *Repository) Edits(ctx context.Context, selection Selection, purpose Purpose) ([]Edit, error) {
	r, err := r.reloadFor(ctx, "listing edits")
	if err != nil {
		return nil, err
	}
	ws := r.openToRead()
	defer ws.close()

	if purpose == ToUndo {
		target, err := findUndoTarget(ctx, ws, UndoOptions{Selection: selection})
		if err != nil {
			return nil, err
		}
		if target.newest().Undoes != 0 {
			return nil, onlyWhole(target.newest())
		}
		return listEdits(target.survey, func(e *claims.Edit) bool { return target.edits[e] && e.IsUndoable() }), nil
	}
	t, err := newTaking(ctx, ws, selection, RewriteOptions{}, StageOptions{})
	if err != nil {
		return nil, err
	}
	return listEdits(t.survey, func(e *claims.Edit) bool {
		// An edit that only removes an earlier one's line is listed too, or that line could not be left out.
		isToDo := e.IsStillToCommit() || e.IsPending() && slices.ContainsFunc(e.File().Edits, (*claims.Edit).IsStillToCommit)
		isDone := purpose == ToStage && e.Staged()
		return t.edits[e] && isToDo && !isDone
	}), nil
}

// listEdits leaves out the deletion of a file that a move has replaced, which is part of that move.
func listEdits(found *survey.Survey, isListed func(*claims.Edit) bool) []Edit {
	listed := []Edit{}
	for _, file := range found.Files {
		edits := those(file.Edits, func(e *claims.Edit) bool { return isListed(e) && (e.Op != patch.Delete || !file.IsOverwritten()) })
		listed = append(listed, describeEdits(found, file, edits)...)
	}
	slices.SortStableFunc(listed, func(a, b Edit) int { return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line)) })
	return listed
}

func describeEdits(found *survey.Survey, file *claims.File, edits []*claims.Edit) (described []Edit) {
	if len(edits) == 0 {
		return nil
	}
	for i, shown := range file.Describe(edits) {
		e := edits[i]
		edit := Edit{
			ID: EditID{e.Key}, Application: e.Key.Application, Op: e.Op, Path: file.Name(), State: stateNames[e.State], Staged: e.Staged(),
			Line: shown.Line, Removed: shown.Removed, Added: shown.Added, Now: shown.Now,
			Above: shown.Above, Below: shown.Below, Binary: shown.IsBinary, Unsure: isUnsure(found, e),
		}
		if e.Op == patch.Move {
			edit.From = e.From
		}
		described = append(described, edit)
	}
	return described
}
