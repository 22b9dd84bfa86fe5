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

// SystemPath returns the system's own name for a path from the top.
func (f *FS) SystemPath(path string) string {
	return filepath.Join(f.Root(), filepath.FromSlash(path))
}
