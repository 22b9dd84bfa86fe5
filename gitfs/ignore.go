package gitfs

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-codex-patch/gitfs/internal/gitcmd"
	"git-codex-patch/gitfs/internal/store"
	"git-codex-patch/patch"
	"git-codex-patch/patch/folders"
)

// matchIgnoreRules asks git which of paths the rules will ignore once transitions are written.
func (s *session) matchIgnoreRules(paths []string, transitions []patch.Transition) (map[string]bool, error) {
	ignored := map[string]bool{}
	if len(paths) == 0 {
		return ignored, nil
	}
	git := s.git
	// Git must not see the old rules, a link where a folder is about to be, or a folder where a file is.
	if s.Config.enabled("core.sparseCheckout", false) || slices.ContainsFunc(transitions, func(t patch.Transition) bool {
		return path.Base(t.Path) == ignoreFile || t.Before.IsLink() || t.After.IsLink() || t.Before == nil && folders.Exists(os.Lstat, s.inWorktree(t.Path))
	}) {
		shadow, err := s.shadowIgnoreFiles(paths, transitions)
		if err != nil {
			return nil, err
		}
		git = git.With("GIT_DIR="+s.location.GitDir, "GIT_WORK_TREE="+shadow)
		git.Dir = shadow
	}
	args := []string{"check-ignore", "-z", "--no-index", "--stdin"}
	if excludes := s.Config.String("core.excludesFile"); excludes != "" && filepath.IsLocal(excludes) && !strings.ContainsAny(excludes[:1], "~%") {
		args = append([]string{"-c", "core.excludesFile=" + s.inWorktree(excludes)}, args...)
	}
	// The "./" keeps a name that starts with a colon from being read as pathspec magic.
	listing, err := git.Feed(s.ctx, "./"+strings.Join(paths, "\x00./")+"\x00", args...)
	if err != nil && gitcmd.ExitCode(err) != 1 {
		return nil, err
	}
	for _, name := range gitcmd.Fields(listing) {
		ignored[strings.TrimPrefix(name, "./")] = true
	}
	return ignored, nil
}

// shadowIgnoreFiles makes a worktree of nothing but the future ignore files that govern paths.
func (s *session) shadowIgnoreFiles(paths []string, transitions []patch.Transition) (string, error) {
	names := ruleFiles(ignoreFile, paths)
	files, err := s.readFiles(names)
	if err != nil {
		return "", err
	}
	index, err := s.indexEntries(names)
	if err != nil {
		return "", err
	}
	shadow, err := s.scratch()
	if err != nil {
		return "", err
	}
	touched := byPath(transitions)
	for i, name := range names {
		file := files[i]
		if t := touched[name]; t != nil {
			file = t.After
		} else if entry := index[name]; file == nil && entry != nil && entry.SkipWorktree {
			if file, err = s.blob(entry); err != nil {
				return "", err
			}
		}
		if file == nil || file.IsLink() {
			continue
		}
		if err := os.MkdirAll(filepath.Join(shadow, path.Dir(name)), 0o700); err != nil {
			return "", err
		}
		if err := store.SaveFile(filepath.Join(shadow, name), file); err != nil {
			return "", err
		}
	}
	return shadow, nil
}
