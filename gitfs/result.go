package gitfs

import "git-codex-patch/patch"

// NoRecord is the ID of a result that left nothing to undo. [Repository.Undo]
// refuses it, whereas 0 would make it take back whatever is newest.
const NoRecord = -1

// Result is what an operation did, also when it failed.
type Result struct {
	patch.Delta
	// ID is the record to undo it by, or [NoRecord].
	ID int
	// Unstaged says, by path, why a change is not staged.
	Unstaged map[string]Reason
	// Commits are the ids of the commits made, oldest first.
	Commits []string
	Notes   []string
}

func newResult() *Result { return &Result{Delta: patch.Delta{Exact: true}, ID: NoRecord} }

func (r *Result) leaveUnstaged(reason Reason) {
	r.Unstaged = map[string]Reason{}
	for _, t := range r.Transitions {
		r.Unstaged[t.Path] = reason
	}
}
