package gitfs

import (
	"maps"
	"path"

	"git-codex-patch/gitfs/internal/store"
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
	for i, t := range st.transitions {
		if outcomes[i].reason == "" && outcomes[i].entry == nil {
			delete(staying, t.Path)
		}
	}
	folders := map[string]bool{}
	for name, entry := range staying {
		for dir := path.Dir(name); entry != nil && dir != "." && !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	for i, t := range st.transitions {
		if outcomes[i].reason != "" || outcomes[i].entry == nil || target[t.Path] != nil {
			continue
		}
		clash := folders[t.Path]
		for dir := path.Dir(t.Path); dir != "."; dir = path.Dir(dir) {
			clash = clash || staying[dir] != nil
		}
		if clash {
			outcomes[i], changed = outcome{reason: Overlap}, true
		}
	}
	return changed
}
