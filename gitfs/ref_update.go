package gitfs

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/lock"
	"git-codex-patch/gitfs/internal/record"
)

// refUpdate is a git update-ref that has yet to be told what to do.
type refUpdate struct {
	reason string // for the reflog
	feed   func(instruction string) error
}

func (s *session) startRefUpdate(client git.Client, reason string) *refUpdate {
	wait := strconv.FormatInt(lock.GitLockWait.Milliseconds(), 10)
	cmd := client.Command(context.WithoutCancel(s.ctx),
		"-c", "core.filesRefLockTimeout="+wait, "-c", "reftable.lockTimeout="+wait, "update-ref", "-m", reason, "--stdin")
	// Git finishes even if this process group is killed, so that it leaves no lock of its own.
	git.Detach(cmd)
	s.lock.ShareWith(cmd)
	return &refUpdate{reason, git.Standby(cmd)}
}

// anticipateCommit lets git start up while the commit is being made. If the
// session ends first, or is killed, git reads no instruction and does nothing.
func (s *session) anticipateCommit(reason string) {
	if s.lock != nil && s.standby == nil && !s.hasHook("reference-transaction") {
		s.standby = s.startRefUpdate(s.hookGit, reason)
	}
}

func (s *session) updateRef(reason, instruction string) error {
	update := s.standby
	switch {
	case s.hasHook("reference-transaction"):
		client, done, err := s.gitForHooks()
		if err != nil {
			return err
		}
		defer done()
		update = s.startRefUpdate(client, reason)
	case update != nil && update.reason == reason:
		s.standby = nil
	default:
		update = s.startRefUpdate(s.hookGit, reason)
	}
	return failure.Wrap(failure.RefMoved, "move the branch", update.feed(instruction+"\n"))
}

// moveHead takes HEAD along move, one compare-and-swap and one reflog entry per step.
// It returns how many steps were made.
func (s *session) moveHead(move *record.Commit, reasons []string) (int, error) {
	now, err := s.readHead()
	if err != nil {
		return 0, err
	}
	if now.ref != move.Ref {
		return 0, failure.New(failure.RefMoved, "", "another branch was checked out meanwhile", "")
	}
	old := move.Old
	for i, id := range move.New {
		instruction := "update HEAD " + id + " " + cmp.Or(old, strings.Repeat("0", len(id)))
		if id == "" {
			instruction = "delete " + move.Ref + " " + old
		}
		if err := s.updateRef(reasons[i], instruction); err != nil {
			return i, err
		}
		old = id
	}
	return len(move.New), nil
}
