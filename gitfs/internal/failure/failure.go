// Package failure makes the coded errors that operations on a repository return.
package failure

import (
	"context"
	"errors"

	"git-codex-patch/patch"
)

// The failures that a repository adds to those of package patch.
const (
	NoRepository  patch.Code = "no-repository"   // the operation needs one
	Git           patch.Code = "git"             // git or the repository's files failed
	Locked        patch.Code = "locked"          // the wait for a lock ran out
	Record        patch.Code = "record"          // the undo record could not be written or read
	Uncommittable patch.Code = "uncommittable"   // a change cannot be committed on its own
	InProgress    patch.Code = "in-progress"     // a merge, cherry-pick or revert is under way
	Message       patch.Code = "message"         // the commit message is unusable
	HookRejected  patch.Code = "hook-rejected"   // a hook failed
	HookRestaged  patch.Code = "hook-restaged"   // a hook staged edits that were held back
	RefMoved      patch.Code = "ref-moved"       // the branch could not be moved from where it was
	Stopped       patch.Code = "stopped"         // an application is half done
	Rewritten     patch.Code = "rewritten"       // something else stands where an edit's lines were
	Depends       patch.Code = "depends"         // an edit cannot go without another that is not selected
	Unsure        patch.Code = "unsure"          // selected changes may be the user's own
	NoSuchEdits   patch.Code = "no-such-edits"   // the selection names what is not recorded
	NothingToUndo patch.Code = "nothing-to-undo" // no such application, or it is undone
	Conflict      patch.Code = "conflict"        // later edits overlap what undo would restore
	Committed     patch.Code = "committed"       // the commit can no longer be taken back
)

// New returns a refusal that has no other error behind it. path and hint may be empty.
func New(code patch.Code, path, message, hint string) *patch.Error {
	return &patch.Error{Code: code, Path: path, Message: message, Hint: hint}
}

// Wrap gives err a code, and words it as "cannot ACTION: ...". It returns nil
// for nil, and an error that has a code already as it is.
func Wrap(code patch.Code, action string, err error) error {
	if err == nil || hasCode(err) {
		return err
	}
	return &patch.Error{Code: code, Message: "cannot " + action + ": " + err.Error(), Err: err}
}

// List returns each thing that went wrong in err, however they were joined or
// wrapped. An error with no code of its own counts as an interruption, or else as [Git].
func List(err error) patch.Errors {
	switch err := err.(type) { //nolint:errorlint // this is the walk over the tree of errors
	case nil:
		return nil
	case *patch.Error:
		return patch.Errors{err}
	case interface{ Unwrap() []error }:
		var all patch.Errors
		for _, inner := range err.Unwrap() {
			all = append(all, List(inner)...)
		}
		return all
	}
	// A caller may have wrapped a coded error, as with fmt.Errorf.
	inner := errors.Unwrap(err)
	if inner != nil && hasCode(err) {
		return List(inner)
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return patch.Errors{{Code: patch.CodeInterrupted, Message: "interrupted", Err: err}}
	}
	return patch.Errors{{Code: Git, Message: err.Error(), Err: err}}
}

func hasCode(err error) bool {
	var coded *patch.Error
	return errors.As(err, &coded)
}
