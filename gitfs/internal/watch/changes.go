package watch

import (
	"context"
	"io/fs"
	"maps"
	"slices"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/recording"
	"git-codex-patch/gitfs/internal/rules"
	"git-codex-patch/patch"
	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/parallel"
)

// Changes is what has happened in the worktree since a watch began.
type Changes struct {
	// Staged has the entries that their paths had then.
	Staged git.Entries
	// Missed are the files that have changed but cannot be recorded: they are beyond the limits, or unreadable.
	Missed []string

	watcher *Watcher
	watch   *Watch
	list    []*change
}

// change is what has happened at one path.
type change struct {
	patch.Transition
	// isIgnored is set for a file that git passes over. It matters only if it is moved into sight.
	isIgnored bool
	// isOld is set for a file that git did not list before, although nobody has touched it. It may have been ignored until now.
	isOld bool
}

// IsEmpty reports whether there is nothing to record.
func (c *Changes) IsEmpty() bool { return len(c.list) == 0 }

// suspect is a path at which something may have changed.
type suspect struct {
	path     string
	was      fileState
	isKnown  bool // was is its state; otherwise it was as the index has it, or git did not see it
	isListed bool // by git, now
	now      fs.FileInfo
}

// Changes compares the worktree with watch. If HEAD has moved there are none, since a checkout or a pull is nobody's edit.
func (w *Watcher) Changes(ctx context.Context, watch *Watch) (*Changes, error) {
	changes := &Changes{watcher: w, watch: watch}
	head, err := w.Refs.Head(ctx)
	if err != nil || head.Commit != watch.Head {
		return changes, err
	}
	listed, err := w.listUnstaged(ctx, watch)
	if err != nil {
		return nil, err
	}
	suspects := w.findSuspects(watch, listed)
	if len(suspects) == 0 {
		return changes, nil
	}

	paths := pathsOf(suspects)
	changes.Staged, err = w.entries(ctx, watch, slices.Concat(paths, rules.AttributesFile.Governing(paths), watch.Command.sourcesOf(paths)))
	if err != nil {
		return nil, err
	}
	return changes, changes.compare(ctx, changes.withinLimits(suspects))
}

func pathsOf(suspects []suspect) []string {
	paths := make([]string, len(suspects))
	for i, s := range suspects {
		paths[i] = s.path
	}
	return paths
}

func (watch *Watch) statesByPath() map[string]fileState {
	states := make(map[string]fileState, len(watch.Files))
	for _, state := range watch.Files {
		states[string(state.Path)] = state
	}
	return states
}

// findSuspects passes over the files whose stamps show that they have not changed.
func (w *Watcher) findSuspects(watch *Watch, listed []string) (suspects []suspect) {
	states := watch.statesByPath()
	paths := slices.Clone(listed)
	for path := range states {
		paths = append(paths, path)
	}
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	isListed := setOf(listed)
	for i, info := range w.lstatAll(paths) {
		was, isKnown := states[paths[i]]
		if !isKnown || was.Stamp != stampOf(info) || was.IsRecent && was.ID != "" {
			suspects = append(suspects, suspect{path: paths[i], was: was, isKnown: isKnown, isListed: isListed[paths[i]], now: info})
		}
	}
	return suspects
}

// isIgnored reports whether git has listed the file neither before nor after, and does not track it.
func (c *Changes) isIgnored(s suspect) bool {
	return s.was.IsOnlyNamed && !s.isListed && c.Staged[s.path] == nil
}

// withinLimits drops what is ignored and still there, and notes as missed the new files that are too large or too many.
func (c *Changes) withinLimits(suspects []suspect) []suspect {
	var room budget
	return slices.DeleteFunc(suspects, func(s suspect) bool {
		exists := stampOf(s.now) != ""
		if c.isIgnored(s) {
			return exists || s.was.ID == ""
		}
		isNew := exists && !s.was.wasFile() && c.Staged[s.path] == nil
		isMoved := c.Staged[c.watch.Command.sourceOf(s.path)] != nil
		if !isNew || isMoved || room.admits(s.now.Size()) {
			return false
		}
		c.Missed = append(c.Missed, s.path)
		return true
	})
}

// compare reads both sides of each suspect, and keeps those that differ.
func (c *Changes) compare(ctx context.Context, suspects []suspect) error {
	paths := pathsOf(suspects)
	converter := c.watcher.Rules.Converter(paths, c.Staged)
	present, unreadable := c.watcher.Worktree.ReadEach(paths)
	found := make([]*change, len(suspects))
	isMissed := make([]bool, len(suspects))
	err := parallel.Each(len(suspects), func(i int) error {
		s := suspects[i]
		before, isKept := c.fileBefore(ctx, converter, s, present[i])
		isMissed[i] = !isKept || unreadable[i] != nil
		if !isMissed[i] && !before.Equal(present[i]) {
			found[i] = &change{
				Transition: patch.Transition{Path: s.path, Before: before, After: present[i]},
				isIgnored:  c.isIgnored(s),
				isOld:      before == nil && s.now != nil && changedAt(s.now).Before(c.watch.began),
			}
		}
		return ctx.Err()
	})
	for i, path := range paths {
		if isMissed[i] {
			c.Missed = append(c.Missed, path)
		} else if found[i] != nil {
			c.list = append(c.list, found[i])
		}
	}
	return err
}

// fileBefore returns nil if there was no file. isKept is false if there was one, and neither git nor a copy has its bytes.
func (c *Changes) fileBefore(ctx context.Context, converter *rules.Converter, s suspect, now *fsfile.File) (file *fsfile.File, isKept bool) {
	entry := c.Staged[s.path]
	wasAsStaged := entry != nil && entry.Mode != filemode.Submodule && (!s.isKnown || s.was.IsOnlyNamed)
	var err error
	switch {
	case s.isKnown && !s.was.wasFile():
		return nil, true
	case s.was.ID != "":
		file, err = c.watcher.load(ctx, s.was)
	case wasAsStaged:
		file, err = converter.AsLastSeen(ctx, s.path, entry, now)
	default:
		return nil, !s.isKnown
	}
	return file, err == nil
}

// PassOver takes out what has been recorded since the watch began, and what another command that is under way plainly
// writes: the agent's other calls, a second conversation and the user's own undo all run meanwhile. It needs the worktree's lock.
func (c *Changes) PassOver(recorder *recording.Recorder) error {
	byPath := make(map[string]*change, len(c.list))
	for _, changed := range c.list {
		byPath[changed.Path] = changed
	}
	left, err := recorder.FilesLeftSince(c.watch.Follows, slices.Collect(maps.Keys(byPath)))
	if err != nil {
		return err
	}
	// Those records may be newer than what has been read.
	recorded := slices.Collect(maps.Keys(left))
	present, err := c.watcher.Worktree.ReadFiles(recorded)
	if err != nil {
		return err
	}
	for i, path := range recorded {
		byPath[path].Before = left[path]
		byPath[path].After = present[i]
	}

	own, others := c.watch.plainWork(), c.watcher.plainWorkBesides(c.watch)
	c.list = slices.DeleteFunc(c.list, func(changed *change) bool {
		isAnothers := slices.ContainsFunc(others, func(other plainWork) bool { return other.includes(changed.Transition) })
		return changed.Before.Equal(changed.After) || isAnothers && !own.includes(changed.Transition)
	})
	return nil
}
