package gitfs

import (
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/patch"
)

// NoRecord is the ID of a result that left nothing to undo. [Repository.Undo]
// refuses it, whereas 0 would make it take back whatever is newest.
const NoRecord = -1

// Result is what an operation did, also when it failed.
type Result struct {
	// Delta is what has changed in the worktree. It has no Receipt: the way back is [Repository.Undo].
	patch.Delta
	// ID is the record to undo it by, or [NoRecord].
	ID int
	// Unstaged says, by path, why a change is not staged.
	Unstaged map[string]Reason
	// Commits are the ids of the commits made, oldest first.
	Commits []string
	// Notes are about what worked but is worth knowing, such as a loose match.
	Notes []string
}

// resultOf is the result of an operation that has made delta and nothing more.
func resultOf(delta patch.Delta) *Result {
	delta.Receipt = nil
	return &Result{Delta: delta, ID: NoRecord}
}

// noResult is that of an operation that has done nothing.
func noResult() *Result { return resultOf(patch.NewDelta(nil)) }

// Reason is why a change was written but not staged.
type Reason string

// The reasons for leaving a change out.
const (
	Overlap      Reason = Reason(stage.Overlap)      // the user's own edits overlap it
	Untracked    Reason = Reason(stage.Untracked)    // git did not have the file before
	Ignored      Reason = Reason(stage.Ignored)      // it is ignored and untracked
	Unmerged     Reason = Reason(stage.Unmerged)     // it has an unresolved conflict
	Submodule    Reason = Reason(stage.Submodule)    // it lies in another repository
	SkipWorktree Reason = Reason(stage.SkipWorktree) // git is told not to look at it
	NoStage      Reason = Reason(stage.NoStage)      // staging was not asked for, or there is no repository
	StageFailed  Reason = Reason(stage.Failed)       // the index could not be updated
)

// Explain says what the reason means, in words that can follow a path.
func (r Reason) Explain() string { return stage.Reason(r).Explain() }

// Remedy returns the flag of the command that gets past the reason, if there is one.
func (r Reason) Remedy() string { return stage.Reason(r).Remedy() }

// unstagedBy says why plan leaves out what it does.
func unstagedBy(plan *stage.Plan) map[string]Reason {
	reasons := map[string]Reason{}
	for path, reason := range plan.Unstaged() {
		reasons[path] = Reason(reason)
	}
	return reasons
}

// allUnstaged gives every path of delta the same reason.
func allUnstaged(delta patch.Delta, reason Reason) map[string]Reason {
	reasons := make(map[string]Reason, len(delta.Transitions))
	for _, t := range delta.Transitions {
		reasons[t.Path] = reason
	}
	return reasons
}
