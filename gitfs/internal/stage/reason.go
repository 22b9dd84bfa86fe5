package stage

// Reason is why a path is left out. The empty reason means that it is not. The
// texts are those of gitfs.Reason, and appear in the JSON output.
type Reason string

// The reasons, which [Reason.Explain] puts in words.
const (
	Overlap      Reason = "overlap"
	Untracked    Reason = "untracked"
	Ignored      Reason = "ignored"
	Unmerged     Reason = "unmerged"
	Submodule    Reason = "submodule"
	SkipWorktree Reason = "skip-worktree"
	NoStage      Reason = "no-stage"
	Failed       Reason = "stage-failed"
)

// Explain says what the reason means, in words that can follow a path.
func (r Reason) Explain() string {
	switch r {
	case Overlap:
		return "your own edits overlap the patch"
	case Untracked:
		return "the file was not tracked"
	case Ignored:
		return "the path is ignored"
	case Unmerged:
		return "the file has an unresolved conflict"
	case Submodule:
		return "the file is inside a submodule or another repository"
	case SkipWorktree:
		return "the file is marked skip-worktree"
	case NoStage:
		return "staging is off"
	case Failed:
		return "the index could not be updated"
	}
	return ""
}

// Remedy returns the flag that gets past the reason, if there is one.
func (r Reason) Remedy() string {
	switch r {
	case Overlap, Untracked:
		return "--whole-files"
	case Ignored:
		return "--include-ignored"
	}
	return ""
}

// isAboutUnknownFile reports whether the reason is that git never had the file, and not something about its path.
func (r Reason) isAboutUnknownFile() bool { return r == Ignored || r == Untracked }
