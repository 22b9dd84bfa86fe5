// Package git talks to the git executable, in git's own nouns. It is the only package
// that builds git's arguments or parses its output. A shell runs only the user's editor and hooks.
package git

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// How long a git that has ended, or has been told to, may keep its output open.
const waitDelay = 2 * time.Second

// Client says where and how to run git. It is a value: its methods return changed copies.
type Client struct {
	// Dir is the folder that git runs in.
	Dir string
	// Env is added to this process's environment, as "NAME=value".
	Env []string

	options []string // come before the command's own arguments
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

// OnDraft returns a client that works on indexFile, an index of the tool's own. It runs
// no hook for that, whether from the hooks folder or from the configuration.
func (c Client) OnDraft(indexFile string, config Config) Client {
	draft := c.With("GIT_INDEX_FILE="+indexFile).WithConfig("core.hooksPath", "/dev/null")
	for _, name := range config.Hooks() {
		draft = draft.WithConfig("hook."+name+".enabled", "false")
	}
	return draft
}

// command prepares a run. When ctx ends git gets SIGTERM, on which it removes its locks.
func (c Client) command(ctx context.Context, args ...string) *exec.Cmd {
	program, notFound := Path()
	cmd := exec.CommandContext(ctx, program, slices.Concat(c.options, args)...)
	cmd.Args[0] = "git"
	cmd.Err = notFound
	cmd.Dir = c.Dir
	cmd.Env = append(os.Environ(), c.Env...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = waitDelay
	return cmd
}

// run returns what git prints.
func (c Client) run(ctx context.Context, args ...string) (string, error) {
	return outputOf(c.command(ctx, args...))
}

// feed is run with standard input.
func (c Client) feed(ctx context.Context, input string, args ...string) (string, error) {
	cmd := c.command(ctx, args...)
	cmd.Stdin = strings.NewReader(input)
	return outputOf(cmd)
}

// outputOf runs cmd. A failure is an [*Error], which comes with whatever was printed.
func outputOf(cmd *exec.Cmd) (string, error) {
	var stdout, stderr strings.Builder
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err := cmd.Run()
	// ErrWaitDelay means that git succeeded, but a hook left a process holding its output.
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return stdout.String(), nil
	}
	return stdout.String(), &Error{
		Command: subcommand(cmd.Args[1:]),
		Stderr:  strings.TrimSpace(stderr.String()),
		Err:     err,
	}
}

// splitAtNUL splits the output of a command run with -z, whose items each end in NUL.
func splitAtNUL(output string) []string {
	fields := strings.Split(output, "\x00")
	return fields[:len(fields)-1]
}

// joinWithNUL joins items into the input of a command run with -z.
func joinWithNUL(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return strings.Join(items, "\x00") + "\x00"
}
