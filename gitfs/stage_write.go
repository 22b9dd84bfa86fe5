package gitfs

import (
	"io/fs"

	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/store"
	"git-codex-patch/patch"
)

// storeContents writes the blobs that the outcomes lack. Files that git converts
// are read from the worktree, so they wait until written is set, as does
// everything if the patch changes the attributes.
func (st *staging) storeContents(written bool, lists ...[]outcome) error {
	convert := st.convert
	if st.changesAttributes {
		if !written {
			return nil
		}
		convert = st.newConversions(pathsOf(st.transitions), nil)
	}
	var files []*patch.File
	position := map[*patch.File]int{}
	byGit := map[string]*store.Entry{} // each path's old entry
	for _, outcomes := range lists {
		for i, o := range outcomes {
			if _, listed := position[o.content]; listed || !o.unstored() {
				continue
			}
			t, how := &st.transitions[i], verbatim
			if o.whole {
				var err error
				if how, err = convert.of(t.Path, o.content); err != nil {
					return err
				}
			}
			if how != verbatim && written && !st.onDisk(t, o.content) {
				var err error
				if outcomes[i].content, err = convert.converted(t.Path, o.content, nil); err != nil {
					return err
				}
				o, how = outcomes[i], verbatim
			}
			if how == verbatim {
				position[o.content], files = len(files), append(files, o.content)
			} else if byGit[t.Path] = st.base[t.Path]; t.From != "" {
				byGit[t.Path] = st.base[t.From]
			}
		}
	}
	ids, err := st.objects.WriteBlobs(st.ctx, files)
	if err != nil {
		return wrap(CodeGit, "store the new contents", err)
	}
	var added store.Entries
	if written && len(byGit) > 0 {
		if added, err = st.addConverted(byGit); err != nil {
			return wrap(CodeGit, "convert the new contents", err)
		}
	}
	for _, outcomes := range lists {
		for i, o := range outcomes {
			if at, listed := position[o.content]; listed && o.unstored() {
				o.entry.ID = ids[at]
			} else if entry := added[st.transitions[i].Path]; entry != nil && o.unstored() {
				o.entry.ID = entry.ID
			}
		}
	}
	return nil
}

// onDisk reports whether the worktree has content at t's path.
func (st *staging) onDisk(t *patch.Transition, content *patch.File) bool {
	return st.freshStat(t) != nil && content.Equal(t.After)
}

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

func (o outcome) unstored() bool { return o.reason == "" && o.entry != nil && o.entry.ID == "" }

func (st *staging) addConverted(old map[string]*store.Entry) (store.Entries, error) {
	var paths []string
	var seeds []store.Update
	for name, entry := range old {
		if paths = append(paths, name); entry != nil {
			seeds = append(seeds, store.Update{Path: name, Entry: entry})
		}
	}
	for _, name := range ruleFiles(attributesFile, paths) {
		if entry := st.base[name]; entry != nil && st.at(name) == nil {
			seeds = append(seeds, store.Update{Path: name, Entry: entry})
		}
	}
	return st.addByGit(paths, seeds)
}

// updates turns stored outcomes into the updates that take target to them.
func (st *staging) updates(outcomes []outcome, target store.Entries) []store.Update {
	var updates []store.Update
	for i, o := range outcomes {
		if path := st.transitions[i].Path; o.reason == "" && !o.entry.Same(target[path]) {
			updates = append(updates, store.Update{Path: path, Entry: o.entry})
		}
	}
	return updates
}

// writeIndex stages stored outcomes. rec, if any, is told first, so that a crash in between can be undone.
func (st *staging) writeIndex(outcomes []outcome, rec *record.Record) error {
	var updates []store.Update
	for i, o := range outcomes {
		t := &st.transitions[i]
		update := store.Update{Path: t.Path, Entry: o.entry}
		if o.reason != "" {
			update.Entry = st.base[t.Path]
		} else if o.whole && o.entry != nil {
			// Stat data vouches for the content, so it must be that of the file that was staged.
			update.Stat = st.freshStat(t)
		}
		if update.Stat != nil || !update.Entry.Same(st.seen.Entries[t.Path]) {
			updates = append(updates, update)
		}
	}
	if rec != nil {
		if err := st.recordStaging(outcomes, rec); err != nil {
			return wrap(CodeRecord, "record the staging", err)
		}
	}
	return st.updateIndex(st.seen, updates)
}

// reasons lists the paths that are left out.
func (st *staging) reasons(outcomes []outcome) map[string]Reason {
	reasons := map[string]Reason{}
	for i, o := range outcomes {
		if t := &st.transitions[i]; o.reason != "" && !st.changedBack(t) {
			reasons[t.Path] = o.reason
		}
	}
	return reasons
}
