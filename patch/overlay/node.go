package overlay

import (
	"io/fs"
	"path"

	"git-codex-patch/patch/fsfile"
)

// Kind is what stands at a path.
type Kind int

// The kinds of thing at a path.
const (
	Absent Kind = iota
	Regular
	Link
	Folder
	Special // a FIFO, socket or device
)

// KindOf returns the kind of a file, which may be nil.
func KindOf(file *fsfile.File) Kind {
	switch {
	case file == nil:
		return Absent
	case file.IsLink():
		return Link
	}
	return Regular
}

func kindOfMode(mode fs.FileMode) Kind {
	switch {
	case mode.IsRegular():
		return Regular
	case mode.IsDir():
		return Folder
	case mode&fs.ModeSymlink != 0:
		return Link
	}
	return Special
}

// Node is one path: what it was, and what the hunks so far have made of it.
type Node struct {
	path   string
	parent *Node

	// What the path was before the patch.
	was    Kind
	info   fs.FileInfo  // nil unless the disk has it
	names  []string     // in the folder, read on demand
	before *fsfile.File // read on demand

	// A rewound path is planned as if it held before, although the disk has onDisk.
	rewound bool
	onDisk  *fsfile.File

	spelling nodeSpelling

	// What the hunks have made of it.
	hunk       int // the one that put the present file here, or removed it; 0 if untouched
	after      *fsfile.File
	origin     *Node        // where after started out; nil if a hunk added it
	deleted    *fsfile.File // what a Delete took, for an Add of the same path
	replaced   bool         // an Add or a Move landed on a file
	filesBelow int          // how many files the hunks have put under this path
}

// Path is slash-separated, from the root, with no link on the way.
func (n *Node) Path() string { return n.path }

// Parent is the folder that n is in, or nil for the root.
func (n *Node) Parent() *Node { return n.parent }

// Was is what stood at the path before the patch.
func (n *Node) Was() Kind { return n.was }

// Kind is what stands at the path after the hunks so far.
func (n *Node) Kind() Kind {
	switch {
	case n.filesBelow > 0:
		return Folder
	case n.IsTouched():
		return KindOf(n.after)
	}
	return n.was
}

// IsTouched reports whether a hunk has put a file at the path, or removed one.
func (n *Node) IsTouched() bool { return n.hunk > 0 }

// Deleted is the last file that a Delete hunk took from the path, if any.
func (n *Node) Deleted() *fsfile.File { return n.deleted }

// Origin is the node whose original file n now holds, edited or not. It is nil for a file that a hunk added.
func (n *Node) Origin() *Node {
	if !n.IsTouched() {
		return n
	}
	return n.origin
}

func (n *Node) name() string { return path.Base(n.path) }

func (n *Node) isRoot() bool { return n.parent == nil }

// wasFile reports whether a file or a link stood at the path before the patch.
func (n *Node) wasFile() bool { return n.was == Regular || n.was == Link }
