package main

import (
	"errors"

	"git-codex-patch/patch"
)

// inTermsOfCommand returns a copy of failure that speaks of flags and of git, where
// package patch speaks of the fields of its options and knows nothing of a repository.
func inTermsOfCommand(failure *patch.Error) *patch.Error {
	const overwriteHint = "change it with an Update hunk, delete it in an earlier hunk, or use --force to overwrite it"
	reworded := *failure
	switch {
	case errors.Is(failure, patch.ErrUnrecoverable):
		reworded.Message = "the file exists, and its content is not safe in git"
		reworded.Hint = overwriteHint
	case errors.Is(failure, patch.ErrOverwritesHunk):
		reworded.Hint = overwriteHint
	case errors.Is(failure, patch.ErrAbsolutePath):
		reworded.Hint = "if the patch was made in another folder, name that folder with --strip-prefix DIR"
	case errors.Is(failure, patch.ErrUnifiedDiff):
		reworded.Hint = "use 'git apply' for it"
	case failure.Code == patch.CodeAlreadyApplied:
		reworded.Hint = "leave the chunk out, or use --force to add the lines a second time"
	}
	return &reworded
}
