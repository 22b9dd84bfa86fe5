package overlay

import (
	"slices"

	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/internal/fault"
)

// Put records that a hunk leaves file at node. origin is where the file started out, or nil for a new one.
func (t *Tree) Put(node *Node, file *fsfile.File, origin *Node, hunk int) {
	if !node.IsTouched() {
		t.touched = append(t.touched, node)
	}
	if node.after != nil {
		node.countInFoldersAbove(-1)
	}
	if file != nil {
		node.countInFoldersAbove(+1)
	}
	if node.startsNewChange(origin) {
		node.hunk = hunk
	}
	node.after = file
	node.origin = origin
}

// Amend replaces the file that a hunk has left at node. If none has, it does nothing.
func (t *Tree) Amend(node *Node, file *fsfile.File) {
	if node.after != nil {
		node.after = file
	}
}

// startsNewChange is false for a further edit of the file that is there, and for an
// Add after a Delete of the same path. Those keep the place of the change that they continue.
func (n *Node) startsNewChange(origin *Node) bool {
	anotherFileArrives := origin != nil && origin != n.origin
	wasMovedAway := n.after == nil && n.deleted == nil
	return !n.IsTouched() || anotherFileArrives || wasMovedAway
}

func (n *Node) countInFoldersAbove(files int) {
	for folder := n.parent; folder != nil; folder = folder.parent {
		folder.filesBelow += files
	}
}

// Vacate records that a hunk moves the file at node away.
func (t *Tree) Vacate(node *Node, hunk int) { t.Put(node, nil, nil, hunk) }

// Delete records that a hunk deletes file, which is at node.
func (t *Tree) Delete(node *Node, file *fsfile.File, hunk int) {
	node.deleted = file
	t.Vacate(node, hunk)
}

// VacateKnown is [Tree.Vacate] for a caller that has read the file itself. If that is nil, it only notes so.
func (t *Tree) VacateKnown(node *Node, file *fsfile.File, hunk int) {
	node.before = file
	if file != nil {
		t.Vacate(node, hunk)
	}
}

// Overwrite notes that an Add or a Move is about to land on the regular file at node, and returns that file.
// One that cannot be read may still be replaced; the delta is then inexact.
func (t *Tree) Overwrite(node *Node) *fsfile.File {
	node.replaced = true
	file, err := t.Current(node)
	if err != nil {
		node.before = fsfile.Unreadable(t.fs, node.path, node.info, err)
		return node.before
	}
	return file
}

// CheckRoom checks that a file can be made at node. leaving, if not nil, is a file that is about to move away.
func (t *Tree) CheckRoom(node, leaving *Node) *fault.Fault {
	switch node.Kind() {
	case Regular:
		return fault.New(fault.Exists, "the file exists")
	case Link:
		return fault.New(fault.NotAFile, "it is a symbolic link").WithHint("delete the link first, or name its target")
	case Special:
		return NotRegular()
	case Folder:
		emptied, err := t.isEmptied(node, leaving)
		if err != nil {
			return fault.OfIO("list the folder", err)
		}
		if !emptied {
			return fault.New(fault.NotAFile, "it is a folder")
		}
	}
	for above := node.parent; above != nil; above = above.parent {
		canBeFolder := slices.Contains([]Kind{Folder, Absent}, above.Kind())
		if !canBeFolder && above != leaving {
			return fault.New(fault.NotAFile, above.path+" is not a folder")
		}
	}
	return nil
}

// NotRegular is the refusal of a node whose kind is [Special].
func NotRegular() *fault.Fault { return fault.New(fault.NotAFile, "it is a FIFO, socket or device") }

// isEmptied reports whether the hunks so far have removed all that was in folder, which then goes too.
// A folder that was empty to begin with stays, since no hunk has asked for it to go.
func (t *Tree) isEmptied(folder, leaving *Node) (bool, error) {
	if folder.filesBelow > 0 || folder.isRoot() {
		return false, nil
	}
	names, err := t.List(folder)
	if err != nil {
		return false, err
	}
	for _, name := range names {
		child, err := t.child(folder, name)
		if err != nil {
			return false, err
		}
		gone, err := t.isGone(child.Real(), leaving)
		if !gone {
			return false, err
		}
	}
	return len(names) > 0, nil
}

func (t *Tree) isGone(node, leaving *Node) (bool, error) {
	if node.Kind() == Folder {
		return t.isEmptied(node, leaving)
	}
	return node.Kind() == Absent || node == leaving, nil
}
