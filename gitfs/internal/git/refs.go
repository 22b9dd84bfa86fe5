package git

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"git-codex-patch/gitfs/internal/lock"
)

// CurrentBranch returns the full name of the branch that HEAD is on, or "" if it is detached.
func (c Client) CurrentBranch(ctx context.Context) (string, error) {
	return c.optionalLine(ctx, "symbolic-ref", "-q", "HEAD")
}

// Resolve returns the id that ref stands for, or "" if there is no such ref.
func (c Client) Resolve(ctx context.Context, ref string) (string, error) {
	return c.optionalLine(ctx, "rev-parse", "-q", "--verify", ref)
}

// RemoteBranchWith returns the short name of a remote-tracking branch that has commit, or "" if none does.
func (c Client) RemoteBranchWith(ctx context.Context, commit string) (string, error) {
	name, err := c.run(ctx, "for-each-ref", "--count=1", "--format=%(refname:short)", "--contains="+commit, "refs/remotes")
	return strings.TrimSpace(name), err
}

func (c Client) optionalLine(ctx context.Context, args ...string) (string, error) {
	line, err := c.run(ctx, args...)
	if saidNo(err) {
		return "", nil
	}
	return strings.TrimSpace(line), err
}

// HeadUpdate is one move of HEAD, and of the branch that it is on.
type HeadUpdate struct {
	// Branch is the full name of that branch, or empty if HEAD is detached.
	Branch string
	// Old and New are commits. An empty one stands for an unborn branch.
	Old, New string
	// Reason goes into the reflog.
	Reason string
}

// UpdateHead makes the update, provided that HEAD is still at Old. Git finishes even if ctx ends or this
// process group is killed, so that it leaves no lock of its own, and it keeps held locked until then.
func (c Client) UpdateHead(ctx context.Context, update HeadUpdate, held *lock.Lock) error {
	unborn := strings.Repeat("0", len(update.New))
	instruction := "update HEAD " + update.New + " " + cmp.Or(update.Old, unborn)
	if update.New == "" {
		instruction = "delete " + update.Branch + " " + update.Old
	}
	wait := strconv.FormatInt(lock.GitLockWait.Milliseconds(), 10)
	cmd := c.command(context.WithoutCancel(ctx),
		"-c", "core.filesRefLockTimeout="+wait, "-c", "reftable.lockTimeout="+wait,
		"update-ref", "-m", update.Reason, "--stdin")
	cmd.Stdin = strings.NewReader(instruction + "\n")
	detach(cmd)
	held.ShareWith(cmd)
	_, err := outputOf(cmd)
	return err
}

// StartMaintenance lets git pack the repository if that is due. The channel is closed
// when git has ended; it goes on by itself if this process ends first.
func (c Client) StartMaintenance(ctx context.Context) (<-chan struct{}, error) {
	cmd := c.command(context.WithoutCancel(ctx), "maintenance", "run", "--auto", "--quiet")
	detach(cmd)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(ended)
	}()
	return ended, nil
}
