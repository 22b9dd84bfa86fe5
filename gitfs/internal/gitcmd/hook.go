package gitcmd

import (
	"context"
	"io"
	"os"
	"os/exec"
	"runtime"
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
// Git dies of a signal at once, while a hook such as lint-staged goes on to put
// back the edits that it had set aside. So RunHook does not disturb it with a
// second signal, and waits until the hook's own processes have ended.
func (g Git) RunHook(ctx context.Context, output io.Writer, args ...string) (interrupted bool, err error) {
	if ctx.Err() != nil {
		return true, ctx.Err()
	}
	cmd := g.Command(context.WithoutCancel(ctx), args...)
	hook, err := startWatched(cmd, output)
	if err != nil {
		return false, err
	}
	err = waitOrTerminate(ctx, cmd)
	killed := err != nil && ExitCode(err) < 0
	interrupted = killed || ctx.Err() != nil
	switch {
	case interrupted:
		hook.finish(cleanUpWait)
	case hook.carriesOutput:
		hook.finish(outputWait)
	default:
		hook.finish(0)
	}
	return interrupted, err
}

func waitOrTerminate(ctx context.Context, cmd *exec.Cmd) error {
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	select {
	case err := <-exited:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-exited:
		return err
	case <-time.After(signalGrace):
	}
	// Only this process was told to stop. Git passes the signal on to the hook.
	if cmd.Process.Signal(syscall.SIGTERM) != nil {
		_ = cmd.Process.Kill() // Windows has nothing gentler
	}
	return <-exited
}

// watch is a pipe that a process and its descendants inherit, so that it ends when the last of them does.
type watch struct {
	reader        *os.File
	ended         chan struct{}
	carriesOutput bool
}

func startWatched(cmd *exec.Cmd, output io.Writer) (*watch, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	w := &watch{reader: reader, ended: make(chan struct{})}
	// A hook must see a terminal as one, so a file is handed to it as it is.
	if _, isFile := output.(*os.File); isFile || output == nil {
		cmd.Stdout, cmd.Stderr = output, output
		output = io.Discard
		if runtime.GOOS != "windows" { // which passes on only the standard streams
			cmd.ExtraFiles = []*os.File{writer}
		}
	} else {
		cmd.Stdout, cmd.Stderr = writer, writer
		w.carriesOutput = true
	}
	err = cmd.Start()
	_ = writer.Close()
	if err != nil {
		_ = reader.Close()
		return nil, err
	}
	go func() {
		defer close(w.ended)
		_, _ = io.Copy(output, reader)
		_, _ = io.Copy(io.Discard, reader) // if output has failed, the hook must still not block
	}()
	return w, nil
}

// finish waits, for at most limit, until all the processes have ended.
func (w *watch) finish(limit time.Duration) {
	select {
	case <-w.ended:
	case <-time.After(limit):
	}
	_ = w.reader.Close()
	<-w.ended
}
