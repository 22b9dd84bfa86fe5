package gitfs

import (
	"path"
	"strings"

	"git-codex-patch/gitfs/internal/record"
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
				_ = worktree.Remove(beside + entry.Name())
			}
		}
	}
	// A folder may have been made for a file that never arrived.
	existed := foldersOf(rec)
	for _, file := range rec.Files {
		for dir := path.Dir(string(file.Path)); file.Before == nil && dir != "." && existed[dir] == 0; dir = path.Dir(dir) {
			if info, err := worktree.Lstat(dir); err == nil && info.IsDir() {
				_ = worktree.Remove(dir)
			}
		}
	}
}
