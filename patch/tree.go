package patch

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-billy/v5"

	"git-codex-patch/patch/fsfile"
)

type kind int

const (
	absent kind = iota
	regular
	link
	folder
	special // a FIFO, socket or device
)

func kindOf(file *File) kind {
	switch {
	case file == nil:
		return absent
	case file.IsLink():
		return link
	}
	return regular
}

// node is one path: what it was, and what the hunks so far have made of it.
type node struct {
	path   string
	parent *node

	was    kind
	info   fs.FileInfo
	names  []string // in the folder, read on demand
	before *File    // read on demand
	disk   *File    // what a resumed run left here, if resumed

	// See spelling.go for these.
	listed    string  // the disk's own name for the entry; empty if it has none
	twins     []*node // other spellings of the same entry
	usual     *node   // the twin that the caller knows the entry by, if that is not this one
	lookalike bool    // another new name would be a twin on a disk that ignores more than this one seems to
	// caseMatters is set on a folder once it has been seen to tell upper case from lower.
	caseMatters bool

	resumed bool
	hunk    int // the one that put the present file here, or removed it; 0 if untouched
	after   *File
	origin  *node // where after started out; nil if a hunk added it
	deleted *File // what a Delete took, for an Add of the same path
	// replaced is set when an Add or a Move landed on a file.
	replaced bool
	// filesBelow counts the files that hunks have put under this path.
	filesBelow int
}

func (n *node) kind() kind {
	switch {
	case n.filesBelow > 0:
		return folder
	case n.hunk > 0:
		return kindOf(n.after)
	}
	return n.was
}

// tree is a filesystem as seen through the changes planned so far.
type tree struct {
	fs        billy.Filesystem
	protected []string
	root      *node
	nodes     map[string]*node
	touched   []*node
	resumed   []*node

	spelling   Spelling
	precompose bool
	spellings  map[foldedName][]*node
}

func newTree(fsys billy.Filesystem, opts Options) *tree {
	return &tree{
		fs: fsys, protected: opts.Protected, root: &node{was: folder}, nodes: map[string]*node{},
		spelling: opts.Spelling, precompose: opts.Precompose, spellings: map[foldedName][]*node{},
	}
}

// newTreeOf is for paths that an earlier delta has settled. Each stands for
// whatever the disk has by that name, unless another of them spells that exactly.
func newTreeOf(fsys billy.Filesystem, paths []string, opts Options) *tree {
	return newTree(fsys, Options{Protected: opts.Protected, Spelling: spelledAsIn(paths, nil)})
}

// child looks name up without following links.
func (t *tree) child(parent *node, name string) (*node, error) {
	key := name
	if parent != t.root {
		key = parent.path + "/" + name
	}
	if n := t.nodes[key]; n != nil {
		return n, nil
	}
	var info fs.FileInfo
	if parent.was == folder {
		found, err := t.fs.Lstat(key)
		if err == nil {
			info = found
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	n := &node{path: key, parent: parent}
	t.nodes[key] = n
	if err := t.settleSpelling(n, info); err != nil {
		delete(t.nodes, key)
		return nil, err
	}
	return n, nil
}

func kindOfMode(mode fs.FileMode) kind {
	switch {
	case mode.IsRegular():
		return regular
	case mode.IsDir():
		return folder
	case mode&fs.ModeSymlink != 0:
		return link
	}
	return special
}

// list returns the sorted names that the folder n has on disk.
func (t *tree) list(n *node) ([]string, error) {
	if n.names == nil {
		entries, err := t.fs.ReadDir(path.Join(".", n.path))
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			n.names = append(n.names, entry.Name())
		}
		slices.Sort(n.names)
	}
	return n.names, nil
}

// exactly looks up a clean path from the root. Whatever lies beyond a link is absent.
func (t *tree) exactly(name string) (*node, *Error) {
	n := t.root
	for part := range strings.SplitSeq(filepath.ToSlash(name), "/") {
		if part == "" || part == "." || part == ".." {
			return nil, newError(CodeBadPath, "the path is not a clean one from the root")
		}
		// Whatever is in a folder is there under each spelling of it.
		if n.real().kind() == folder {
			n = n.real()
		}
		var err error
		if n, err = t.child(n, part); err != nil {
			return nil, ioError("look it up", err)
		}
		if IsProtected(n.path, t.protected) {
			return nil, insideGit()
		}
	}
	return n, nil
}

// original returns the file or link that n was before the patch.
func (t *tree) original(n *node) (*File, error) {
	if n.before == nil && (n.was == regular || n.was == link) {
		file, err := fsfile.Read(t.fs, n.path, n.info)
		if err != nil {
			return nil, err
		}
		n.before = file
	}
	return n.before, nil
}

// current returns the file or link that n is now.
func (t *tree) current(n *node) (*File, error) {
	if n.hunk > 0 {
		return n.after, nil
	}
	return t.original(n)
}

// set records that hunk leaves file, which started out at origin, at n.
func (t *tree) set(n *node, file *File, origin *node, hunk int) {
	change := 0
	if n.hunk == 0 {
		t.touched = append(t.touched, n)
	} else if n.after != nil {
		change--
	}
	if file != nil {
		change++
	}
	for parent := n.parent; parent != nil; parent = parent.parent {
		parent.filesBelow += change
	}
	// An edit, or a rewrite by Delete and Add, continues the change that came before it.
	if n.hunk == 0 || origin != nil && origin != n.origin || n.after == nil && n.deleted == nil {
		n.hunk = hunk
	}
	n.after, n.origin = file, origin
}

// startedAt is the node whose original file n now holds, edited or not.
func (n *node) startedAt() *node {
	if n.hunk == 0 {
		return n
	}
	return n.origin
}

// checkRoom checks that a file can be made at n once the files in leaving are gone.
func (t *tree) checkRoom(n *node, leaving ...*node) *Error {
	switch n.kind() {
	case regular:
		return newError(CodeExists, "the file exists")
	case link:
		return newError(CodeNotAFile, "it is a symbolic link").hint("delete the link first, or name its target")
	case special:
		return notRegular()
	case folder:
		if emptied, err := t.emptied(n, leaving); err != nil {
			return ioError("list the folder", err)
		} else if !emptied {
			return newError(CodeNotAFile, "it is a folder")
		}
	}
	for parent := n.parent; parent != nil; parent = parent.parent {
		if kind := parent.kind(); kind != folder && kind != absent && !slices.Contains(leaving, parent) {
			return newError(CodeNotAFile, parent.path+" is not a folder")
		}
	}
	return nil
}

// emptied reports whether the hunks so far have removed all that was in the
// folder n, which then goes too.
func (t *tree) emptied(n *node, leaving []*node) (bool, error) {
	if n.filesBelow > 0 || n == t.root {
		return false, nil
	}
	names, err := t.list(n)
	if err != nil {
		return false, err
	}
	for _, name := range names {
		child, err := t.child(n, name)
		if err != nil {
			return false, err
		}
		child = child.real()
		gone := child.kind() == absent || slices.Contains(leaving, child)
		if child.kind() == folder {
			gone, err = t.emptied(child, leaving)
		}
		if !gone {
			return false, err
		}
	}
	return len(names) > 0, nil
}
