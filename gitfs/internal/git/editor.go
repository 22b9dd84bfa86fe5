package git

import (
	"context"
	"os"
	"os/exec"
	"strings"
)

// Editor returns the shell command that git would edit a commit message with.
func (c Client) Editor(ctx context.Context) (string, error) {
	editor, err := c.run(ctx, "var", "GIT_EDITOR")
	return strings.TrimSuffix(editor, "\n"), err
}

// RunEditor lets the user edit a file, on this process's own standard streams. editor comes from [Client.Editor].
func (c Client) RunEditor(ctx context.Context, editor, name string) error {
	cmd := c.shell(editor+` "$@"`, editor, name)
	cmd.Stdin = os.Stdin
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	if err := cmd.Start(); err != nil {
		return err
	}
	_, err := waitOrTerminate(ctx, cmd)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// shell prepares a script to run where git would, and in its environment. args start with $0.
func (c Client) shell(script string, args ...string) *exec.Cmd {
	cmd := exec.Command("sh", append([]string{"-c", script}, args...)...)
	cmd.Dir = c.Dir
	cmd.Env = append(os.Environ(), c.Env...)
	return cmd
}

// PathStatus is a line of git diff --name-status.
type PathStatus struct {
	// Status is a letter: A, D, M or T.
	Status string
	// Path is from the top of the worktree.
	Path string
}

// CompareTrees lists the paths in which two trees differ, in order.
func (c Client) CompareTrees(ctx context.Context, old, updated string) ([]PathStatus, error) {
	listing, err := c.run(ctx, "diff-tree", "-r", "-z", "--name-status", "--no-renames", old, updated, "--")
	var statuses []PathStatus
	for fields := splitAtNUL(listing); len(fields) > 1; fields = fields[2:] {
		statuses = append(statuses, PathStatus{Status: fields[0], Path: fields[1]})
	}
	return statuses, err
}
