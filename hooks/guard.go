// Package hooks plugs git-codex-patch into other programs. [Guard] runs before git commits
// and [AnswerCodex] runs inside Codex; the other functions install, inspect and remove those two.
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

// halfPatchHint is a format for the id of the application that stopped.
const halfPatchHint = `to finish it:      git codex-patch apply CORRECTED-PATCH
to undo it:        git codex-patch undo %d
to commit anyway:  git -c codexPatch.guard=false commit`

// Guard returns an error if the index holds half a patch. It only reads.
func Guard(ctx context.Context, repo *gitfs.Repository) error {
	repo, err := repo.Reload(ctx)
	if err != nil {
		return err
	}
	enabled, _ := repo.Config.Bool("codexPatch.guard", true) // a value that is no boolean leaves it on
	if !enabled {
		return nil
	}
	halves, err := repo.HalfPatches(ctx)
	if len(halves) == 0 {
		return err
	}
	var refusals patch.Errors
	for _, half := range halves {
		message := fmt.Sprintf("this commit holds half a patch: application %d changed %s but stopped before %s",
			half.ID, quote.List(half.Staged), quote.List(half.Untouched))
		hint := fmt.Sprintf(halfPatchHint, half.ID)
		refusals = append(refusals, &patch.Error{Code: CodeHalfPatch, Message: message, Hint: hint})
	}
	return refusals
}
