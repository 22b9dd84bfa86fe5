package git

import (
	"context"
	"io"
	"os/exec"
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
	if ctx.Err() != nil {
		return true, ctx.Err()
	}
	args = append([]string{"hook", "run", "--ignore-missing", event, "--"}, args...)
	cmd := c.command(context.WithoutCancel(ctx), args...)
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
