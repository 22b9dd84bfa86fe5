package gitfs

import (
	"slices"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch"
)

// newBlob is the content of an entry that has no id yet.
type newBlob struct {
	*patch.Transition
	*outcome
}

// storeContents writes the blobs that the outcomes lack, and gives their entries
// the ids. What git has to convert waits until written is set, as does
// everything if the patch changes the attributes.
func (st *staging) storeContents(written bool, lists ...[]outcome) error {
	convert := st.convert
	if st.changesAttributes {
		if !written {
			return nil
		}
		convert = st.newConversions(pathsOf(st.transitions), nil)
	}
	var asTheyAre, fromDisk, fromMemory []newBlob
	for _, blob := range st.newBlobs(lists) {
		how := verbatim
		if blob.unconverted {
			var err error
			if how, err = convert.of(blob.Path, blob.content); err != nil {
				return err
			}
		}
		switch {
		case how == verbatim:
			asTheyAre = append(asTheyAre, blob)
		case !written:
		case blob.content.Equal(blob.After) && st.freshStat(blob.Transition) != nil:
			fromDisk = append(fromDisk, blob)
		default:
			fromMemory = append(fromMemory, blob)
		}
	}
	if err := st.storeAsTheyAre(asTheyAre); err != nil {
		return failure.Wrap(failure.Git, "store the new contents", err)
	}
	stored, err := st.storeFromDisk(fromDisk)
	if !stored {
		fromMemory = append(fromMemory, fromDisk...)
	}
	if err == nil {
		err = st.storeFromMemory(convert, fromMemory)
	}
	return failure.Wrap(failure.Git, "convert the new contents", err)
}

// newBlobs lists each entry once. The index and the commit often share one.
func (st *staging) newBlobs(lists [][]outcome) (blobs []newBlob) {
	listed := map[*git.Entry]bool{}
	for _, outcomes := range lists {
		for i, o := range outcomes {
			if o.unstored() && !listed[o.entry] {
				listed[o.entry] = true
				blobs = append(blobs, newBlob{&st.transitions[i], &outcomes[i]})
			}
		}
	}
	return blobs
}

func (o outcome) unstored() bool { return o.reason == "" && o.entry != nil && o.entry.ID == "" }

func (st *staging) storeAsTheyAre(blobs []newBlob) error {
	var files []*patch.File
	position := map[*patch.File]int{}
	for _, blob := range blobs {
		if _, listed := position[blob.content]; !listed {
			position[blob.content] = len(files)
			files = append(files, blob.content)
		}
	}
	ids, err := st.objects.WriteBlobs(st.ctx, files)
	if err != nil {
		return err
	}
	for _, blob := range blobs {
		blob.entry.ID = ids[position[blob.content]]
	}
	return nil
}

// storeFromDisk has one git convert all the files, reading them from the worktree.
// It stores nothing if an editor has saved one meanwhile, since git may have read that.
func (st *staging) storeFromDisk(blobs []newBlob) (stored bool, err error) {
	if len(blobs) == 0 {
		return true, nil
	}
	var paths []string
	var seeds []git.Update
	for _, blob := range blobs {
		paths = append(paths, blob.Path)
		if old := st.previousEntry(blob); old != nil {
			seeds = append(seeds, git.Update{Path: blob.Path, Entry: old})
		}
	}
	for _, name := range ruleFiles(attributesFile, paths) {
		if entry := st.base[name]; entry != nil && st.at(name) == nil {
			seeds = append(seeds, git.Update{Path: name, Entry: entry})
		}
	}
	added, err := st.addByGit(paths, seeds)
	if slices.ContainsFunc(blobs, st.changedOnDisk) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	// Git passes over some names without failing, such as the second of two that core.ignoreCase makes one.
	if slices.ContainsFunc(paths, func(path string) bool { return added[path] == nil }) {
		return false, nil
	}
	for _, blob := range blobs {
		blob.entry.ID = added[blob.Path].ID
	}
	return true, nil
}

func (st *staging) changedOnDisk(blob newBlob) bool { return !blob.After.IsAt(st.worktree, blob.Path) }

// previousEntry is what the file was staged as, by which git decides whether to convert its line endings.
func (st *staging) previousEntry(blob newBlob) *git.Entry {
	if blob.From != "" {
		return st.base[blob.From]
	}
	return st.base[blob.Path]
}

// storeFromMemory takes a git for each file.
func (st *staging) storeFromMemory(convert *conversions, blobs []newBlob) error {
	converted := make([]newBlob, len(blobs))
	for i, blob := range blobs {
		var previous *patch.File
		if entry := st.previousEntry(blob); entry != nil && !entry.IntentToAdd {
			previous, _ = st.blob(entry) // without it the line endings are converted, as for a new file
		}
		content, err := convert.converted(blob.Path, blob.content, previous)
		if err != nil {
			return err
		}
		converted[i] = newBlob{blob.Transition, &outcome{entry: blob.entry, content: content}}
	}
	return st.storeAsTheyAre(converted)
}
