package survey

import (
	"git-codex-patch/gitfs/internal/rootfs"
	"git-codex-patch/patch/fsfile"
)

// onDisk is what the worktree has at some paths.
type onDisk struct {
	names  []string
	files  map[string]*fsfile.File // nil where there is none
	errors map[string]error
}

func readWorktree(worktree *rootfs.FS, names []string) *onDisk {
	read := &onDisk{files: make(map[string]*fsfile.File, len(names)), errors: map[string]error{}}
	read.add(worktree, names)
	return read
}

// add reads more paths.
func (d *onDisk) add(worktree *rootfs.FS, names []string) {
	files, errs := worktree.ReadEach(names)
	d.names = append(d.names, names...)
	for i, name := range names {
		d.files[name] = files[i]
		if errs[i] != nil {
			d.errors[name] = errs[i]
		}
	}
}

// pretend puts other files in the place of those that were read.
func (d *onDisk) pretend(files map[string]*fsfile.File) {
	for name, file := range files {
		if d.has(name) {
			d.files[name] = file
		}
	}
}

func (d *onDisk) isMissing(name string) bool { return d.files[name] == nil && d.errors[name] == nil }

// has reports whether name has been read.
func (d *onDisk) has(name string) bool {
	_, isRead := d.files[name]
	return isRead
}
