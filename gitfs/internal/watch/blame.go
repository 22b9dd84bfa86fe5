package watch

import (
	"slices"
	"time"

	"git-codex-patch/patch"
	"git-codex-patch/patch/folders"
	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/linediff"
)

// plainWork is what a command plainly does.
type plainWork struct {
	written, removed map[string]bool
	made             map[string]bool // those of the written paths at which there was nothing
}

func (watch *Watch) plainWork() plainWork {
	work := plainWork{written: setOf(watch.Command.Writes), removed: setOf(watch.Command.Removes), made: map[string]bool{}}
	for _, state := range watch.Files {
		if path := string(state.Path); work.written[path] && state.wasFree() {
			work.made[path] = true
		}
	}
	return work
}

// plainWorkBesides is that of the other commands that are under way. One that began long ago will hardly report back.
func (w *Watcher) plainWorkBesides(own *Watch) (others []plainWork) {
	for _, watch := range w.All() {
		if watch.name != own.name && time.Since(watch.began) < time.Hour {
			others = append(others, watch.plainWork())
		}
	}
	return others
}

func (p plainWork) includes(t patch.Transition) bool {
	if t.After == nil {
		return p.written[t.Path] || isAtOrBelow(t.Path, p.removed)
	}
	return p.written[t.Path] || isAtOrBelow(t.Path, p.made)
}

func isAtOrBelow(path string, set map[string]bool) bool {
	for folder := range folders.Above(path) {
		if set[folder] {
			return true
		}
	}
	return set[path]
}

// Owners tells, for each line of a file, whether an application owns it. before stands in for
// the worktree at its paths. The result has no entry for a file that no application has edited.
type Owners func(before map[string]*fsfile.File) (map[string][]bool, error)

// Blamed is the changes, by whose they are. Applying Unsure after Sure gives the worktree.
type Blamed struct {
	// Sure are plainly the command's, and Unsure may be the user's.
	Sure, Unsure []patch.Transition
}

// Blame sorts the changes. It asks owners only if there is a formatter or a copy to judge.
func (c *Changes) Blame(owners Owners) (Blamed, error) {
	work := c.watch.plainWork()
	c.keepEdits(work)
	copied := c.copiesOfUntracked(work)
	owned, err := c.ownedLines(owners, len(copied) > 0)
	if err != nil {
		return Blamed{}, err
	}

	isSure := c.findSure(work, copied, owned)
	var blamed Blamed
	for _, changed := range c.list {
		t := changed.Transition
		if isSure[t.Path] {
			blamed.Sure = append(blamed.Sure, t)
			continue
		}
		if formatted := c.formattedOwnLines(t, owned[t.Path]); formatted != nil {
			blamed.Sure = append(blamed.Sure, patch.Transition{Path: t.Path, Before: t.Before, After: formatted})
			t.Before = formatted
		}
		if !t.Before.Equal(t.After) || t.From != "" {
			blamed.Unsure = append(blamed.Unsure, t)
		}
	}
	return blamed, nil
}

// findSure returns the paths whose whole change is the command's. The two ends of a move go together.
func (c *Changes) findSure(work plainWork, copied map[*change]string, owned map[string][]bool) map[string]bool {
	isSure := map[string]bool{}
	for _, changed := range c.list {
		isSure[changed.Path] = work.includes(changed.Transition)
	}
	for changed, source := range copied {
		// The copy of a file like .env is not the agent's own work, and must not be staged unasked.
		lines := owned[source]
		isSure[changed.Path] = isSure[changed.Path] && lines != nil && !slices.Contains(lines, false)
	}
	for _, changed := range c.list {
		if changed.From != "" {
			both := isSure[changed.Path] && isSure[changed.From]
			isSure[changed.Path] = both
			isSure[changed.From] = both
		}
	}
	return isSure
}

// copiesOfUntracked returns the source of each copy whose source was there before the command, and is not in git.
func (c *Changes) copiesOfUntracked(work plainWork) map[*change]string {
	sources := map[*change]string{}
	for _, changed := range c.list {
		source := c.watch.Command.sourceOf(changed.Path)
		isCopy := source != "" && changed.After != nil && changed.From == ""
		if isCopy && c.Staged[source] == nil && !isAtOrBelow(source, work.made) {
			sources[changed] = source
		}
	}
	return sources
}

func (c *Changes) ownedLines(owners Owners, hasCopies bool) (map[string][]bool, error) {
	before := map[string]*fsfile.File{}
	mayBeFormatted := false
	for _, changed := range c.list {
		before[changed.Path] = changed.Before
		mayBeFormatted = mayBeFormatted || c.watch.Command.Formats && linediff.HasRuns(changed.Before)
	}
	if !mayBeFormatted && !hasCopies {
		return nil, nil
	}
	return owners(before)
}

// BlameWithoutEnd is for a command whose end was never reported. It may not have run at all,
// so nothing is sure. With onlyPlain, the changes that it does not plainly make are nobody's.
func (c *Changes) BlameWithoutEnd(onlyPlain bool) Blamed {
	work := c.watch.plainWork()
	c.keepEdits(work)
	var blamed Blamed
	for _, changed := range c.list {
		if !onlyPlain || work.includes(changed.Transition) {
			blamed.Unsure = append(blamed.Unsure, changed.Transition)
		}
	}
	return blamed
}

// keepEdits finds the moves, and then drops the files that are ignored or have only come into git's sight.
func (c *Changes) keepEdits(work plainWork) {
	c.findMoves()
	c.list = slices.DeleteFunc(c.list, func(changed *change) bool {
		isFromOutside := work.includes(changed.Transition) && c.watch.Command.sourceOf(changed.Path) == ""
		return changed.isIgnored || changed.isOld && !isFromOutside
	})
}
