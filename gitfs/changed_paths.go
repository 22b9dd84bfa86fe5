package gitfs

import (
	"context"

	"git-codex-patch/patch/parallel"
)

// In a large worktree, git status takes longer than all else that an operation does. So it runs once at most, and on the side.

// changeScan is that run.
type changeScan struct {
	result func() (map[string]bool, error)
	cancel context.CancelFunc
}

// startScan does nothing if the scan has been started already.
func (ws *workspace) startScan(ctx context.Context) {
	if ws.scan != nil {
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	result := parallel.Start(func() (map[string]bool, error) { return ws.git.ChangedPaths(ctx) })
	ws.scan = &changeScan{result: result, cancel: cancel}
}

// changedPaths returns the staged, unstaged and untracked paths, which the caller must not change. A path that the
// operation has itself changed since the scan began may be among them or not.
func (ws *workspace) changedPaths(ctx context.Context) (map[string]bool, error) {
	ws.startScan(ctx)
	return ws.scan.result()
}

// stopScan ends one that nobody has waited for, as after a refusal.
func (ws *workspace) stopScan() {
	if ws.scan != nil {
		ws.scan.cancel()
		_, _ = ws.scan.result()
	}
}
