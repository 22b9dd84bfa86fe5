package survey

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"

	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/odb"
	"git-codex-patch/patch/fsfile"
)

// After a large pull, only this many new files are compared with those that have gone.
const mostArrivals = 1000

// departure is a file that an application left at a path where the worktree now has none.
type departure struct {
	// before is what the application found, and nil for a file that it added.
	last, before *claims.Version
	// since is a commit that lacks the new name, if the user has given the file one.
	since string
	// wasGone is set for an added or deleted file if an earlier look has found that edit absent.
	wasGone bool
	// stagedID names the blob that the index had for it afterwards, which git mv takes along.
	stagedID string
}

// renameSearch looks for the files that the user has moved, among those that are new and not ignored.
type renameSearch struct {
	surveyor   *Surveyor
	departures map[string]departure
	// firstFound has what the first step at each path found there. It is nil if that step put a file there.
	firstFound map[string]*claims.Version
	// order numbers those paths as the steps came to them.
	order map[string]int
	// wasStaged holds the paths at which a step has found an entry too.
	wasStaged map[string]bool
}

// findRenames returns the new names by the old, and adds their files to read.
func (s *Surveyor) findRenames(
	ctx context.Context, ledger *Ledger, steps []claims.Step, head *odb.Tree, read *onDisk,
) (map[string]string, error) {
	search := renameSearch{
		surveyor: s, departures: map[string]departure{},
		firstFound: map[string]*claims.Version{}, order: map[string]int{}, wasStaged: map[string]bool{},
	}
	for _, step := range steps {
		if !step.Disowned {
			search.follow(ledger, step, read)
		}
	}
	if len(search.departures) == 0 {
		return nil, nil
	}
	candidates, err := search.candidates(ctx, head)
	if err != nil {
		return nil, err
	}
	staged, err := s.Index.Entries(ctx, candidates)
	if err != nil {
		return nil, err
	}

	renamed := map[string]string{}
	if len(candidates) > 0 {
		renamed = claims.FindRenames(search.gone(), search.arrived(candidates), search.isPossible)
	}
	search.addByBlob(renamed, candidates, staged)
	search.addUntracked(ctx, renamed)
	unread := slices.DeleteFunc(slices.Compact(slices.Sorted(maps.Values(renamed))), read.has)
	read.add(s.Worktree, unread)
	return renamed, ctx.Err()
}

func (r renameSearch) follow(ledger *Ledger, step claims.Step, read *onDisk) {
	note := func(name string, found *claims.Version) {
		if _, isKnown := r.firstFound[name]; !isKnown {
			r.firstFound[name] = found
			r.order[name] = len(r.order)
		}
	}
	for _, change := range step.Changes {
		note(cmp.Or(change.From, change.Path), change.Before)
		if change.StagedID != "" {
			r.wasStaged[cmp.Or(change.From, change.Path)] = true
		}
		delete(r.departures, change.From)
	}
	for _, change := range step.Changes {
		note(change.Path, nil)
		delete(r.departures, change.Path)
		// If a moved file is under its old name again, the move has just been reset.
		isBack := change.From != "" && !read.isMissing(change.From)
		if !read.isMissing(change.Path) || isBack {
			continue
		}
		if left := ledger.departureOf(step, change); left.last != nil {
			r.departures[change.Path] = left
		}
	}
}

func (l *Ledger) departureOf(step claims.Step, change claims.Change) departure {
	rec := l.byID[step.Application]
	left := departure{last: change.After, before: change.Before, since: rec.Head}
	for _, file := range rec.Files {
		if entry := file.IndexAfter(); string(file.Path) == change.Path && hasContent(entry) {
			left.stagedID = entry.ID
		}
	}
	// Most added files that were seen absent have been reset away, and share one quick search.
	// So does a deleted file that was seen back, and may have been moved since.
	key := claims.Key{Application: step.Application, Hook: step.Hook, Path: change.Path, At: claims.WholeFile}
	if (change.Before == nil || change.After == nil) && l.memory(key) == claims.WasGone {
		left.last = cmp.Or(change.After, change.Before)
		left.since = l.Head.Commit
		left.wasGone = true
	}
	return left
}

