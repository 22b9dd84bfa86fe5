package record

import (
	"os"
	"path/filepath"
	"time"
)

const (
	retention = 30 * 24 * time.Hour
	// Records age in the order of their ids, except that an undo or a commit renews a
	// few. So after this many live ones in a row, the rest are taken to be live too.
	enoughLive = 8
)

// Expire removes the records that have not changed for 30 days, except the newest,
// from which the next id follows. It needs the worktree's lock, and must not run
// while an operation still has to save a record that it has read.
func (j Journal) Expire() {
	live := 0
	folders := numbered(j.records())
	for i, folder := range folders {
		refs := numbered(folder.name)
		if i == len(folders)-1 && len(refs) > 0 {
			refs = refs[:len(refs)-1]
		}
		for _, ref := range refs {
			switch age := ageOf(ref.name); {
			case age > retention:
				_ = os.Remove(ref.name) // the next run tries again
				live = 0
			case age >= 0: // a time in the future comes from a wrong clock, and says nothing about the others
				live++
			}
			if live == enoughLive {
				return
			}
		}
		if i < len(folders)-1 {
			_ = os.Remove(folder.name) // fails unless it is empty
		}
	}
}

// RemoveAbandoned removes whatever in dir has not changed for a day.
func RemoveAbandoned(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name := filepath.Join(dir, entry.Name()); ageOf(name) > 24*time.Hour {
			_ = os.RemoveAll(name)
		}
	}
}

func ageOf(name string) time.Duration {
	info, err := os.Lstat(name)
	if err != nil {
		return 0
	}
	return time.Since(info.ModTime())
}
