package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
)

// batch is a git process, started on first use, that answers one request at a time.
type batch struct {
	client Client
	args   []string

	mutex    sync.Mutex // held by the caller of ask until it has read the whole answer
	cmd      *exec.Cmd  // nil until the first request
	requests io.WriteCloser
	answers  *bufio.Reader
}

// ask sends request and returns the first line of the answer.
func (b *batch) ask(ctx context.Context, request string) (string, error) {
	if b.cmd == nil {
		if err := b.start(ctx); err != nil {
			return "", err
		}
	}
	_, writeErr := io.WriteString(b.requests, request)
	line, readErr := b.answers.ReadString('\n')
	if err := errors.Join(writeErr, readErr); err != nil {
		return "", fmt.Errorf("git %s stopped answering: %w", subcommand(b.args), err)
	}
	return strings.TrimSuffix(line, "\n"), nil
}

func (b *batch) start(ctx context.Context) error {
	cmd := b.client.command(ctx, b.args...)
	stdin, stdinErr := cmd.StdinPipe()
	stdout, stdoutErr := cmd.StdoutPipe()
	if err := errors.Join(stdinErr, stdoutErr); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	b.cmd = cmd
	b.requests = stdin
	b.answers = bufio.NewReader(stdout)
	return nil
}

// stop ends the process, if there is one.
func (b *batch) stop() {
	if b.cmd == nil {
		return
	}
	_ = b.requests.Close()
	_ = b.cmd.Wait() // any failure has already failed a request
}
