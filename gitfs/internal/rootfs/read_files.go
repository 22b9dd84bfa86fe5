package rootfs

import (
	"path/filepath"
	"runtime"

	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/overlay"
)

// ReadFiles returns the file or link at each of paths, which are clean ones from the top: nil
// where there is none, or a folder. If some files cannot be read, the others come with the error.
func (f *FS) ReadFiles(paths []string) ([]*fsfile.File, error) {
	files, err := overlay.ReadFiles(f, paths, f.protected, runtime.GOMAXPROCS(0))
	return files, withCode(err)
}

// ReadEach is [FS.ReadFiles] with an error for each path. If reading fails, it halves the list until it knows which are to blame.
func (f *FS) ReadEach(paths []string) ([]*fsfile.File, []error) {
	files, err := f.ReadFiles(paths)
	switch {
	case err == nil:
		return files, make([]error, len(paths))
	case len(paths) == 1:
		return []*fsfile.File{nil}, []error{err}
	}
	firstFiles, firstErrors := f.ReadEach(paths[:len(paths)/2])
	otherFiles, otherErrors := f.ReadEach(paths[len(paths)/2:])
	return append(firstFiles, otherFiles...), append(firstErrors, otherErrors...)
}

// SystemPath returns the system's own name for a path from the top.
func (f *FS) SystemPath(path string) string {
	return filepath.Join(f.Root(), filepath.FromSlash(path))
}
