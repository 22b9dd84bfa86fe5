package gitfs

import (
	"os"
	"path"
	"path/filepath"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/osfile"
	"git-codex-patch/patch"
)

// shadowWorktree returns a git that works in a folder with nothing in it but the
// rule files called names, so that it can be asked about rules which the real
// worktree does not have now. choose returns each file's content, or nil for none.
func (s *session) shadowWorktree(names []string, choose func(name string, onDisk *patch.File) (*patch.File, error)) (client git.Client, err error) {
	files, err := s.readFiles(names)
	if err != nil {
		return client, err
	}
	shadow, err := s.scratch()
	if err != nil {
		return client, err
	}
	for i, name := range names {
		file, err := choose(name, files[i])
		if err != nil {
			return client, err
		}
		if file == nil || file.IsLink() { // git does not follow a rule file that is a link
			continue
		}
		if err := os.MkdirAll(filepath.Join(shadow, path.Dir(name)), 0o700); err != nil {
			return client, err
		}
		if err := osfile.Save(filepath.Join(shadow, name), file); err != nil {
			return client, err
		}
	}
	client = s.git.With("GIT_DIR="+s.location.GitDir, "GIT_WORK_TREE="+shadow)
	client.Dir = shadow
	return client, nil
}
