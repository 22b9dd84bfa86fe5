package gitfs

import (
	"context"
	"slices"

	"git-codex-patch/gitfs/internal/blobs"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/patch"
)

// commitAsDelta returns the planned commit as a delta from its parent's blobs.
func commitAsDelta(ctx context.Context, ws *workspace, planned decided) (patch.Delta, error) {
	var transitions []patch.Transition
	for _, t := range planned.staging.Basis.Changes.List {
		decision := planned.staging.Commit[t.Path]
		if decision.Reason != "" {
			continue
		}
		var err error
		t.Before = nil
		if old := planned.draft.Parent.Entries[t.Path]; old != nil {
			t.Before, err = ws.blobs.Read(ctx, old)
			if err != nil {
				return patch.Delta{}, err
			}
		}
		t.After, err = blobToCommit(ctx, ws, planned.staging.Basis, t, decision)
		if err != nil {
			return patch.Delta{}, err
		}
		transitions = append(transitions, t)
	}
	return patch.NewDelta(transitions), nil
}

// blobToCommit returns what decision would put in the place of the blob t.Before, without storing it.
func blobToCommit(ctx context.Context, ws *workspace, basis stage.Basis, t patch.Transition, decision stage.Decision) (*patch.File, error) {
	if decision.Entry == nil {
		return nil, nil
	}
	var err error
	blob := decision.Content
	if blob == nil {
		blob, err = ws.blobs.Read(ctx, decision.Entry)
	} else if decision.InWorktreeForm {
		blob, err = basis.Forms.Now.ToIndexForm(ctx, t.Path, blob, t.Before)
	}
	if err != nil {
		return nil, err
	}
	return blob.WithMode(blobs.ModeOf(decision.Entry)), nil
}

// changedBeyondCommit picks, from the paths that git status lists, those with changes that plan does not commit.
func changedBeyondCommit(changed map[string]bool, plan *stage.Plan) (others []string) {
	for path := range changed {
		decision, inCommit := plan.Commit[path]
		if !inCommit || decision.HoldsBackEdits() {
			others = append(others, path)
		}
	}
	slices.Sort(others)
	return others
}
