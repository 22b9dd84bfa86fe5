package git

import (
	"context"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const (
	// A Ctrl-C reaches git and the hook by itself, and ends git well within this time.
	signalGrace = 500 * time.Millisecond
	// How long an interrupted hook is waited for. It may have left a daemon, which never ends.
	cleanUpWait = 30 * time.Second
	// How long the output of a hook that has ended is waited for, for the same reason.
	outputWait = 2 * time.Second
)

// RunHook runs the hooks for an event, if there are any. Their output goes to
// output, if that is not nil. It reports whether a signal or the end of ctx cut the hook short.
//
// Git dies of a Ctrl-C at once, while a hook such as lint-staged goes on to put
// back the edits that it had set aside. So RunHook does not disturb it with a
// second signal, and waits until the hook's own processes have ended.
//
// If only this process is told to stop, the hook is left to run to its end, as git commit leaves it.
func (c Client) RunHook(ctx context.Context, output io.Writer, event string, args ...string) (interrupted bool, err error) {
	args = append([]string{"hook", "run", "--ignore-missing", event, "--"}, args...)
	return runWatched(ctx, c.command(context.WithoutCancel(ctx), args...), output)
}

// FedHook is a run of the hooks for an event that has something to read.
type FedHook struct {
	// Dir is where git looks for hooks.
	Dir string
	// Event and Args are as for [Client.RunHook].
	Event string
	Args  []string
	// InputFile names what they get on standard input.
	InputFile string
}

// FeedHook is [Client.RunHook] with input. Before version 2.40, git hook run cannot pass that on. Such a
// git knows no hooks but those in the folder, so the one there is then started directly.
func (c Client) FeedHook(ctx context.Context, output io.Writer, hook FedHook) (interrupted bool, err error) {
	usage, _ := c.run(ctx, "hook", "run", "-h") // which counts as a failure
	if strings.Contains(usage, "to-stdin") {
		args := append([]string{"hook", "run", "--ignore-missing", "--to-stdin=" + hook.InputFile, hook.Event, "--"}, hook.Args...)
		return runWatched(ctx, c.command(context.WithoutCancel(ctx), args...), output)
	}
	const ifExecutable = `input=$1; shift; test ! -x "$0" || exec "$0" "$@" <"$input"`
	args := append([]string{filepath.Join(hook.Dir, hook.Event), hook.InputFile}, hook.Args...)
	return runWatched(ctx, c.shell(ifExecutable, args...), output)
}

func runWatched(ctx context.Context, cmd *exec.Cmd, output io.Writer) (interrupted bool, err error) {
	if ctx.Err() != nil {
		return true, ctx.Err()
	}
	hook, err := startWatched(cmd, output)
	if err != nil {
		return false, err
	}
	defer hook.mute()

	endedAlone, err := waitOrTerminate(ctx, cmd)
	if !endedAlone {
		return true, err
	}
	killedBySignal := exitCode(err) < 0
	if killedBySignal || ctx.Err() != nil {
		hook.wait(cleanUpWait)
		return true, err
	}
	if hook.carriesOutput {
		hook.wait(outputWait)
	}
	return false, err
}

// waitOrTerminate waits for cmd. Once ctx has ended, cmd has a moment to end by itself and is then told to.
func waitOrTerminate(ctx context.Context, cmd *exec.Cmd) (endedAlone bool, err error) {
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	select {
	case err := <-exited:
		return true, err
	case <-ctx.Done():
	}
	select {
	case err := <-exited:
		return true, err
	case <-time.After(signalGrace):
	}
	if err := cmd.Process.Signal(syscall.SIGTERM); err != nil {
		_ = cmd.Process.Kill() // Windows has nothing gentler
	}
	return false, <-exited
}
