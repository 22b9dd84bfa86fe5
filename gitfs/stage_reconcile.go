package gitfs

import (
	"maps"
	"slices"

	"git-codex-patch/gitfs/internal/store"
	"git-codex-patch/patch/folders"
)

// reconcile leaves out the outcomes that cannot stand without one that is left out.
func (st *staging) reconcile(outcomes []outcome, target store.Entries) {
	for changed := true; changed; {
		changed = st.keepMovesWhole(outcomes, target) || st.avoidFolderClashes(outcomes, target)
	}
}

// keepMovesWhole leaves out both ends of a move if one is left out, and reports whether it changed anything.
// The exception is a clean file that moves to an ignored path: as with git add, its removal is staged.
func (st *staging) keepMovesWhole(outcomes []outcome, target store.Entries) (changed bool) {
	for i, t := range st.transitions {
		if t.From == "" {
			continue
		}
		from, to := &outcomes[st.position[t.From]], &outcomes[i]
		switch {
		case from.reason == "" && to.reason == Ignored && target[t.From] != nil:
			if clean, _ := st.convert.holds(t.From, target[t.From], st.at(t.From).Before); !clean && !st.WholeFiles {
				from.reason, changed = Overlap, true
			}
		case from.reason == "" && to.reason != "":
			*from, changed = outcome{reason: to.reason}, true
		case from.reason != "" && to.reason == "":
			*to, changed = outcome{reason: from.reason}, true
		}
	}
	return changed
}

// avoidFolderClashes leaves out a file that would need to be a folder too, since
// making room would stage a deletion that is not the patch's.
func (st *staging) avoidFolderClashes(outcomes []outcome, target store.Entries) (changed bool) {
	staying := maps.Clone(target)
	maps.DeleteFunc(staying, func(name string, entry *store.Entry) bool {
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
