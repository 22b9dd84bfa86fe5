package survey

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"

	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/patch/fsfile"
)

// After a large pull, only this many new files are compared with those that have gone.
const mostArrivals = 1000

// departure is a file that an application left at a path where the worktree now has none.
type departure struct {
	last *claims.Version
	// since is a commit that lacks the new name, if the user has given the file one.
	since string
	// wasGone is set if an earlier look has found the edit absent. Most such were reset away, and get only a quick search.
	wasGone bool
}

// findRenames looks among the new files that are not ignored for those that the user has moved. It adds them to read.
func (s *Surveyor) findRenames(ctx context.Context, ledger *Ledger, steps []claims.Step, read *onDisk) (map[string]string, error) {
	departures, madeByApplications := departuresIn(ledger, steps, read)
	if len(departures) == 0 {
		return nil, nil
	}
	candidates := s.newPaths(ctx, departures)
	maps.DeleteFunc(candidates, func(name string, _ bool) bool { return madeByApplications[name] })
	if len(candidates) == 0 {
		return nil, nil
	}

	gone := map[string]*fsfile.File{}
	for name, left := range departures {
		if last, err := left.last.Load(); err == nil { // a damaged record is reported with its own file
			gone[name] = last
		}
	}
	arrived := readWorktree(s.Worktree, likeliest(candidates, gone)).files
	maps.DeleteFunc(arrived, func(_ string, file *fsfile.File) bool { return file == nil })
	renamed := claims.FindRenames(gone, arrived)
	for _, name := range slices.Sorted(maps.Values(renamed)) {
		if _, isRead := read.files[name]; !isRead {
			read.names = append(read.names, name)
			read.files[name] = arrived[name]
		}
	}
	return renamed, ctx.Err()
}

// newPaths lists those that the departures may have gone to, with git mv or without git.
func (s *Surveyor) newPaths(ctx context.Context, departures map[string]departure) map[string]bool {
	starts := map[string]bool{}
	anyIsRecent := false
	for _, left := range departures {
		starts[left.since] = true
		anyIsRecent = anyIsRecent || !left.wasGone
	}
	var all []string
	for since := range starts {
		added, _ := s.Git.PathsAddedSince(ctx, since) // that commit may have been pruned
		all = append(all, added...)
	}
	if anyIsRecent {
		untracked, _ := s.Git.UntrackedPaths(ctx) // without them, the file counts as deleted
		all = append(all, untracked...)
	}

	paths := make(map[string]bool, len(all))
	for _, name := range all {
		paths[name] = true
	}
	return paths
}

// departuresIn also returns the paths at which applications have put a file, where the user's cannot be.
func departuresIn(ledger *Ledger, steps []claims.Step, read *onDisk) (departures map[string]departure, made map[string]bool) {
	departures = map[string]departure{}
	made = map[string]bool{}
	for _, step := range steps {
		if step.Disowned {
			continue
		}
		for _, change := range step.Changes {
			delete(departures, change.From)
		}
		for _, change := range step.Changes {
			made[change.Path] = made[change.Path] || change.Before == nil || change.From != ""
			// If a moved file is under its old name again, the move has just been reset.
			isBack := change.From != "" && !read.isMissing(change.From) && !made[change.From]
			left := ledger.departureOf(step, change)
			if left.last == nil || !read.isMissing(change.Path) || isBack {
				delete(departures, change.Path)
				continue
			}
			departures[change.Path] = left
		}
	}
	return departures, made
}

func (l *Ledger) departureOf(step claims.Step, change claims.Change) departure {
	key := claims.Key{Application: step.Application, Hook: step.Hook, Path: change.Path, At: claims.WholeFile}
	// A deleted file that was seen back may have been moved since.
	if (change.Before == nil || change.After == nil) && l.memory(key) == claims.WasGone {
		return departure{last: cmp.Or(change.After, change.Before), since: l.Head.Commit, wasGone: true}
	}
	return departure{last: change.After, since: l.byID[step.Application].Head}
}

// likeliest puts first the candidates that have kept the name or the folder of a file that has gone.
func likeliest(candidates map[string]bool, gone map[string]*fsfile.File) []string {
	isFamiliar := map[string]bool{}
	for name := range gone {
		isFamiliar[path.Base(name)] = true
		isFamiliar[path.Dir(name)+"/"] = true
	}
	var familiar, others []string
	for _, name := range slices.Sorted(maps.Keys(candidates)) {
		if isFamiliar[path.Base(name)] || isFamiliar[path.Dir(name)+"/"] {
			familiar = append(familiar, name)
		} else {
			others = append(others, name)
		}
	}
	all := append(familiar, others...)
	return all[:min(len(all), mostArrivals)]
}
