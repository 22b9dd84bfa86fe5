package gitfs

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/patch"
	"git-codex-patch/patch/linediff"
)

// hookEdit is an entry that the pre-commit hook changed in the commit's index.
type hookEdit struct {
	git.Update
	old *git.Entry // what the commit had before

	// The rest is filled in once the edit is accepted.

	now      *patch.File // in the worktree, after the hook
	forIndex *git.Entry  // the entry for the real index, where the user's staged edits stay
	// explainsFile is set if the patch, this edit and the user's earlier edits are all that the file holds.
	explainsFile bool
}

// ownWork is a file with edits of the user's that stay out of the commit, as it was before the hook ran.
type ownWork struct {
	file   *patch.File
	staged *git.Entry
}

// Hooks seldom stage a file outside the commit, so these are read ahead only if they are few.
const maxOtherFilesNoted = 256

// heldBack reports whether the user has work at name that is not in the commit.
func (h *hookRun) heldBack(name string) bool {
	if at, patched := h.staging.position[name]; patched {
		o := h.outcomes[at]
		return o.leftOut() != "" || o.entry != nil && !o.whole || !o.entry.Same(h.staged[at].entry)
	}
	return h.changed[name]
}

// noteOwnWork reads the tracked files whose edits are held back. What a hook stages in any other such file is refused.
func (h *hookRun) noteOwnWork() error {
	held := slices.AppendSeq(pathsOf(h.staging.transitions), maps.Keys(h.changed))
	held = slices.DeleteFunc(held, func(name string) bool { return !h.heldBack(name) })
	if len(held) == 0 {
		return nil
	}
	index, err := h.index.Entries(h.ctx, held)
	if err != nil {
		return err
	}
	slices.Sort(held)
	var paths, others []string
	for _, name := range slices.Compact(held) {
		switch {
		case index[name] == nil:
		case h.staging.at(name) != nil:
			paths = append(paths, name)
		default:
			others = append(others, name)
		}
	}
	if len(others) <= maxOtherFilesNoted {
		paths = append(paths, others...)
	}
	files, _ := h.readFiles(paths) // one that cannot be read is left out, like the rest
	h.own = map[string]ownWork{}
	for i, file := range files {
		if file == nil {
			continue
		}
		if _, loaded := file.Loaded(); loaded {
			h.own[paths[i]] = ownWork{file, index[paths[i]]}
		}
	}
	return nil
}

// takeEdits returns what the hook staged, for the commit, and puts it in the real index too.
func (h *hookRun) takeEdits(records []*record.Record) ([]git.Update, error) {
	edits, err := h.stagedByHook()
	if err != nil || len(edits) == 0 {
		return nil, err
	}
	updates := make([]git.Update, len(edits))
	for i, edit := range edits {
		updates[i] = edit.Update
	}
	paths := git.PathsOf(updates)
	files, err := h.readFiles(paths)
	if err != nil {
		return nil, failure.Wrap(patch.CodeIO, "read what the hook changed", err)
	}
	convert := h.newConversions(paths, nil)
	var accepted []*hookEdit
	var refusals []error
	for i, edit := range edits {
		edit.now = files[i]
		if err := h.accept(edit, convert); err != nil {
			refusals = append(refusals, err)
		} else {
			accepted = append(accepted, edit)
		}
	}
	return updates, errors.Join(append(refusals, h.adopt(accepted, records))...)
}

func (h *hookRun) stagedByHook() ([]*hookEdit, error) {
	listing, err := h.git.With("GIT_INDEX_FILE="+h.hookIndex).Run(h.ctx,
		"diff-index", "--cached", "--raw", "-z", "--no-renames", "--no-abbrev", "--ita-invisible-in-index", "--ignore-submodules=none", h.treeID)
	if err != nil {
		return nil, err
	}
	var edits []*hookEdit
	for fields := git.Fields(listing); len(fields) >= 2; fields = fields[2:] {
		info := strings.Fields(strings.TrimPrefix(fields[0], ":")) // old mode, new mode, old id, new id, letter
		edit := &hookEdit{Update: git.Update{Path: fields[1]}, old: rawEntry(info[0], info[2])}
		edit.Entry = rawEntry(info[1], info[3])
		h.leaveOutOwnChmod(edit)
		if !edit.Entry.Same(edit.old) {
			edits = append(edits, edit)
		}
	}
	return edits, nil
}

// rawEntry reads one side of git's raw diff format. It returns nil for the mode of zeros, which stands for no file.
func rawEntry(mode, id string) *git.Entry {
	parsed, _ := filemode.New(mode)
	if parsed == filemode.Empty {
		return nil
	}
	return &git.Entry{Mode: parsed, ID: id}
}

