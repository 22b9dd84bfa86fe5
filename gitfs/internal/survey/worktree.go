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

// add reads more paths. If that fails, it halves the list until it knows which are to blame.
func (d *onDisk) add(worktree *rootfs.FS, names []string) {
	files, err := worktree.ReadFiles(names)
	if err != nil && len(names) > 1 {
		d.add(worktree, names[:len(names)/2])
		d.add(worktree, names[len(names)/2:])
		return
	}
	d.names = append(d.names, names...)
	for i, name := range names {
		if err != nil {
			d.errors[name] = err
			d.files[name] = nil
		} else {
			d.files[name] = files[i]
		}
	}
}

func (d *onDisk) isMissing(name string) bool { return d.files[name] == nil && d.errors[name] == nil }

// has reports whether name has been read.
func (d *onDisk) has(name string) bool {
	_, isRead := d.files[name]
	return isRead
}
