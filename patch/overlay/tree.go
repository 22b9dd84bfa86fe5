// Package overlay shows a filesystem as it would be after the changes planned so far.
// It resolves each path itself, so that none leads out of the root or into a git
// directory, and it never writes: [Tree.Steps] lists what a writer has to do.
//
// It serves this module and is not part of the public API.
package overlay

import (
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/go-git/go-billy/v5"

	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/internal/fault"
)

// Options say which paths a tree refuses, and how it spells the others.
type Options struct {
	// Protected lists folders that no path may enter, besides any named .git.
	Protected []string
	// Spelling decides how a name is spelled on a disk that ignores case or Unicode
	// form. If it is nil, a name is spelled as the disk lists it.
	Spelling Spelling
	// Precompose asks for NFC on such a disk, except where Spelling knows better.
	Precompose bool
}

// Tree is a filesystem as seen through the changes planned so far. Only
// [Tree.Original] is safe for concurrent use, and only on different nodes.
type Tree struct {
	fs   billy.Filesystem
	opts Options

	root      *Node
	nodes     map[string]*Node
	spellings map[foldedName][]*Node
	touched   []*Node // in the order of their first change
	rewound   []*Node
}

// New returns a tree in which nothing is changed yet.
func New(fsys billy.Filesystem, opts Options) *Tree {
	return &Tree{
		fs:        fsys,
		opts:      opts,
		root:      &Node{was: Folder},
		nodes:     map[string]*Node{},
		spellings: map[foldedName][]*Node{},
	}
}

// NewFor is [New] for paths that an earlier delta has settled. Each stands for whatever
// the disk has by that name, unless another of them spells that exactly.
func NewFor(fsys billy.Filesystem, paths, protected []string) *Tree {
	return New(fsys, Options{Protected: protected, Spelling: SpelledAsIn(paths, nil)})
}

// child looks name up in parent, without following a link.
func (t *Tree) child(parent *Node, name string) (*Node, error) {
	fullName := name
	if !parent.isRoot() {
		fullName = parent.path + "/" + name
	}
	if known := t.nodes[fullName]; known != nil {
		return known, nil
	}

	var info fs.FileInfo
	if parent.was == Folder {
		found, err := t.fs.Lstat(fullName)
		if err == nil {
			info = found
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	node := &Node{path: fullName, parent: parent}
	t.nodes[fullName] = node
	if err := t.settleSpelling(node, info); err != nil {
		delete(t.nodes, fullName)
		return nil, err
	}
	return node, nil
}

// List returns the sorted names that folder has on disk.
func (t *Tree) List(folder *Node) ([]string, error) {
	if folder.names != nil {
		return folder.names, nil
	}
	entries, err := t.fs.ReadDir(path.Join(".", folder.path))
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		folder.names = append(folder.names, entry.Name())
	}
	slices.Sort(folder.names)
	return folder.names, nil
}

// Original returns the file or link that node was before the patch, or nil.
func (t *Tree) Original(node *Node) (*fsfile.File, error) {
	if node.before != nil || !node.wasFile() {
		return node.before, nil
	}
	file, err := fsfile.Read(t.fs, node.path, node.info)
	if err != nil {
		return nil, err
	}
	node.before = file
	return file, nil
}

// Current returns the file or link that node is after the hunks so far, or nil.
func (t *Tree) Current(node *Node) (*fsfile.File, error) {
	if node.IsTouched() {
		return node.after, nil
	}
	return t.Original(node)
}

// Rewinding is a path that a stopped run has changed.
type Rewinding struct {
	// Path is a clean path from the root.
	Path string
	// Before is what the path held before that run, and OnDisk what it holds now.
	Before, OnDisk *fsfile.File
}

// Rewind makes the tree show paths as they were before a stopped run, so that the whole patch can be planned again.
func (t *Tree) Rewind(paths []Rewinding) *fault.Fault {
	for _, rewinding := range paths {
		node, err := t.Exactly(rewinding.Path)
		if err != nil {
			return err
		}
		node.rewound = true
		node.before = rewinding.Before
		node.onDisk = rewinding.OnDisk
		t.rewound = append(t.rewound, node)
	}
	// The kinds change last: if the run moved a to a/b, then a/b can be looked up only while a is a folder.
	for _, node := range t.rewound {
		node.was = KindOf(node.before)
	}
	return nil
}
