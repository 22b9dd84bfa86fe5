package gitfs

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"git-codex-patch/gitfs/internal/gitcmd"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/store"
	"git-codex-patch/patch"
	"git-codex-patch/patch/parallel"
)

// hookRun runs a commit's hooks on an index that holds just that commit.
type hookRun struct {
	*committer
	treeID    string
	hookIndex string
	// changed holds the paths with the user's own staged, unstaged or untracked work.
	changed map[string]bool
}

func (c *committer) verifies(hook string) bool { return !c.opts.NoVerify && c.hasHook(hook) }

func (c *committer) newHookRun(tree string) (*hookRun, error) {
	h := &hookRun{committer: c, treeID: tree}
	if !c.verifies("pre-commit") && !c.hasHook("prepare-commit-msg") && !c.verifies("commit-msg") {
		return h, nil
	}
	prepared := parallel.Start(func() (string, error) { return c.hookIndexFor(tree) })
	var statusErr, err error
	if c.verifies("pre-commit") {
		h.changed, statusErr = c.changedPaths()
	}
	h.hookIndex, err = prepared()
	return h, wrap(CodeGit, "prepare the index for the hooks", cmp.Or(statusErr, err))
}

// hookIndexFor makes an index of tree. Starting from the real one keeps its stat
// data, so the hook's git need not read every file.
func (s *session) hookIndexFor(tree string) (string, error) {
	dir, err := s.scratch()
	if err != nil {
		return "", err
	}
	name := filepath.Join(dir, "index")
	if err := store.CopyIndex(s.location.IndexFile, name); err != nil {
		return "", err
	}
	// Unless the user has staged something else, the copy is right, and asking is much quicker than reading the tree.
	git := s.git.With("GIT_INDEX_FILE=" + name)
	if _, err = git.Run(s.ctx, "diff-index", "--cached", "--quiet", "--ita-visible-in-index", "--ignore-submodules=none", tree, "--"); err != nil {
		_, err = git.Run(s.ctx, append(store.WithoutHooks(), "read-tree", "--reset", "--no-recurse-submodules", tree)...)
	}
	return name, err
}

// changedPaths lists what git status does.
func (s *session) changedPaths() (map[string]bool, error) {
	listing, err := s.git.Run(s.ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty")
	changed := map[string]bool{}
	for _, line := range gitcmd.Fields(listing) {
		changed[line[3:]] = true
	}
	return changed, err
}

func (h *hookRun) env(indexFile string) []string {
	author, _ := h.author()
	return append(store.IdentityEnv("AUTHOR", author), "GIT_INDEX_FILE="+indexFile, "GIT_EDITOR=:")
}

// preCommit runs the hook and returns what it staged, which reaches the real index too.
func (h *hookRun) preCommit(records []*record.Record) ([]store.Update, error) {
	if !h.verifies("pre-commit") {
		return nil, nil
	}
	prepared, err := store.OpenSnapshot(h.hookIndex)
	if err != nil {
		return nil, err
	}
	defer prepared.Close()
	rejection := h.runHook(h.env(h.hookIndex), "pre-commit")
	if h.ctx.Err() != nil || !prepared.Stale() {
		return nil, rejection
	}
	edits, err := h.stagedByHook()
	if err != nil || len(edits) == 0 {
		return nil, errors.Join(err, rejection)
	}
	var own []store.Update
	var refusals []error
	for _, edit := range edits {
		if h.heldBack(edit.Path) {
			refusals = append(refusals, refusal(CodeHookRestaged, edit.Path,
				"the pre-commit hook staged this file, which has edits of yours that were held back, so no commit was made",
				"commit or stash those edits first, or use --no-verify"))
		} else {
			own = append(own, edit)
		}
	}
	return edits, errors.Join(append(refusals, h.adopt(own, records), rejection)...)
}

func (h *hookRun) stagedByHook() ([]store.Update, error) {
	listing, err := h.git.With("GIT_INDEX_FILE="+h.hookIndex).Run(h.ctx,
		"diff-index", "--cached", "--raw", "-z", "--no-renames", "--no-abbrev", "--ita-invisible-in-index", "--ignore-submodules=none", h.treeID)
	var edits []store.Update
	for fields := gitcmd.Fields(listing); len(fields) >= 2 && err == nil; fields = fields[2:] {
		info := strings.Fields(fields[0]) // old mode, new mode, old id, new id, letter
		edit := store.Update{Path: fields[1]}
		if info[4] != "D" {
			edit.Entry = &store.Entry{ID: info[3]}
			edit.Entry.Mode, err = filemode.New(info[1])
		}
		edits = append(edits, edit)
	}
	return edits, err
}

func (h *hookRun) heldBack(name string) bool {
	if at, patched := h.staging.position[name]; patched {
		o := h.outcomes[at]
		return o.reason != "" || o.entry != nil && !o.whole || !o.entry.Same(h.staged[at].entry)
	}
	return h.changed[name]
}

// adopt stages a hook's edits in the real index, and makes them part of a
// single application, so that undo takes them back with it.
func (h *hookRun) adopt(edits []store.Update, records []*record.Record) error {
	paths := updatedPaths(edits)
	files, err := h.readFiles(paths)
	if err != nil {
		return wrap(patch.CodeIO, "read what the hook changed", err)
	}
	seen, err := h.viewIndex(paths)
	if err != nil {
		return err
	}
	convert := h.newConversions(paths, nil)
	recorded := map[string]*record.File{}
	if len(records) == 1 {
		for _, file := range records[0].Files {
			recorded[string(file.Path)] = file
		}
	}
	for i, edit := range edits {
		if edit.Entry == nil || files[i] == nil {
			continue
		}
		if held, _ := convert.holds(edit.Path, edit.Entry, files[i]); held {
			edits[i].Stat = files[i].Stat
			if file := recorded[edit.Path]; file != nil && file.Staged != nil && file.Staged.Entry.Same(seen.Entries[edit.Path]) {
				file.After, file.Staged.Entry = records[0].Keep(files[i]), edit.Entry
			}
		}
	}
	if len(records) == 1 {
		if err := records[0].Save(); err != nil {
			return wrap(CodeRecord, "record the hook's edits", err)
		}
	}
	return h.updateIndex(seen, edits)
}

// message passes a commit message through the hooks that may change or reject it.
func (h *hookRun) message(message string) (string, error) {
	if h.hasHook("prepare-commit-msg") || h.verifies("commit-msg") {
		name := filepath.Join(h.location.GitDir, "COMMIT_EDITMSG")
		if err := os.WriteFile(name, []byte(message), 0o666); err != nil {
			return "", err
		}
		err := h.runHook(h.env(h.hookIndex), "prepare-commit-msg", name, "message")
		if err == nil && !h.opts.NoVerify {
			err = h.runHook(h.env(h.hookIndex), "commit-msg", name)
		}
		if err != nil {
			return "", err
		}
		edited, err := os.ReadFile(name)
		if err != nil {
			return "", err
		}
		message = string(edited)
	}
	return h.cleanUp(message)
}
