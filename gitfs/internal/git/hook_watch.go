package git

import (
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"
)

// hookWatch is a pipe that a process and its descendants inherit, so that it ends when the last of them does.
type hookWatch struct {
	ended         chan struct{}
	carriesOutput bool // the pipe is also the processes' standard output and error

	mutex  sync.Mutex
	output io.Writer // nil if what comes through the pipe is dropped
}

// startWatched starts cmd, with all that it prints going to output.
func startWatched(cmd *exec.Cmd, output io.Writer) (*hookWatch, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	watch := &hookWatch{ended: make(chan struct{})}
	watch.connect(cmd, writer, output)
	err = cmd.Start()
	_ = writer.Close()
	go watch.drain(reader)
	return watch, err
}

// connect makes cmd inherit pipe.
func (w *hookWatch) connect(cmd *exec.Cmd, pipe *os.File, output io.Writer) {
	_, isFile := output.(*os.File)
	if output != nil && !isFile {
		cmd.Stdout = pipe
		cmd.Stderr = pipe
		w.output = output
		w.carriesOutput = true
		return
	}
	// A hook must see a terminal as one, so a file is handed to it as it is.
	cmd.Stdout = output
	cmd.Stderr = output
	if runtime.GOOS != "windows" { // which passes on only the standard streams
		cmd.ExtraFiles = []*os.File{pipe}
	}
}

// drain reads the pipe to its end even when nobody listens any more, since closing it would kill the hook.
func (w *hookWatch) drain(pipe *os.File) {
	_, _ = io.Copy(w, pipe)
	_ = pipe.Close()
	close(w.ended)
}

// Write passes data on to the caller's writer, whose failure must not fail the hook.
func (w *hookWatch) Write(data []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.output != nil {
		_, _ = w.output.Write(data)
	}
	return len(data), nil
}

// mute lets go of the caller's writer.
func (w *hookWatch) mute() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.output = nil
}

// wait returns when all the processes have ended, or after limit.
func (w *hookWatch) wait(limit time.Duration) {
	select {
	case <-w.ended:
	case <-time.After(limit):
	}
}