// leaveOutOwnChmod takes back a change of mode that the hook's git add has only picked up from the user's file.
func (h *hookRun) leaveOutOwnChmod(edit *hookEdit) {
	before := h.own[edit.Path].file
	if t := h.staging.at(edit.Path); t != nil {
		before = t.After
	}
	if before == nil || edit.old == nil || edit.Entry == nil {
		return
	}
	if !h.Config.settings.Enabled("core.fileMode", true) {
		return // git add then picks up no mode, so the hook has asked for this one
	}
	isPlain := func(mode filemode.FileMode) bool { return mode == filemode.Regular || mode == filemode.Executable }
	pickedUp := isExecutable(before) == (edit.Entry.Mode == filemode.Executable)
	if pickedUp && isPlain(edit.old.Mode) && isPlain(edit.Entry.Mode) {
		edit.Entry.Mode = edit.old.Mode
	}
}

// accept completes edit, or refuses it if its blob may hold work of the user's.
func (h *hookRun) accept(edit *hookEdit, convert *conversions) error {
	if edit.Entry != nil && edit.now != nil {
		// If git cannot tell, the entry gets no stat data, and git looks again later.
		if isWholeFile, _ := convert.holds(edit.Path, edit.Entry, edit.now); isWholeFile {
			edit.Stat = edit.now.Stat
		}
	}
	if !h.heldBack(edit.Path) {
		edit.forIndex, edit.explainsFile = edit.Entry, edit.Stat != nil
		return nil
	}
	apart, err := h.keepApart(edit, convert)
	if apart || err != nil {
		return err
	}
	return failure.New(failure.HookRestaged, edit.Path,
		"the pre-commit hook staged this file together with edits of yours that were held back, so no commit was made",
		"commit or stash those edits first, or use --no-verify")
}

// keepApart completes an edit to a file with held-back work, provided that the hook has
// staged none of that work. lint-staged, for one, hides it while the formatter runs.
func (h *hookRun) keepApart(edit *hookEdit, convert *conversions) (apart bool, err error) {
	own, noted := h.own[edit.Path]
	if !noted || edit.old == nil || edit.Entry == nil || edit.now == nil {
		return false, nil
	}
	form, err := convert.textFormOf(edit.Path, own.file, edit.old)
	if err != nil {
		return false, err
	}
	committed, formatted, staged := form.ofEntry(edit.old), form.ofEntry(edit.Entry), form.ofEntry(own.staged)
	worktree, now := form.ofFile(own.file), form.ofFile(edit.now)
	if slices.Contains([]*patch.File{committed, formatted, staged, worktree, now}, nil) {
		return false, nil
	}
	// A hook that stages the file as it stands has taken the user's edits with it, however it has reshaped them.
	if edit.Stat != nil && !worktree.Equal(committed) {
		return false, nil
	}
	if linediff.MayContainEdits(committed, worktree, formatted) || linediff.MayContainEdits(committed, staged, formatted) {
		return false, nil
	}

	edit.forIndex = &git.Entry{Mode: edit.Entry.Mode, ID: edit.Entry.ID}
	if own.staged.Mode != edit.old.Mode {
		edit.forIndex.Mode = own.staged.Mode
	}
	if !staged.Equal(committed) {
		merged, err := h.merge(committed, formatted, staged)
		if merged == nil {
			return false, err
		}
		if edit.forIndex.ID, err = form.store(merged); err != nil {
			return false, err
		}
		edit.Stat = nil
	}
	expected, err := h.merge(committed, formatted, worktree)
	edit.explainsFile = now.Equal(expected)
	return err == nil, err
}

// adopt stages a hook's edits in the real index, and makes them part of a
// single application, so that undo takes them back with it.
func (h *hookRun) adopt(edits []*hookEdit, records []*record.Record) error {
	updates := make([]git.Update, len(edits))
	for i, edit := range edits {
		updates[i] = git.Update{Path: edit.Path, Entry: edit.forIndex, Stat: edit.Stat}
	}
	seen, err := h.index.View(h.ctx, git.PathsOf(updates))
	if err != nil {
		return err
	}
	if len(records) == 1 {
		if err := recordHookEdits(records[0], edits, seen.Entries); err != nil {
			return failure.Wrap(failure.Record, "record the hook's edits", err)
		}
	}
	return h.updateIndex(seen, updates)
}

func recordHookEdits(rec *record.Record, edits []*hookEdit, index git.Entries) error {
	recorded := map[string]*record.File{}
	for _, file := range rec.Files {
		recorded[string(file.Path)] = file
	}
	for _, edit := range edits {
		file := recorded[edit.Path]
		if edit.explainsFile && file != nil && file.Staged != nil && file.Staged.Entry.Same(index[edit.Path]) {
			file.After, file.Staged.Entry = rec.Keep(edit.now), edit.forIndex
		}
	}
	return rec.Save()
}
