package claims

import (
	"cmp"
	"slices"

	"git-codex-patch/patch"
)

// File is one file through all its moves, with the edits that applications have made in it.
type File struct {
	// Edits are in the order in which they were made.
	Edits []*Edit
	// Err is set if the file or its record could not be read. It then has a rewritten edit for each step, and no more.
	Err error

	names            []string // that the steps have given it, oldest first
	latest           string   // where the last step left it
	isOverwritten    bool     // another file was moved over it
	lastBirthOrDeath *Edit
	moves            []*Edit

	weave    weave
	current  identity            // of the text that the weave's worktree lines make
	versions []identity          // all that the steps have found or left
	stamped  [treeCount]identity // of the text that each tree's lines make, where that is known

	trees   *trees
	renamed map[string]string
	paths   [treeCount]string   // where each tree has it, or ""
	copies  [treeCount][]string // earlier names under which the tree has one of its versions too
	backAt  []string            // earlier names under which the worktree has it too, changed or not
}

// Edit is one run of lines that an application changed, or a file that it added, deleted or moved.
type Edit struct {
	// Key names it. A move shares its key with the deletion of the file that it lands on.
	Key Key
	// Op is Update for a run of lines. From is the source of its change, if that moved the file.
	Op   patch.Op
	From string
	// State is read from the worktree and HEAD.
	State State
	// Moot is set for an uncommitted edit that would change nothing in a commit, such as the removal of an untracked file.
	Moot bool
	// PartlyBack is set for an absent edit most of whose lines are there again, among someone else's.
	PartlyBack bool

	file           *File
	moment         moment
	sameHead       bool
	isNewerThan    [treeCount]bool // the tree has the very blob that it had before the edit
	memory         Memory
	before, after  *Version // the whole file, around its step
	removed, added []*line
	strays         []*line // stand elsewhere, and read like most of the lines that it has lost
	needs          []*Edit // besides those whose lines it removed
	hasLapsed      bool    // some later step found it gone
	presence       [treeCount]presence
}

// Name is where the file is, or else where it was last.
func (f *File) Name() string { return cmp.Or(f.paths[Worktree], f.paths[Head], f.latest) }

// Path is where t has the file, or "".
func (f *File) Path(t Tree) string { return f.paths[t] }

// Names are all that it has had.
func (f *File) Names() []string { return f.possibleNames(f.renamed) }

// IsRelatedTo reports whether the two are one file, or have had a name in common.
func (f *File) IsRelatedTo(other *File) bool {
	return f == other || f.trees != nil && f.trees == other.trees
}

// IsAdded reports whether an uncommitted edit has added it, so that it does not come from a file of the user's.
func (f *File) IsAdded() bool {
	return slices.ContainsFunc(f.Edits, func(e *Edit) bool { return e.Op == patch.Add && e.IsPending() })
}

// IsOverwritten reports whether a move has replaced it.
func (f *File) IsOverwritten() bool { return f.isOverwritten }

// possibleNames adds those that the user has given it.
func (f *File) possibleNames(renamed map[string]string) []string {
	names := slices.Clip(f.names)
	for i := 0; i < len(names); i++ {
		if other, found := renamed[names[i]]; found && !slices.Contains(names, other) {
			names = append(names, other)
		}
	}
	return names
}

// version is the file as t has it, or nil.
func (f *File) version(t Tree) *Version { return f.trees.versions[t][f.paths[t]] }

// alignTrees weaves in the three trees, once the file has been located in them.
func (f *File) alignTrees() error {
	if _, err := f.catchUp(f.version(Worktree)); err != nil {
		return err
	}
	for _, t := range [...]Tree{Head, Index} {
		if err := f.alignUnlessKnown(t); err != nil {
			return err
		}
	}
	f.weave.number()
	return nil
}

func (f *File) alignUnlessKnown(t Tree) error {
	version := f.version(t)
	if t == Index && version.identity() == f.version(Head).identity() {
		for _, l := range f.weave.lines {
			l.set(Index, l.in(Head))
		}
		return nil
	}
	if version != nil && f.stamped[t] == version.identity() {
		return nil
	}
	return f.align(t, version)
}

func (f *File) align(t Tree, version *Version) error {
	text, err := f.trees.texts.of(version)
	if err != nil {
		return err
	}
	if text != "" {
		f.weave.align(t, text)
		return nil
	}
	for _, l := range f.weave.lines {
		l.set(t, false)
	}
	return nil
}
