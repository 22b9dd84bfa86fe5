package patch

import (
	"errors"
	"io/fs"

	"github.com/go-git/go-billy/v5"

	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/parallel"
)

// Restore plans to turn each transition's Before, as [ReadFiles] found it, into its
// After. Folders in keep are not removed when emptied, and get their permissions
// back if they have to be made again.
func Restore(fsys billy.Filesystem, transitions []Transition, keep map[string]fs.FileMode, opts Options) *Plan {
	plan := newEmptyPlan(fsys, opts)
	t := newTreeOf(fsys, pathsOf(transitions), opts)
	nodes := make(map[string]*node, len(transitions))
	fail := func(path string, err *Error) *Plan {
		err.Path = path
		plan.Errors = Errors{err}
		return plan
	}
	// Removals come first, since they can make room for the rest.
	for _, transition := range transitions {
		n, err := t.exactly(transition.Path)
		if err != nil {
			return fail(transition.Path, err)
		}
		nodes[transition.Path] = n
		n.before = transition.Before
		if transition.Before != nil {
			t.set(n, nil, nil, 1)
		}
	}
	for _, transition := range transitions {
		if transition.After == nil {
			continue
		}
		n := nodes[transition.Path]
		if err := t.checkRoom(n); err != nil {
			return fail(transition.Path, err)
		}
		t.set(n, transition.After, nodes[transition.From], 1)
	}
	plan.take(t)
	plan.Delta, plan.keep = deltaOf(plan.writes, func(*write) bool { return true }), keep
	return plan
}

// ReadFiles returns the file or link at each path: nil where there is none, or a folder.
// The paths are as in a [Transition], so no link on the way is followed.
func ReadFiles(fsys billy.Filesystem, paths []string, opts Options) ([]*File, error) {
	t := newTreeOf(fsys, paths, opts)
	nodes := make([]*node, len(paths))
	for i, path := range paths {
		n, err := t.exactly(path)
		if err != nil {
			err.Path = path
			return nil, err
		}
		nodes[i] = n
	}
	files, errs := make([]*File, len(paths)), make([]error, len(paths))
	_ = parallel.Limited(len(paths), opts.Workers, func(i int) error {
		if n := nodes[i]; n.was == regular || n.was == link {
			files[i], errs[i] = fsfile.Read(fsys, n.path, n.info)
		}
		return nil // the other files are still wanted
	})
	return files, errors.Join(errs...)
}
