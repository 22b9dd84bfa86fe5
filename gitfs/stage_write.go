package gitfs

import (
	"io/fs"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/index"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/patch"
)

// freshStat describes t's file, provided that it is still as it was written or read.
func (st *staging) freshStat(t *patch.Transition) fs.FileInfo {
	if t.After == nil || t.After.Stat == nil {
		return nil
	}
	if info, err := st.worktree.Lstat(t.Path); err == nil && t.After.Describes(info) {
		return info
	}
	return nil
}

// updates turns stored outcomes into the updates that take target to them.
func (st *staging) updates(outcomes []outcome, target git.Entries) []git.Update {
	var updates []git.Update
	for i, o := range outcomes {
		if path := st.transitions[i].Path; o.reason == "" && !o.entry.Same(target[path]) {
			updates = append(updates, git.Update{Path: path, Entry: o.entry})
		}
	}
	return updates
}

// writeIndex stages stored outcomes. rec, if any, is told first, so that a crash in between can be undone.
func (st *staging) writeIndex(outcomes []outcome, rec *record.Record) error {
	var updates []git.Update
	for i, o := range outcomes {
		t := &st.transitions[i]
		update := git.Update{Path: t.Path, Entry: o.entry}
		if o.reason != "" {
			update.Entry = st.base[t.Path]
		} else if o.whole && o.entry != nil {
			// Stat data vouches for the content, so it must be that of the file that was staged.
			update.Stat = st.freshStat(t)
		}
		seen := st.seen.Entries[t.Path]
		if update.Stat != nil || !update.Entry.Same(seen) || hides(update.Entry, seen) {
			updates = append(updates, update)
		}
	}
	if rec != nil {
		if err := st.recordStaging(outcomes, rec); err != nil {
			return failure.Wrap(failure.Record, "record the staging", err)
		}
	}
	return st.updateIndex(st.seen, updates)
}

// hides reports whether entry marks as skip-worktree what is not marked so far.
func hides(entry, seen *git.Entry) bool {
	return entry != nil && seen != nil && entry.SkipWorktree && !seen.SkipWorktree
}

// reasons lists the paths that are left out.
func (st *staging) reasons(outcomes []outcome) map[string]Reason {
	reasons := map[string]Reason{}
	for i, o := range outcomes {
		if t := &st.transitions[i]; o.leftOut() != "" && !st.changedBack(t) {
			reasons[t.Path] = o.leftOut()
		}
	}
	return reasons
}

// updateIndex makes the updates, provided that their paths are still as seen.
func (s *session) updateIndex(seen index.View, updates []git.Update) error {
	if err := s.index.Update(s.ctx, seen, updates); err != nil || len(updates) == 0 {
		return err
	}
	_ = s.runHook(nil, "post-index-change", "0", "0") // as in git, it cannot fail the command
	return nil
}
