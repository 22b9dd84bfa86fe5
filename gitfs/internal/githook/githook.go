// Package githook runs the repository's own hooks, as git would.
package githook

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/turn"
)

// ErrInterrupted counts as the end of the context, which the same signal may not have reached yet.
var ErrInterrupted = fmt.Errorf("a hook was cut short: %w", context.Canceled)

// Runner runs hooks during one turn.
type Runner struct {
	// Git has the user's environment, with nothing in it that would surprise a hook.
	Git git.Client
	// Dir is where git looks for hooks.
	Dir string
	// Config may define further ones.
	Config git.Config
	// Turn is the run's, which a hook may share by calling this tool.
	Turn *turn.Turn
	// Output receives what the hooks print. It may be nil.
	Output io.Writer
	// YieldTerminal is called before a hook starts.
	YieldTerminal func()
}

// MayExist saves starting git for a hook that is not there.
func (r Runner) MayExist(name string) bool {
	name = filepath.Join(r.Dir, name)
	if exists(name) || runtime.GOOS == "windows" && exists(name+".exe") {
		return true
	}
	return len(r.Config.Hooks()) > 0
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

// WithoutGuard returns a runner under which this tool's own pre-commit guard lets anything pass.
func (r Runner) WithoutGuard() Runner {
	r.Git = r.Git.WithConfig("codexPatch.guard", "false")
	return r
}

// GitThatMayRun returns a git for a command that runs the named hook by itself.
// Until done is called, that hook can call this tool without waiting for the present run.
func (r Runner) GitThatMayRun(name string) (client git.Client, done func(), err error) {
	if !r.MayExist(name) {
		return r.Git, func() {}, nil
	}
	invitation, withdraw, err := r.Turn.Invite()
	return r.Git.With(invitation), withdraw, err
}

// Run runs a hook, if it exists, with env added to its environment.
func (r Runner) Run(ctx context.Context, env []string, name string, args ...string) error {
	return r.run(name, func(client git.Client) (interrupted bool, err error) {
		return client.With(env...).RunHook(ctx, r.Output, name, args...)
	})
}

// Feed is [Runner.Run] for a hook that reads input.
func (r Runner) Feed(ctx context.Context, env []string, input, name string, args ...string) error {
	return r.run(name, func(client git.Client) (interrupted bool, err error) {
		dir, err := r.Turn.Scratch.NewFolder()
		if err != nil {
			return false, err
		}
		hook := git.FedHook{Dir: r.Dir, Event: name, Args: args, InputFile: filepath.Join(dir, "input")}
		if err := os.WriteFile(hook.InputFile, []byte(input), 0o600); err != nil {
			return false, err
		}
		return client.With(env...).FeedHook(ctx, r.Output, hook)
	})
}

func (r Runner) run(name string, start func(git.Client) (interrupted bool, err error)) error {
	if !r.MayExist(name) {
		return nil
	}
	client, done, err := r.GitThatMayRun(name)
	if err != nil {
		return err
	}
	defer done()

	r.YieldTerminal()
	interrupted, err := start(client)
	if interrupted {
		return ErrInterrupted
	}
	if err != nil {
		return failure.New(failure.HookRejected, "", fmt.Sprintf("the %s hook rejected the commit (%v)", name, err), "")
	}
	return nil
}
