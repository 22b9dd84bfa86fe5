// Package git runs the git executable. No shell is involved.
package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"git-codex-patch/patch/parallel"
)

// Client is a folder and additions to the environment to run git with.
type Client struct {
	Dir string
	Env []string

	options []string // come before the command's own arguments
}

// Path is where the git executable is.
var Path = sync.OnceValues(func() (string, error) { return exec.LookPath("git") })

// RealPath is Path with its links followed, or "" if there is no git.
var RealPath = sync.OnceValue(func() string {
	program, err := Path()
	if err == nil {
		program, _ = filepath.EvalSymlinks(program)
	}
	return program
})

// IsObjectID reports whether text is a whole SHA-1 or SHA-256 name as git prints it.
func IsObjectID(text string) bool {
	return (len(text) == 40 || len(text) == 64) && strings.Trim(text, "0123456789abcdef") == ""
}

// With returns c with more environment variables.
func (c Client) With(env ...string) Client {
	c.Env = slices.Concat(c.Env, env)
	return c
}

// WithConfig returns c with a setting that overrides the user's. It is passed
// through the environment, because -c cannot take a key with an equals sign in it.
func (c Client) WithConfig(key, value string) Client {
	variable := "GIT_CODEX_PATCH_SETTING_" + strconv.Itoa(len(c.options))
	c.options = append(slices.Clip(c.options), "--config-env="+key+"="+variable)
	return c.With(variable + "=" + value)
}

// Command prepares a run. When ctx ends git gets SIGTERM, on which it removes its locks.
func (c Client) Command(ctx context.Context, args ...string) *exec.Cmd {
	program, err := Path()
	cmd := exec.CommandContext(ctx, program, slices.Concat(c.options, args)...)
	cmd.Args[0], cmd.Err = "git", err
	cmd.Dir, cmd.Env = c.Dir, append(os.Environ(), c.Env...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 2 * time.Second
	return cmd
}

// Run returns what git prints.
func (c Client) Run(ctx context.Context, args ...string) (string, error) {
	return Output(c.Command(ctx, args...))
}

// Feed is Run with standard input.
func (c Client) Feed(ctx context.Context, input string, args ...string) (string, error) {
	cmd := c.Command(ctx, args...)
	cmd.Stdin = strings.NewReader(input)
	return Output(cmd)
}

// Output runs cmd. A failure is an [*Error], which comes with whatever was printed.
func Output(cmd *exec.Cmd) (string, error) {
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	// ErrWaitDelay means that git succeeded, but a hook left a process holding its output.
	if err := cmd.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return stdout.String(), &Error{Command: subcommand(cmd.Args[1:]), Stderr: strings.TrimSpace(stderr.String()), Err: err}
	}
	return stdout.String(), nil
}

// Standby starts cmd in the background, and returns a function that gives it its whole input and waits for its end.
func Standby(cmd *exec.Cmd) func(input string) error {
	in, err := cmd.StdinPipe()
	if err != nil {
		return func(string) error { return err }
	}
	output := parallel.Start(func() (string, error) { return Output(cmd) })
	return func(input string) error {
		_, _ = io.WriteString(in, input) // if git has gone, its own failure says more
		_ = in.Close()
		_, err := output()
		return err
	}
}

func subcommand(args []string) string {
	for args[0] == "-c" {
		args = args[2:]
	}
	if strings.HasPrefix(args[0], "-") {
		return subcommand(args[1:])
	}
	return args[0]
}

// Error is a run of git that failed.
type Error struct {
	Command string
	Stderr  string
	Err     error
}

func (e *Error) Error() string {
	if e.Stderr == "" {
		return fmt.Sprintf("git %s: %v", e.Command, e.Err)
	}
	return fmt.Sprintf("git %s: %s", e.Command, strings.TrimPrefix(e.Stderr, "fatal: "))
}

func (e *Error) Unwrap() error { return e.Err }

// ExitCode returns the status of the process behind err: 0 for nil, -1 if it did not exit.
func ExitCode(err error) int {
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) {
		return exit.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}

// Fields splits output whose items each end in NUL.
func Fields(output string) []string {
	fields := strings.Split(output, "\x00")
	return fields[:len(fields)-1]
}

// Terminated is the input that -z options read.
func Terminated(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return strings.Join(items, "\x00") + "\x00"
}
