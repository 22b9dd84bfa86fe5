package commit

import (
	"context"
	"time"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/home"
)

// Git finds out in a few milliseconds that there is nothing to do.
const maintenanceWait = 200 * time.Millisecond

// Maintain lets git pack the repository when that is due, as it does after each
// commit of its own. Only newer gits can be told to go on in the background, so
// here a run that turns out to have work is simply left to finish by itself.
// As in git, it cannot fail the commit.
func Maintain(ctx context.Context, client git.Client, location git.Location, config git.Config) {
	if !config.Enabled("maintenance.auto", true) || ctx.Err() != nil {
		return
	}
	// The packs and logs that root would write could lock the owner out, so that is left to the owner's next commit.
	if home.IsGuestIn(location.CommonDir) {
		return
	}
	ended, err := client.StartMaintenance(ctx)
	if err != nil {
		return
	}

	var longEnough <-chan time.Time
	if config.Enabled("maintenance.autoDetach", config.Enabled("gc.autoDetach", true)) {
		longEnough = time.After(maintenanceWait)
	}
	select {
	case <-ended:
	case <-longEnough:
	case <-ctx.Done():
	}
}
