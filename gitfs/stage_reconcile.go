package gitfs

import (
	"maps"
	"slices"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch/folders"
)

// reconcile leaves out the outcomes that cannot stand without one that is left out.
func (st *staging) reconcile(outcomes []outcome, target git.Entries) {
	for changed := true; changed; {
		changed = st.keepMovesWhole(outcomes, target) || st.avoidFolderClashes(outcomes, target)
	}
}

// keepMovesWhole leaves out both ends of a move if one is left out, and reports whether it changed anything.
// The exception is a clean file that moves to an ignored path: as with git add, its removal is staged.
func (st *staging) keepMovesWhole(outcomes []outcome, target git.Entries) (changed bool) {
	for i, t := range st.transitions {
		if t.From == "" {
			continue
		}
		from, to := &outcomes[st.position[t.From]], &outcomes[i]
		// Another file may have taken the path that this one leaves.
		succeeded := st.at(t.From).After != nil
		switch {
		case from.reason == "" && to.leftOut() == Ignored && target[t.From] != nil:
			if clean, _ := st.convert.holds(t.From, target[t.From], st.at(t.From).Before); !clean && !st.WholeFiles {
				from.reason, changed = Overlap, true
			}
		case succeeded && target[t.From] == nil && neverTracked(to.leftOut()):
			// Git never knew the file that left, so the one that follows it is simply new.
		case from.reason == "" && to.leftOut() != "":
			*from, changed = outcome{reason: to.leftOut()}, true
		case succeeded && neverTracked(from.reason) && to.leftOut() == "":
			// Only the file that follows stays out. To git, the path is now empty.
			*from, changed = outcome{newcomer: from.reason}, true
		case from.reason != "" && to.leftOut() == "":
			*to, changed = outcome{reason: from.reason}, true
		}
	}
	return changed
}

// neverTracked reports whether a reason is about a file that git did not have, and not about a path.
func neverTracked(reason Reason) bool { return reason == Ignored || reason == Untracked }

// avoidFolderClashes leaves out a file that would need to be a folder too, since
// making room would stage a deletion that is not the patch's.
func (st *staging) avoidFolderClashes(outcomes []outcome, target git.Entries) (changed bool) {
	staying := maps.Clone(target)
	maps.DeleteFunc(staying, func(name string, entry *git.Entry) bool {
		i, touched := st.position[name]
		return entry == nil || touched && outcomes[i].reason == "" && outcomes[i].entry == nil
	})
	isFolder := folders.Holding(slices.Collect(maps.Keys(staying)))
	for i, t := range st.transitions {
		if outcomes[i].reason != "" || outcomes[i].entry == nil || target[t.Path] != nil {
			continue
		}
		clash := isFolder[t.Path]
		for dir := range folders.Above(t.Path) {
			clash = clash || staying[dir] != nil
		}
		if clash {
			outcomes[i], changed = outcome{reason: Overlap}, true
		}
	}
	return changed
}
