package stage

import (
	"io/fs"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch"
)

// Anticipate lets the index start on plan's updates while the files are being written.
func (s *Stager) Anticipate(plan *Plan) {
	s.Index.Anticipate(plan.Index.Updates(plan.Basis.Changes, plan.Basis.Seen.Entries))
}

// indexUpdates returns what takes the index, as it was seen, to a plan whose blobs are stored.
func (s *Stager) indexUpdates(plan *Plan) []git.Update {
	var updates []git.Update
	for i := range plan.Basis.Changes.List {
		t := &plan.Basis.Changes.List[i]
		decision := plan.Index[t.Path]
		update := git.Update{Path: t.Path, Entry: decision.Entry}
		if decision.Reason != "" {
			// An earlier part of the same change may have staged something here, which has to go.
			update.Entry = plan.Basis.Base[t.Path]
		} else if decision.IsWholeFile && decision.Entry != nil {
			// Stat data vouches for the content, so only an entry that holds the whole file gets it.
			update.Stat = s.freshStat(t)
		}
		if changesEntry(update, plan.Basis.Seen.Entries[t.Path]) {
			updates = append(updates, update)
		}
	}
	return updates
}

func changesEntry(update git.Update, seen *git.Entry) bool {
	if update.Stat != nil || !update.Entry.Same(seen) {
		return true
	}
	// An undo puts back the skip-worktree mark of a path outside a sparse checkout.
	return seen != nil && update.Entry.SkipWorktree && !seen.SkipWorktree
}

// freshStat describes t's new file, provided that it is still as it was written or read.
func (s *Stager) freshStat(t *patch.Transition) fs.FileInfo {
	if t.After == nil || t.After.Stat == nil {
		return nil
	}
	info, err := s.Worktree.Lstat(t.Path)
	if err != nil || !t.After.Describes(info) {
		return nil
	}
	return info
}
