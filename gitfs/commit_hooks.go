package gitfs

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/home"
	"git-codex-patch/gitfs/internal/index"
	"git-codex-patch/gitfs/internal/osfile"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/patch/parallel"
)

// hookRun runs a commit's hooks on an index that holds just that commit.
type hookRun struct {
	*committer
	treeID    string
	hookIndex string
	// changed holds the paths with the user's own staged, unstaged or untracked work.
	changed map[string]bool
	own     map[string]ownWork
	// interrupted is set once a hook has been cut short.
	interrupted bool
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
		if h.changed, statusErr = c.changedPaths(); statusErr == nil {
			statusErr = h.noteOwnWork()
		}
	}
	h.hookIndex, err = prepared()
	return h, failure.Wrap(failure.Git, "prepare the index for the hooks", cmp.Or(statusErr, err))
}

// end removes the hooks' index. After an interruption it stays for a later run to
// remove, since a part of the hook that could not be waited for may still need it.
func (h *hookRun) end() {
	if h.hookIndex != "" && !h.interrupted {
		_ = os.RemoveAll(filepath.Dir(h.hookIndex))
	}
}

func (h *hookRun) run(name string, args ...string) error {
	err := h.runHook(h.env(h.hookIndex), name, args...)
	h.interrupted = errors.Is(err, errHookInterrupted)
	return err
}

// hookIndexFor makes an index of tree. Starting from the real one keeps its stat
// data, so the hook's git need not read every file.
func (s *session) hookIndexFor(tree string) (string, error) {
	// It is not in the scratch folder, which the next run clears even if a hook has outlived this one.
	all := filepath.Join(string(s.journal), "hook-indexes")
	record.RemoveAbandoned(all)
	if err := home.MkdirAll(all); err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(all, "")
	if err != nil {
		return "", err
	}
	name := filepath.Join(dir, "index")
	if err := index.Copy(s.location.IndexFile, name); err != nil {
		return name, err
	}
	// Unless the user has staged something else, the copy is right, and asking is much quicker than reading the tree.
	client := s.git.OnDraft(name, s.Config.settings)
	if _, err = client.Run(s.ctx, "diff-index", "--cached", "--quiet", "--ita-visible-in-index", "--ignore-submodules=none", tree, "--"); err != nil {
		_, err = client.Run(s.ctx, "read-tree", "--reset", "--no-recurse-submodules", tree)
	}
	return name, err
}

// changedPaths lists what git status does.
func (s *session) changedPaths() (map[string]bool, error) {
	listing, err := s.git.Run(s.ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty")
	changed := map[string]bool{}
	for _, line := range git.Fields(listing) {
		changed[line[3:]] = true
	}
	return changed, err
}

func (h *hookRun) env(indexFile string) []string {
	author, _ := h.author()
	return append(git.IdentityEnv("AUTHOR", author), "GIT_INDEX_FILE="+indexFile, "GIT_EDITOR=:")
}

// preCommit runs the hook and returns what it staged, which reaches the real index too.
func (h *hookRun) preCommit(records []*record.Record) ([]git.Update, error) {
	if !h.verifies("pre-commit") {
		return nil, nil
	}
	prepared, err := osfile.OpenSnapshot(h.hookIndex)
	if err != nil {
		return nil, err
	}
	defer prepared.Close()
	rejection := h.run("pre-commit")
	if h.interrupted || !prepared.Stale() {
		return nil, rejection
	}
	edits, err := h.takeEdits(records)
	return edits, errors.Join(err, rejection)
}

// message passes a commit message through the hooks that may change or reject it.
func (h *hookRun) message(message string) (string, error) {
	if h.hasHook("prepare-commit-msg") || h.verifies("commit-msg") {
		name := filepath.Join(h.location.GitDir, "COMMIT_EDITMSG")
		_ = os.Remove(name) // the last one may be a colleague's, and closed to this user
		if err := os.WriteFile(name, []byte(message), 0o666); err != nil {
			return "", err
		}
		err := h.run("prepare-commit-msg", name, "message")
		if err == nil && !h.opts.NoVerify {
			err = h.run("commit-msg", name)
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
