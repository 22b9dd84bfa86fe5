//go:build !linux

package setup

import "git-codex-patch/gitfs/internal/git"

// readOrdinary declines, since here the place of the system's configuration is known to git alone.
func readOrdinary(string) (git.Location, git.Config, bool) { return git.Location{}, nil, false }
