package gitfs

import (
	"path"
	"strings"

	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/patch/folders"
)

// clearTemporaryFiles removes what rec's run left if it was killed.
func (s *session) clearTemporaryFiles(rec *record.Record) {
	if !rec.Open || rec.Stopped || rec.TempPrefix == "" {
		return
	}
	worktree := s.Filesystem()
	for _, beside := range ruleFiles("", rec.Paths()) {
		entries, _ := worktree.ReadDir(path.Clean(beside))
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), rec.TempPrefix) {
				_ = s.worktree.RemoveAll(beside + entry.Name())
			}
		}
	}
	// A folder may have been made for a file that never arrived.
	existed := foldersOf(rec)
	for _, name := range addedPaths(rec) {
		for dir := range folders.Above(name) {
			if existed[dir].Mode != 0 {
				break
			}
			if folders.Exists(worktree.Lstat, dir) {
				_ = worktree.Remove(dir)
			}
		}
	}
}
