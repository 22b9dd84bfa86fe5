package refs

import (
	"context"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/githook"
)

// Mover moves HEAD during a turn.
type Mover struct {
	// Refs tells where HEAD is just before the move.
	Refs Reader
	// Hooks is needed since git runs the reference-transaction hook for each step.
	Hooks githook.Runner
}

// Step is one commit for HEAD to move to.
type Step struct {
	// Commit is empty to make the branch unborn again.
	Commit string
	// Reason is the step's entry in the reflog.
	Reason string
}

// Move takes HEAD from where it was through steps, provided that nobody has moved it
// or switched branches since. It returns how many steps were made.
func (m Mover) Move(ctx context.Context, from Head, steps []Step) (made int, err error) {
	now, err := m.Refs.Head(ctx)
	if err != nil {
		return 0, err
	}
	if now.Branch != from.Branch {
		return 0, failure.New(failure.RefMoved, "", "another branch was checked out meanwhile", "")
	}
	client, done, err := m.Hooks.GitThatMayRun("reference-transaction")
	if err != nil {
		return 0, err
	}
	defer done()

	at := from.Commit
	for i, step := range steps {
		update := git.HeadUpdate{Branch: from.Branch, Old: at, New: step.Commit, Reason: step.Reason}
		if err := client.UpdateHead(ctx, update, m.Hooks.Turn.Lock); err != nil {
			return i, failure.Wrap(failure.RefMoved, "move the branch", err)
		}
		at = step.Commit
	}
	return len(steps), nil
}
