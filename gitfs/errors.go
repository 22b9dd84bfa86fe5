package gitfs

import (
	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/patch"
)

// The failures that a repository adds to those of package patch.
const (
	CodeNoRepository  patch.Code = failure.NoRepository  // the operation needs one
	CodeGit           patch.Code = failure.Git           // git or the repository's files failed
	CodeLocked        patch.Code = failure.Locked        // the wait for a lock ran out
	CodeRecord        patch.Code = failure.Record        // the undo record could not be written or read
	CodeUncommittable patch.Code = failure.Uncommittable // a change cannot be committed on its own
	CodeInProgress    patch.Code = failure.InProgress    // a merge, cherry-pick or revert is under way
	CodeMessage       patch.Code = failure.Message       // the commit message is unusable
	CodeHookRejected  patch.Code = failure.HookRejected  // a hook failed
	CodeHookRestaged  patch.Code = failure.HookRestaged  // a hook staged edits that were held back
	CodeRefMoved      patch.Code = failure.RefMoved      // the branch could not be moved from where it was
	CodeStopped       patch.Code = failure.Stopped       // an application is half done
	CodeRewritten     patch.Code = failure.Rewritten     // something else stands where an edit's lines were
	CodeDepends       patch.Code = failure.Depends       // an edit cannot go without another that is not selected
	CodeUnsure        patch.Code = failure.Unsure        // selected changes may be the user's own; see UnsureChoice
	CodeNoSuchEdits   patch.Code = failure.NoSuchEdits   // the selection names what is not recorded
	CodeNothingToUndo patch.Code = failure.NothingToUndo // no such application, or it is undone
	CodeConflict      patch.Code = failure.Conflict      // later edits overlap what undo would restore
	CodeCommitted     patch.Code = failure.Committed     // the commit can no longer be taken back
)

// The causes of a missing file that a repository adds to those of package patch.
const (
	CauseSparse         patch.Cause = "sparse-checkout" // it is outside the cone
	CauseEmptySubmodule patch.Cause = "empty-submodule" // its submodule is not checked out
)

// Failures lists what went wrong in an error from this package or from package patch.
func Failures(err error) patch.Errors { return failure.List(err) }
