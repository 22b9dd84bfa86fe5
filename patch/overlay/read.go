package overlay

import (
	"errors"

	"github.com/go-git/go-billy/v5"

	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/parallel"
)

// ReadFiles returns the file or link at each path: nil where there is none, or a folder. The paths
// are clean ones from the root, and no link on the way is followed. It reads with so many workers.
//
// If some files cannot be read, the others come with the error.
func ReadFiles(fsys billy.Filesystem, paths, protected []string, workers int) ([]*fsfile.File, error) {
	tree := NewFor(fsys, paths, protected)
	nodes := make([]*Node, len(paths))
	for i, name := range paths {
		node, err := tree.Exactly(name)
		if err != nil {
			return nil, err.In(name)
		}
		nodes[i] = node
	}

	files := make([]*fsfile.File, len(paths))
	errs := make([]error, len(paths))
	_ = parallel.Limited(len(paths), workers, func(i int) error {
		if node := nodes[i]; node.wasFile() {
			files[i], errs[i] = fsfile.Read(fsys, node.path, node.info)
		}
		return nil
	})
	return files, errors.Join(errs...)
}
