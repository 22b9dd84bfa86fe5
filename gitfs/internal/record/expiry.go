package record

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"git-codex-patch/gitfs/internal/home"
	"git-codex-patch/gitfs/internal/osfile"
)

const (
	day       = 24 * time.Hour
	retention = 30 * day
	// Removing records means reading all the others, so they are left to gather for this long.
	gatheringTime = time.Hour
	// Records age in the order of their ids, except that an undo or a commit renews a
	// few. So after this many live ones in a row, the rest are taken to be live too.
	enoughLive = 8
)

// Expire removes the records that have not changed for 30 days, except the newest, from which
// the next id follows. One that a live record builds on only leaves the log. It needs the
// worktree's lock, and must not run while an operation still has to save a record that it has read.
func (j Journal) Expire() {
	expired, oldest := j.findExpired()
	if oldest < retention+gatheringTime {
		return
	}
	isNeeded := j.neededWithout(expired)
	// The newest go first, so that a kill leaves no record in the log without its bases. What fails is tried by a later run.
	for _, ref := range slices.Backward(expired) {
		if ref.Open || !isNeeded(ref.ID) {
			_ = os.Remove(ref.name)
		} else if home.MkdirAll(j.retired()) == nil {
			_ = osfile.Rename(ref.name, j.retiredName(ref.ID))
		}
	}
	for _, base := range j.numbered(j.retired()) {
		if !isNeeded(base.ID) {
			_ = os.Remove(base.name)
		}
	}
	for _, folder := range allButLast(j.numbered(j.records())) {
		_ = os.Remove(folder.name) // fails unless it is empty
	}
}

// findExpired returns them in rising order, with the greatest of their ages.
func (j Journal) findExpired() (expired []Ref, oldest time.Duration) {
	liveInARow := 0
	allFolders := j.numbered(j.records())
	for i, folder := range allFolders {
		refs := j.numbered(folder.name)
		holdsNewest := i == len(allFolders)-1
		if holdsNewest {
			refs = allButLast(refs)
		}
		for _, ref := range refs {
			age := ageOf(ref.name)
			switch {
			case age > retention:
				expired = append(expired, ref)
				oldest = max(oldest, age)
				liveInARow = 0
			case age >= 0: // a time in the future comes from a wrong clock, and says nothing about the others
				liveInARow++
			}
			if liveInARow == enoughLive {
				return expired, oldest
			}
		}
	}
	return expired, oldest
}

func allButLast(refs []Ref) []Ref { return refs[:max(len(refs)-1, 0)] }

// neededWithout returns a test of whether any record that stays builds on the one with a given id.
func (j Journal) neededWithout(expired []Ref) func(id int) bool {
	going := map[Ref]bool{}
	for _, ref := range expired {
		going[ref] = true
	}
	needed := map[int]bool{}
	for _, ref := range slices.AppendSeq(j.expectedRefs(), j.Refs()) {
		if going[ref] {
			continue
		}
		live, err := ref.Read()
		isLost := errors.Is(err, errDamaged) || errors.Is(err, errUnwritten)
		if err != nil && !isLost {
			// One from a newer release, or one that cannot be opened just now, may need any of them.
			return func(int) bool { return true }
		}
		if live != nil {
			maps.Copy(needed, live.bases())
		}
	}
	return func(id int) bool { return needed[id] }
}

// RemoveAbandoned removes whatever in dir has not changed for a day.
func RemoveAbandoned(dir string) { removeOlderThan(day, dir) }

func removeOlderThan(age time.Duration, dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		if ageOf(name) > age {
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
