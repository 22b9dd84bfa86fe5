package git

import (
	"context"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"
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

// RunHook runs git with arguments that make it run a hook, whose output goes to
// output, if that is not nil. It reports whether a signal or the end of ctx cut the hook short.
//
// Git dies of a Ctrl-C at once, while a hook such as lint-staged goes on to put
// back the edits that it had set aside. So RunHook does not disturb it with a
// second signal, and waits until the hook's own processes have ended.
//
// If only this process is told to stop, the hook is left to run to its end, as git commit leaves it.
func (c Client) RunHook(ctx context.Context, output io.Writer, args ...string) (interrupted bool, err error) {
	if ctx.Err() != nil {
		return true, ctx.Err()
	}
	cmd := c.Command(context.WithoutCancel(ctx), args...)
	hook, err := startWatched(cmd, output)
	if err != nil {
		return false, err
	}
	defer hook.mute()
	endedAlone, err := waitOrTerminate(ctx, cmd)
	killed := err != nil && ExitCode(err) < 0
	interrupted = killed || ctx.Err() != nil
	switch {
	case !endedAlone:
	case interrupted:
		hook.wait(cleanUpWait)
	case hook.carriesOutput:
		hook.wait(outputWait)
	}
	return interrupted, err
}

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
	if cmd.Process.Signal(syscall.SIGTERM) != nil {
		_ = cmd.Process.Kill() // Windows has nothing gentler
	}
	return false, <-exited
}

// watch is a pipe that a process and its descendants inherit, so that it ends when the last of them does.
type watch struct {
	ended         chan struct{}
	carriesOutput bool

	mutex  sync.Mutex
	output io.Writer // nil if what comes through the pipe is dropped
}

func startWatched(cmd *exec.Cmd, output io.Writer) (*watch, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	w := &watch{ended: make(chan struct{})}
	// A hook must see a terminal as one, so a file is handed to it as it is.
	if _, isFile := output.(*os.File); isFile || output == nil {
		cmd.Stdout, cmd.Stderr = output, output
		if runtime.GOOS != "windows" { // which passes on only the standard streams
			cmd.ExtraFiles = []*os.File{writer}
		}
	} else {
		cmd.Stdout, cmd.Stderr = writer, writer
		w.output, w.carriesOutput = output, true
	}
	err = cmd.Start()
	_ = writer.Close()
	// The pipe is read to its end even when nobody listens any more, since closing it would kill the hook.
	go func() {
		_, _ = io.Copy(w, reader)
		_ = reader.Close()
		close(w.ended)
	}()
	return w, err
}

func (w *watch) Write(data []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.output != nil {
		_, _ = w.output.Write(data) // the hook is not to fail with the caller's writer
	}
	return len(data), nil
}

// mute lets go of the caller's writer.
func (w *watch) mute() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.output = nil
}

// wait returns when all the processes have ended, or after limit.
func (w *watch) wait(limit time.Duration) {
	select {
	case <-w.ended:
	case <-time.After(limit):
	}
}
