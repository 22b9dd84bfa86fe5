package gitfs

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch"
	"git-codex-patch/patch/folders"
)

// matchIgnoreRules asks git which of paths the rules will ignore once transitions are written.
func (s *session) matchIgnoreRules(paths []string, transitions []patch.Transition) (map[string]bool, error) {
	ignored := map[string]bool{}
	if len(paths) == 0 {
		return ignored, nil
	}
	client := s.git
	// Git must not see the old rules, a link where a folder is about to be, or a folder where a file is.
	if s.Config.settings.Enabled("core.sparseCheckout", false) || slices.ContainsFunc(transitions, func(t patch.Transition) bool {
		return isRuleFile(t.Path, ignoreFile) || t.Before.IsLink() || t.After.IsLink() || t.Before == nil && folders.Exists(os.Lstat, s.inWorktree(t.Path))
	}) {
		var err error
		if client, err = s.withFutureIgnoreFiles(paths, transitions); err != nil {
			return nil, err
		}
	}
	args := []string{"check-ignore", "-z", "--no-index", "--stdin"}
	if excludes := s.Config.String("core.excludesFile"); excludes != "" && filepath.IsLocal(excludes) && !strings.ContainsAny(excludes[:1], "~%") {
		args = append([]string{"-c", "core.excludesFile=" + s.inWorktree(excludes)}, args...)
	}
	// The "./" keeps a name that starts with a colon from being read as pathspec magic.
	listing, err := client.Feed(s.ctx, "./"+strings.Join(paths, "\x00./")+"\x00", args...)
	if err != nil && git.ExitCode(err) != 1 {
		return nil, err
	}
	for _, name := range git.Fields(listing) {
		ignored[strings.TrimPrefix(name, "./")] = true
	}
	return ignored, nil
}

// withFutureIgnoreFiles returns a git that sees nothing but the ignore files that will govern paths.
func (s *session) withFutureIgnoreFiles(paths []string, transitions []patch.Transition) (git.Client, error) {
	names := ruleFiles(ignoreFile, paths)
	index, err := s.index.Entries(s.ctx, names)
	if err != nil {
		return git.Client{}, err
	}
	touched := s.ruleChanges(ignoreFile, transitions)
	return s.shadowWorktree(names, func(name string, onDisk *patch.File) (*patch.File, error) {
		if t := touched[name]; t != nil {
			return t.After, nil
		}
		if entry := index[name]; onDisk == nil && entry != nil && entry.SkipWorktree {
			return s.blob(entry)
		}
		return onDisk, nil
	})
}
