package patch

import (
	"github.com/go-git/go-billy/v5"

	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/internal/fault"
	"git-codex-patch/patch/overlay"
)

// Host is how a layer that keeps its own account of the files, as package gitfs
// does, takes part in planning. A program that just applies patches leaves it empty.
type Host struct {
	// Veto is asked before a file that was there is moved from one path to another,
	// or edited, or both. An error refuses the hunk.
	Veto func(file *File, from, to string, edits bool) *Error
	// ExplainMissing returns why the file at a resolved path is not there although it should be, or no cause.
	ExplainMissing func(resolved string) (cause Cause, hint string)
	// FindElsewhere returns a hint for a hunk whose file, as written and as resolved, is missing. It may return "".
	FindElsewhere func(written, resolved string) string
	// Spelling returns the name by which the host knows an entry of the folder dir, or name
	// itself. It is heeded only where the disk ignores case or Unicode form and takes the two for one.
	Spelling func(dir, name string) string
	// Precompose asks for names in NFC on such a disk, except where Spelling knows better.
	Precompose bool
	// Resume is the output of an earlier run that stopped. The patch is planned as
	// if those paths were still as they were before that run.
	Resume []Transition
	// ResumeFolders are those around its paths that were there before that run.
	ResumeFolders map[string]fsfile.Folder
}

// Footprint is what a host needs to know of a plan, besides its delta, to clean up after it or to undo it.
type Footprint struct {
	// Paths holds, for each hunk, the paths that it touches or would touch.
	Paths [][]string
	// Folders holds the existing folders that gain or lose a file, so that they can be told from those that the patch makes.
	Folders map[string]fsfile.Folder
	// TempPrefix starts the name of each temporary folder that Write makes beside its targets.
	TempPrefix string
}

// Restore is for a host that undoes a patch. It plans to turn each transition's Before,
// which has just been read from fsys, into its After. The folders in keep are not
// removed when emptied, and get their permissions back if they have to be made again.
func Restore(fsys billy.Filesystem, transitions []Transition, keep map[string]fsfile.Folder, opts Options) *Plan {
	tree := overlay.NewFor(fsys, pathsOf(transitions), opts.Protected)
	if failure := playTransitions(tree, transitions); failure != nil {
		return newPlan(fsys, draft{errs: Errors{errorOf(failure)}}, opts)
	}
	planned := draft{keep: keep}
	planned.steps, planned.folders = tree.Steps()
	return newPlan(fsys, planned, opts)
}

func playTransitions(tree *overlay.Tree, transitions []Transition) *fault.Fault {
	const hunk = 1 // there is no patch, so all of it counts as one
	nodes := make(map[string]*overlay.Node, len(transitions))

	// Removals come first, since they can make room for the rest.
	for _, t := range transitions {
		node, failure := tree.Exactly(t.Path)
		if failure != nil {
			return failure.In(t.Path)
		}
		nodes[t.Path] = node
		tree.VacateKnown(node, t.Before, hunk)
	}
	for _, t := range transitions {
		if t.After == nil {
			continue
		}
		if failure := tree.CheckRoom(nodes[t.Path], nil); failure != nil {
			return failure.In(t.Path)
		}
		tree.Put(nodes[t.Path], t.After, nodes[t.From], hunk)
	}
	return nil
}
