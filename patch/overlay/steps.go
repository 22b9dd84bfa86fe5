package overlay

import (
	"slices"

	"git-codex-patch/patch/fsfile"
)

// Step takes one path from what is on disk to its final state, in one go. Writing does not change it.
type Step struct {
	// Path is slash-separated, from the root, with no link on the way.
	Path string
	// Before and After are the path's file on either side of the patch, or nil.
	Before, After *fsfile.File
	// OnDisk is what the step replaces. It is Before, unless a stopped run is being resumed.
	OnDisk *fsfile.File
	// Replaced is set if an Add or a Move landed on Before.
	Replaced bool
	// Hunk is the one that first made the change, from 1.
	Hunk int

	// Source is the step of the path that After was moved from, if any.
	Source *Step
	// Blockers are the steps that must make room first: the removal of a before a/b is
	// made, of a/b before a is made, or of "readme" before "README" on a disk that ignores case.
	Blockers []*Step
	// Lookalike is set if the disk might take the path for that of another step. Made one
	// after the other, the second finds the first's file and does not overwrite it.
	Lookalike bool
	// Listed is the disk's own spelling of the file that is there, which an update keeps.
	Listed string
	// NearestFolder is the deepest folder above the path that exists already; empty for the root.
	NearestFolder string
}

// Steps returns what has to be done to make the disk as the tree is now, in the
// order of the hunks. It also returns the existing folders that gain or lose a file.
func (t *Tree) Steps() ([]*Step, map[string]fsfile.Folder) {
	nodes := t.changedNodes()
	steps := make([]*Step, len(nodes))
	stepOf := make(map[*Node]*Step, len(nodes))
	for i, node := range nodes {
		steps[i] = node.step()
		stepOf[node] = steps[i]
	}

	folders := map[string]fsfile.Folder{}
	for _, node := range nodes {
		step := stepOf[node]
		if step.After != nil && node.origin != node {
			step.Source = stepOf[node.origin]
		}
		orderAround(node, stepOf)
		if step.Before == nil || step.After == nil {
			t.noteFoldersAbove(node, folders)
		}
	}
	return steps, folders
}

// changedNodes includes those that a stopped run changed and that the whole patch leaves as they first were.
func (t *Tree) changedNodes() []*Node {
	nodes := slices.Clone(t.touched)
	slices.SortStableFunc(nodes, func(a, b *Node) int { return a.hunk - b.hunk })
	for _, node := range t.rewound {
		if !node.IsTouched() {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// step fills in all that does not involve another step.
func (n *Node) step() *Step {
	step := &Step{
		Path:      n.path,
		Before:    n.before,
		After:     n.after,
		OnDisk:    n.before,
		Replaced:  n.replaced,
		Hunk:      n.hunk,
		Lookalike: n.spelling.lookalike,
	}
	if n.rewound {
		step.OnDisk = n.onDisk
	}
	if !n.IsTouched() {
		step.After = n.before
	}
	if n.info != nil {
		step.Listed = n.spelling.listed
	}
	for above := n.parent; !above.isRoot(); above = above.parent {
		step.Lookalike = step.Lookalike || above.spelling.lookalike
		if step.NearestFolder == "" && above.isFolderOnDisk() {
			step.NearestFolder = above.path
		}
	}
	return step
}

func (n *Node) isFolderOnDisk() bool { return n.info != nil && n.info.IsDir() }

// orderAround makes node's step wait for the removals that make room for it, and
// the steps that need node's room wait for it.
func orderAround(node *Node, stepOf map[*Node]*Step) {
	step := stepOf[node]
	for _, twin := range node.spelling.twins {
		if other := stepOf[twin]; other != nil && step.After != nil {
			step.Blockers = append(step.Blockers, other)
		}
	}
	for above := node.parent; !above.isRoot(); above = above.parent {
		orderWithAncestor(step, stepOf[above])
		for _, twin := range above.spelling.twins {
			orderWithAncestor(step, stepOf[twin])
		}
	}
}

// orderWithAncestor handles a path such as a that has a step of its own, although step's path is a/b.
func orderWithAncestor(step, ancestor *Step) {
	if ancestor == nil {
		return
	}
	if step.After != nil { // the file a gives way to a folder
		step.Blockers = append(step.Blockers, ancestor)
	} else if ancestor.After != nil { // the folder a gives way to a file
		ancestor.Blockers = append(ancestor.Blockers, step)
	}
}

func (t *Tree) noteFoldersAbove(node *Node, folders map[string]fsfile.Folder) {
	for above := node.parent; !above.isRoot(); above = above.parent {
		if _, noted := folders[above.path]; noted || !above.isFolderOnDisk() {
			continue
		}
		access, _ := fsfile.ReadAccess(t.fs, above.path, above.info) // without it, the mode still comes back
		folders[above.path] = fsfile.Folder{Mode: above.info.Mode() & fsfile.KeptModeBits, Access: access}
	}
}
