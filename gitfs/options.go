package gitfs

import "io"

// StageOptions widen what is staged and committed.
type StageOptions struct {
	// WholeFiles takes the touched files as they are, other edits and untracked files included.
	WholeFiles bool
	// IncludeIgnored takes ignored paths too.
	IncludeIgnored bool
}

// CommitOptions are those of git commit.
type CommitOptions struct {
	// Message is the commit message; if it is empty, one is made from the delta.
	Message string
	// Author is "Name <email>", or a pattern to find among earlier authors. Empty means the user.
	Author string
	// Trailers are added as by git commit --trailer.
	Trailers []string
	// Signoff adds a Signed-off-by trailer for the committer.
	Signoff bool
	// Sign signs the commit. NoSign overrides both that and commit.gpgSign.
	Sign, NoSign bool
	// SignKey is the key to sign with, if not the configured one.
	SignKey string
	// NoVerify skips the pre-commit and commit-msg hooks.
	NoVerify bool
	// SplitMoves commits the bare moves first, so that git log --follow survives a rewrite.
	SplitMoves bool
	// Amend replaces HEAD's commit. Its author stays, and its message too unless another is given.
	Amend bool
	// EditMessage opens git's editor on the message, on this process's terminal.
	EditMessage bool
}

// Feedback is how a caller watches an operation. Both fields may be nil.
type Feedback struct {
	// Progress is told each step as it starts, and "" when a hook or a signer takes over the terminal.
	Progress func(step string)
	// HookOutput receives what the repository's hooks print.
	HookOutput io.Writer
}

func (f Feedback) tell(step string) {
	if f.Progress != nil {
		f.Progress(step)
	}
}

func (f Feedback) yieldTerminal() { f.tell("") }
