// Package hooks holds the pre-commit guard, the Codex hook, and their installation.
package hooks

import (
	"context"
	"fmt"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/quote"
	"git-codex-patch/patch"
)

// CodeHalfPatch is the guard's refusal.
const CodeHalfPatch patch.Code = "half-patch"

// Guard returns an error if the index holds half a patch. It only reads.
func Guard(ctx context.Context, repo *gitfs.Repository) error {
	repo, err := repo.Reload(ctx)
	if err != nil {
		return err
	}
	if enabled, _ := repo.Config.Bool("codexPatch.guard", true); !enabled {
		return nil
	}
	halves, err := repo.HalfPatches(ctx)
	if len(halves) == 0 {
		return err
	}
	var refusals patch.Errors
	for _, half := range halves {
		refusals = append(refusals, &patch.Error{
			Code: CodeHalfPatch,
			Message: fmt.Sprintf("this commit holds half a patch: application %d changed %s but stopped before %s",
				half.ID, quote.List(half.Staged), quote.List(half.Untouched)),
			Hint: fmt.Sprintf("to finish it:      git codex-patch apply CORRECTED-PATCH\n"+
				"to undo it:        git codex-patch undo %d\n"+
				"to commit anyway:  git -c codexPatch.guard=false commit", half.ID),
		})
	}
	return refusals
}
