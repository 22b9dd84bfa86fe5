package record

import (
	"os"
	"path/filepath"
	"time"

	"git-codex-patch/gitfs/internal/home"
)

// The time of this empty file is when an agent's hook last ran.
func (j Journal) heartbeatName() string { return filepath.Join(string(j), "hook-ran") }

// RenewHeartbeat notes that an agent's hook has run. It fails unless [Journal.StartHeartbeat] has been called before.
func (j Journal) RenewHeartbeat() error {
	now := time.Now()
	return os.Chtimes(j.heartbeatName(), now, now)
}

// StartHeartbeat is for the hook's first run in a worktree.
func (j Journal) StartHeartbeat() error {
	if err := home.MkdirAll(string(j)); err != nil {
		return err
	}
	file, err := home.Create(j.heartbeatName(), os.O_WRONLY)
	if err != nil {
		return err
	}
	return file.Close()
}

// LastHeartbeat is the zero time if the hook has never run.
func (j Journal) LastHeartbeat() time.Time {
	info, err := os.Stat(j.heartbeatName())
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
