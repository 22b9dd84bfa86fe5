// Package claims says whose lines a file holds. An application owns the lines that it wrote or
// removed, and their state is read from content alone. The package asks neither git nor the disk.
//
// For each file it builds a weave: every line that the file has ever had, in order, with the edit that
// added it and those that removed it. The worktree, HEAD and the index are then each a subset of
// those lines, and so is whatever a commit or an undo makes of them.
//
//	groups.go, follow.go, locate.go   which changes are about one file, and where each tree has that file
//	weave.go, align*.go, match.go     building the weave
//	restyle.go, moves.go, carry.go    lines that someone has reshaped or moved
//	presence.go, rewrite.go, past.go  what each tree and the branch hold of an edit
//	state.go                          the state that follows
//	take*.go, overlap.go, revert.go   the file with some edits put in, or taken out
package claims

import (
	"slices"

	"git-codex-patch/patch/linediff"
	"git-codex-patch/patch/parallel"
)

// Input is all that the states are read from. Its functions must be safe for concurrent use.
type Input struct {
	// Steps are in the order in which they happened.
	Steps []Step
	// Worktree, Head and Index return the file at a path, or nil.
	Worktree, Head, Index func(path string) (*Version, error)
	// BlobID names the blob that Head or Index has at a path, or is empty.
	BlobID func(t Tree, path string) string
	// Renamed has the new name of each file that the user has moved.
	Renamed map[string]string
	// IgnoresCR reports whether git converts the line endings of a file, so that they tell nothing.
	IgnoresCR func(path string) bool
	// IsFiltered reports whether git stores a path through a filter.
	IsFiltered func(path string) bool
	// History is asked only about edits that HEAD does not hold.
	History History
	// Memory returns what earlier looks have found of an edit.
	Memory func(Key) Memory
}

// Step is what an application, or a commit's hook on its behalf, did at one time.
type Step struct {
	// Application is the id. Hook is 0 for the application itself, and otherwise counts its hooks' changes.
	Application, Hook int
	// SameHead is set if HEAD is where it was then, so that no commit can hold the step.
	SameHead bool
	// Disowned is set if all of it has been undone or forgotten. Its moves still tell which names a file has had.
	Disowned bool
	// Changes happen at once, as the two moves of a swap do.
	Changes []Change
}

// Change is what a step did to one file.
type Change struct {
	// Path is where the file is afterwards, or where it was deleted. From is set for a move.
	Path, From string
	// Before and After are nil where there is no file.
	Before, After *Version
	// Overwritten is the file that a move has replaced.
	Overwritten *Version
	// StagedID names the blob that the index had for the file just before, if it had one.
	StagedID string
	// Runs returns the edits from Before to After, if both are text. It may be nil.
	Runs func() (runs []linediff.Run, isText bool, err error)
}

// Key names an edit for as long as its application is recorded.
type Key struct {
	// Application and Hook are its step's.
	Application, Hook int
	// Path is its change's.
	Path string
	// At is the offset of its run in the old text, or [WholeFile].
	At int
}

// The values of At that are no offset.
const (
	WholeFile = -1 // the edit adds, deletes or moves a file
	anyEdit   = -2 // it stands for all of its change, which could not be read
)

// Memory is what is known of an edit besides the content of the trees.
type Memory int

// The things that may be known.
const (
	Unknown      Memory = iota
	WasCommitted        // it is in a commit of this branch
	WasGone             // it was seen absent, or committed on a branch that may be another
	Disowned            // it has been undone or forgotten, so its lines are the user's
)

// Read returns the files that the steps are about, in the order in which they first came to them.
func Read(input Input) []*File {
	groups := relatedSteps(input.Steps, input.Renamed)
	read := make([][]*File, len(groups))
	eachInParallel(len(groups), func(i int) { read[i] = groups[i].read(&input) })
	return slices.Concat(read...)
}

// read never fails, so that one troublesome file does not hide the others.
func (g *group) read(input *Input) []*File {
	files, err := g.readFiles(input)
	if err != nil {
		return []*File{g.unreadable(err, input.Memory)}
	}
	return files
}

func (g *group) readFiles(input *Input) ([]*File, error) {
	trees, err := readTrees(input, g.names)
	if err != nil {
		return nil, err
	}
	files, err := follow(input, g.steps, trees)
	if err != nil {
		return nil, err
	}
	for _, t := range presentTrees {
		if err := locate(files, t, trees, input.Renamed); err != nil {
			return nil, err
		}
	}
	for _, file := range files {
		if err := file.alignTrees(); err != nil {
			return nil, err
		}
		if err := file.readStates(input); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func eachInParallel(count int, work func(i int)) {
	_ = parallel.Each(count, func(i int) error {
		work(i)
		return nil
	})
}
