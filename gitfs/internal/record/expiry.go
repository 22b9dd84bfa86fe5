package record

import (
	"os"
	"path/filepath"
	"time"
)

const (
	day       = 24 * time.Hour
	retention = 30 * day
	// Records age in the order of their ids, except that an undo or a commit renews a
	// few. So after this many live ones in a row, the rest are taken to be live too.
	enoughLive = 8
)

// Expire removes the records that have not changed for 30 days, except the newest,
// from which the next id follows. It needs the worktree's lock, and must not run
// while an operation still has to save a record that it has read.
func (j Journal) Expire() {
	liveInARow := 0
	allFolders := numbered(j.records())
	for i, folder := range allFolders {
		holdsNewest := i == len(allFolders)-1
		refs := numbered(folder.name)
		if holdsNewest && len(refs) > 0 {
			refs = refs[:len(refs)-1]
		}
		for _, ref := range refs {
			age := ageOf(ref.name)
			switch {
			case age > retention:
				_ = os.Remove(ref.name) // the next run tries again
				liveInARow = 0
			case age >= 0: // a time in the future comes from a wrong clock, and says nothing about the others
				liveInARow++
			}
			if liveInARow == enoughLive {
				return
			}
		}
		if !holdsNewest {
			_ = os.Remove(folder.name) // fails unless it is empty
		}
	}
}

// RemoveAbandoned removes whatever in dir has not changed for a day.
func RemoveAbandoned(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		if ageOf(name) > day {
			_ = os.RemoveAll(name)
		}
	}
}

// ageOf takes a file that cannot be looked at for new, so that it is kept.
func ageOf(name string) time.Duration {
	info, err := os.Lstat(name)
	if err != nil {
		return 0
	}
	return time.Since(info.ModTime())
}
