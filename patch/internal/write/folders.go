package write

import (
	"path"

	"git-codex-patch/patch/folders"
	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/overlay"
)

// makeFolders makes those that are missing above a new file.
func (w *writer) makeFolders(step *overlay.Step) error {
	dir := path.Dir(step.Path)
	if dir == "." || dir == step.NearestFolder {
		return nil
	}
	if err := w.job.FS.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for made := range folders.Above(step.Path) {
		if made == step.NearestFolder {
			break
		}
		fsfile.GiveToOwnerOf(w.job.FS, step.NearestFolder, made)
		if err := w.restoreAccess(made); err != nil {
			return err
		}
	}
	return nil
}

// restoreAccess gives a folder that has just been made the access that it had, if it was there before.
func (w *writer) restoreAccess(dir string) error {
	was := w.job.Keep[dir]
	if was.Mode == 0 {
		return nil
	}
	info, err := w.job.FS.Lstat(dir)
	if err != nil {
		return err
	}
	return fsfile.Grant(w.job.FS, dir, info, was.Mode, was.Access)
}

// removeEmptyFolders goes up from name, as git does, until it meets a folder that is not empty or is one to keep.
func (w *writer) removeEmptyFolders(name string, keep ...map[string]fsfile.Folder) {
	for dir := range folders.Above(name) {
		for _, set := range keep {
			if _, kept := set[dir]; kept {
				return
			}
		}
		if folders.Exists(w.job.FS.Lstat, dir) && w.job.FS.Remove(dir) != nil {
			return
		}
	}
}

// nearestFolder returns the deepest folder above name that has only folders above it, or "" for the root.
func (j Job) nearestFolder(name string) (nearest string) {
	for dir := range folders.Above(name) {
		if !folders.Exists(j.FS.Lstat, dir) {
			nearest = ""
		} else if nearest == "" {
			nearest = dir
		}
	}
	return nearest
}
