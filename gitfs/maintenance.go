package gitfs

import (
	"context"
	"time"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/home"
)

// Git finds out in a few milliseconds that there is nothing to do.
const maintenanceWait = 200 * time.Millisecond

// maintain lets git pack the repository when that is due, as it does after each
// commit of its own. Only newer gits can be told to go on in the background, so
// here a run that turns out to have work is simply left to finish by itself.
// As in git, it cannot fail the commit.
func (s *session) maintain() {
	if !s.Config.settings.Enabled("maintenance.auto", true) || s.ctx.Err() != nil {
		return
	}
	// The packs and logs that root would write could lock the owner out, so that is left to the owner's next commit.
	if home.IsGuestIn(s.location.CommonDir) {
		return
	}
	cmd := s.hookGit.Command(context.WithoutCancel(s.ctx), "maintenance", "run", "--auto", "--quiet")
	git.Detach(cmd)
	if cmd.Start() != nil {
		return
	}
	finished := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(finished)
	}()

	var longEnough <-chan time.Time
	if s.Config.settings.Enabled("maintenance.autoDetach", s.Config.settings.Enabled("gc.autoDetach", true)) {
		longEnough = time.After(maintenanceWait)
	}
	select {
	case <-finished:
	case <-longEnough:
	case <-s.ctx.Done():
	}
}
