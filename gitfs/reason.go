package gitfs

// Reason is why a change was written but not staged.
type Reason string

// The reasons for leaving a change out.
const (
	Overlap      Reason = "overlap"       // the user's own edits overlap it
	Untracked    Reason = "untracked"     // git did not have the file before
	Ignored      Reason = "ignored"       // it is ignored and untracked
	Unmerged     Reason = "unmerged"      // it has an unresolved conflict
	Submodule    Reason = "submodule"     // it lies in another repository
	SkipWorktree Reason = "skip-worktree" // git is told not to look at it
	NoStage      Reason = "no-stage"      // staging was not asked for, or there is no repository
	StageFailed  Reason = "stage-failed"  // the index could not be updated
)

// Explain says what the reason means, in words that can follow a path.
func (r Reason) Explain() string {
	return map[Reason]string{
		Overlap:      "your own edits overlap the patch",
		Untracked:    "the file was not tracked",
		Ignored:      "the path is ignored",
		Unmerged:     "the file has an unresolved conflict",
		Submodule:    "the file is inside a submodule or another repository",
		SkipWorktree: "the file is marked skip-worktree",
		NoStage:      "staging is off",
		StageFailed:  "the index could not be updated",
	}[r]
}

// Remedy returns the flag that gets past the reason, if there is one.
func (r Reason) Remedy() string {
	return map[Reason]string{Overlap: "--whole-files", Untracked: "--whole-files", Ignored: "--include-ignored"}[r]
}
