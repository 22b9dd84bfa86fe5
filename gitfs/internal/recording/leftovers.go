package recording

import (
	"path"
	"strings"

	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/patch/folders"
)

// ClearLeftovers removes from the worktree what rec's run left there, if it was killed. It
// reports whether there were temporary files. It needs the turn.
func (r *Recorder) ClearLeftovers(rec *record.Record) (found bool) {
	if !rec.IsCutShort() || rec.TempPrefix == "" {
		return false
	}
	found = r.removeTempFolders(".", rec.TempPrefix)
	for dir := range folders.Holding(rec.Paths()) {
		found = r.removeTempFolders(dir, rec.TempPrefix) || found
	}
	r.removeUnusedFolders(rec)
	return found
}

func (r *Recorder) removeTempFolders(dir, prefix string) (found bool) {
	entries, _ := r.Worktree.Checked().ReadDir(dir) // the run may not have got as far as making it
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			_ = r.Worktree.RemoveAll(path.Join(dir, entry.Name()))
			found = true
		}
	}
	return found
}

// removeUnusedFolders removes those that were made for a file that never arrived.
func (r *Recorder) removeUnusedFolders(rec *record.Record) {
	worktree := r.Worktree.Checked()
	existed := FoldersOf(rec)
	for _, name := range addedPaths(rec) {
		for dir := range folders.Above(name) {
			if _, wasThere := existed[dir]; wasThere {
				break
			}
			if folders.Exists(worktree.Lstat, dir) {
				_ = worktree.Remove(dir) // fails unless it is empty
			}
		}
	}
}