// candidates lists the paths that the departures may have gone to, the likeliest first.
func (r renameSearch) candidates(ctx context.Context, head *odb.Tree) ([]string, error) {
	starts := map[string]bool{}
	for _, left := range r.departures {
		starts[left.since] = true
	}
	var all []string
	for since := range starts {
		added, _ := r.surveyor.Git.PathsAddedSince(ctx, since) // that commit may have been pruned
		all = append(all, added...)
	}
	// A later patch may have found the file under the user's name for it, and moved it on.
	known := slices.Collect(maps.Keys(r.wasStaged))
	inHead, err := head.Entries(ctx, known)
	all = append(all, slices.DeleteFunc(known, func(name string) bool { return inHead[name] != nil })...)

	all = slices.DeleteFunc(all, r.isMadeByApplication)
	return r.likeliest(slices.Compact(slices.Sorted(slices.Values(all)))), err
}

// likeliest puts first the candidates that have kept the name or the folder of a file that has gone.
func (r renameSearch) likeliest(candidates []string) []string {
	isFamiliar := map[string]bool{}
	for name := range r.departures {
		isFamiliar[path.Base(name)] = true
		isFamiliar[path.Dir(name)+"/"] = true
	}
	var familiar, others []string
	for _, name := range candidates {
		if isFamiliar[path.Base(name)] || isFamiliar[path.Dir(name)+"/"] {
			familiar = append(familiar, name)
		} else {
			others = append(others, name)
		}
	}
	all := slices.Concat(familiar, others)
	return all[:min(len(all), mostArrivals)]
}

// gone leaves out a file whose record is damaged, which is reported with that file.
func (r renameSearch) gone() map[string]*fsfile.File {
	files := map[string]*fsfile.File{}
	for name, left := range r.departures {
		if last, err := left.last.Load(); err == nil {
			files[name] = last
		}
	}
	return files
}

// arrived returns each candidate as near to the time of its arrival as can be had.
func (r renameSearch) arrived(candidates []string) map[string]*fsfile.File {
	files := readWorktree(r.surveyor.Worktree, candidates).files
	for name := range files {
		if found := r.firstFound[name]; found != nil {
			files[name], _ = found.Load() // a damaged record is reported with its own file
		}
	}
	maps.DeleteFunc(files, func(_ string, file *fsfile.File) bool { return file == nil })
	return files
}

// addByBlob recognises a git mv however much the file has been edited since, unless that was staged.
func (r renameSearch) addByBlob(renamed map[string]string, candidates []string, staged git.Entries) {
	byID := map[string]string{}
	for _, name := range slices.Backward(candidates) {
		if hasContent(staged[name]) {
			byID[staged[name].ID] = name
		}
	}
	for name, left := range r.departures {
		to := byID[left.stagedID]
		if renamed[name] == "" && r.isPossible(name, to) && left.last.Size > 0 {
			renamed[name] = to
		}
	}
	maps.DeleteFunc(renamed, func(_, to string) bool { return to == "" })
}

// addUntracked recognises a plain mv. An untracked file that is merely like the one that has gone may be
// the user's own copy, with a key in it. So it must show the patch.
func (r renameSearch) addUntracked(ctx context.Context, renamed map[string]string) {
	gone := map[string]*fsfile.File{}
	for name, left := range r.departures {
		if renamed[name] == "" && !left.wasGone {
			gone[name], _ = left.last.Load() // a damaged record is reported with its own file
		}
	}
	maps.DeleteFunc(gone, func(_ string, file *fsfile.File) bool { return file == nil })
	if len(gone) == 0 {
		return
	}
	untracked, _ := r.surveyor.Git.UntrackedPaths(ctx) // without them, the file counts as deleted
	arrived := r.arrived(r.likeliest(slices.DeleteFunc(untracked, r.isMadeByApplication)))
	for name, to := range claims.FindRenames(gone, arrived, r.isPossible) {
		if r.departures[name].isShownBy(arrived[to], gone[name]) {
			renamed[name] = to
		}
	}
}

// isShownBy reports whether file is last itself, or nearer to that than to what the application found.
func (d departure) isShownBy(file, last *fsfile.File) bool {
	if file.Equal(last) || d.before == nil {
		return file.Equal(last)
	}
	before, err := d.before.Load()
	return err == nil && claims.IsNearer(file, last, before)
}

func (r renameSearch) isMadeByApplication(name string) bool {
	found, isKnown := r.firstFound[name]
	return isKnown && found == nil
}

// isPossible is false if a step had found a file at to before any came to from.
func (r renameSearch) isPossible(from, to string) bool {
	order, isKnown := r.order[to]
	return !isKnown || order > r.order[from]
}
