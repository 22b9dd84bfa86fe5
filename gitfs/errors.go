package gitfs

import (
	"context"
	"errors"

	"git-codex-patch/patch"
)

// The failures that a repository adds to those of package patch.
const (
	CodeNoRepository  patch.Code = "no-repository"   // the operation needs one
	CodeGit           patch.Code = "git"             // git or the repository's files failed
	CodeLocked        patch.Code = "locked"          // the wait for a lock ran out
	CodeRecord        patch.Code = "record"          // the undo record could not be written or read
	CodeUncommittable patch.Code = "uncommittable"   // a change cannot be committed on its own
	CodeInProgress    patch.Code = "in-progress"     // a merge, cherry-pick or revert is under way
	CodeMessage       patch.Code = "message"         // the commit message is unusable
	CodeHookRejected  patch.Code = "hook-rejected"   // a hook failed
	CodeHookRestaged  patch.Code = "hook-restaged"   // a hook staged edits that were held back
	CodeRefMoved      patch.Code = "ref-moved"       // the branch could not be moved from where it was
	CodeStopped       patch.Code = "stopped"         // an application is half done
	CodeNothingToUndo patch.Code = "nothing-to-undo" // no such application, or it is undone
	CodeConflict      patch.Code = "conflict"        // later edits overlap what undo would restore
	CodeCommitted     patch.Code = "committed"       // the commit can no longer be taken back
)

func refusal(code patch.Code, path, message, hint string) *patch.Error {
	return &patch.Error{Code: code, Path: path, Message: message, Hint: hint}
}

func wrap(code patch.Code, action string, err error) error {
	if typed := (*patch.Error)(nil); err == nil || errors.As(err, &typed) {
		return err
	}
	return &patch.Error{Code: code, Message: "cannot " + action + ": " + err.Error(), Err: err}
}

// Failures lists what went wrong in an error from this package or from package patch.
func Failures(err error) patch.Errors {
	switch err := err.(type) { //nolint:errorlint // this is the walk over the tree of errors
	case nil:
		return nil
	case *patch.Error:
		return patch.Errors{err}
	case interface{ Unwrap() []error }:
		var all patch.Errors
		for _, inner := range err.Unwrap() {
			all = append(all, Failures(inner)...)
		}
		return all
	}
	// A caller may have wrapped it, as with fmt.Errorf.
	if typed := (*patch.Error)(nil); errors.As(err, &typed) && errors.Unwrap(err) != nil {
		return Failures(errors.Unwrap(err))
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return patch.Errors{{Code: patch.CodeInterrupted, Message: "interrupted", Err: err}}
	}
	return patch.Errors{{Code: CodeGit, Message: err.Error(), Err: err}}
}
