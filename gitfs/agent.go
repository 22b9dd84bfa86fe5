package gitfs

import (
	"context"
	"errors"
	"os"
	"time"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/home"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/setup"
	"git-codex-patch/gitfs/internal/turn"
	"git-codex-patch/gitfs/internal/watch"
)

// Agent records one turn of a coding agent that changes the files by itself, such as Codex. It never writes to the worktree.
//
// A turn is [Agent.Begin], any number of calls, and [Agent.End]. A call is [Agent.ExpectPatch] or [Agent.ExpectCommand]
// before the agent's tool runs, and [Agent.Finish] after it, under a key that no other call has. Each step may be taken by
// another process. Calls may overlap, any step may be left out, and taking one twice records nothing twice.
type Agent struct {
	repo   *Repository
	origin Origin
}

// agentsPatience is how long an agent is kept waiting for a lock.
const agentsPatience = time.Second

// Agent notes that an agent's hook has run, and returns the recorder of its turn. origin's label names the
// conversation. Without a TurnKey, as for a helper that the agent has started, it joins the conversation's latest turn.
func (r *Repository) Agent(ctx context.Context, origin Origin) (*Agent, error) {
	r, err := r.reloadFor(ctx, "recording an agent's work")
	if err != nil {
		return nil, err
	}
	journal := r.journal()
	if journal.RenewHeartbeat() != nil {
		_ = journal.StartHeartbeat() // it is only for the status, and whatever matters fails with a better message
	}
	latest := journal.Conversation(origin.Label)
	if origin.TurnKey == "" || origin.TurnKey == string(latest.TurnKey) {
		origin.TurnKey = string(latest.TurnKey)
		origin.Prompt = string(latest.Prompt)
	}
	return &Agent{repo: r, origin: origin}, nil
}

func (r *Repository) journal() record.Journal { return record.Journal(home.Find(r.location.GitDir)) }

// AgentLastRan returns when an agent's hook last ran in the worktree, or the zero time.
func (r *Repository) AgentLastRan() time.Time {
	if !r.IsGit() {
		return time.Time{}
	}
	return r.journal().LastHeartbeat()
}

// AgentIsIdle reports whether [Agent.Finish] for key and [Agent.Settle] would find nothing to do in the worktree around dir,
// which is absolute. It notes that the hook has run. It takes a few system calls, where [Open] may have to start git.
func AgentIsIdle(dir, key string) bool {
	if os.Getenv("GIT_DIR") != "" {
		return false
	}
	gitDir := setup.GuessGitDir(dir)
	if gitDir == "" {
		return true
	}
	journal := record.Journal(home.Find(gitDir))
	return journal.RenewHeartbeat() == nil && !journal.ExpectsAny() && !watch.IsOpen(journal, key)
}

// Finish records the call that was expected under key, and any other patch that has been applied meanwhile. With succeeded, the
// agent says that its patch was applied; otherwise the files must show that. The notes name what has changed but cannot be recorded.
func (a *Agent) Finish(ctx context.Context, key string, succeeded bool) (notes []string, err error) {
	ws := a.repo.openToRead()
	defer ws.close()
	if command := ws.watcher().Find(key); command != nil {
		return a.finishCommand(ctx, ws, command, reportedEnd)
	}
	return nil, a.settle(ctx, settling{by: &a.origin, finished: key, succeeded: succeeded})
}

// Settle records the expected patches that the files show to have been applied. An agent does not report every one.
func (a *Agent) Settle(ctx context.Context) error { return a.settle(ctx, settling{by: &a.origin}) }

// SettleAgents is [Agent.Settle] for a command of the user's, which should also know the last patch of an agent that was killed.
func (r *Repository) SettleAgents(ctx context.Context) error {
	if !r.IsGit() || !mayWriteOnTheSide() {
		return nil
	}
	return (&Agent{repo: r}).settle(ctx, settling{})
}

// lock is [Repository.openToWrite] with little patience.
func (a *Agent) lock(ctx context.Context) (*workspace, error) {
	var ws *workspace
	err := waitBriefly(ctx, "another git codex-patch is at work in this worktree", func(ctx context.Context) (err error) {
		ws, err = a.repo.openToWrite(ctx, Feedback{})
		return err
	})
	// Its own hint is for a person who has run apply.
	if errors.Is(err, turn.ErrReadOnly) {
		return nil, failure.New(CodeRecord, "", Failures(err)[0].Message, "")
	}
	return ws, err
}

// waitBriefly fails with the message busy if wait takes longer than an agent can be kept.
func waitBriefly(ctx context.Context, busy string, wait func(context.Context) error) error {
	brief, cancel := context.WithTimeout(ctx, agentsPatience)
	defer cancel()
	err := wait(brief)
	if err != nil && brief.Err() != nil && ctx.Err() == nil {
		return failure.New(CodeLocked, "", busy, "")
	}
	return err
}
