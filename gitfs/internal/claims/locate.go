package claims

import (
	"cmp"
	"slices"
	"strings"

	"git-codex-patch/patch"
)

// trees is what the worktree, HEAD and the index have at the paths of one group.
type trees struct {
	versions   [treeCount]map[string]*Version
	has        [treeCount]map[identity]bool
	holders    [treeCount]map[string]*File // the file that each path turned out to have
	texts      texts
	ignoresCR  func() bool
	isFiltered func(path string) bool
	fileCount  int
}

func readTrees(input *Input, names []string) (*trees, error) {
	read := &trees{texts: texts{atHand: map[identity]*Version{}, read: map[identity]string{}, opaque: map[string]*Version{}}}
	sources := [...]func(string) (*Version, error){Worktree: input.Worktree, Head: input.Head, Index: input.Index}
	for _, t := range presentTrees {
		read.versions[t] = make(map[string]*Version, len(names))
		read.has[t] = make(map[identity]bool, len(names))
		read.holders[t] = make(map[string]*File, len(names))
		for _, name := range names {
			version, err := sources[t](name)
			if err != nil {
				return nil, err
			}
			if version != nil {
				read.versions[t][name] = version
				read.has[t][version.identity()] = true
				read.texts.atHand[version.identity()] = version
			}
		}
	}
	read.isFiltered = input.IsFiltered
	read.ignoresCR = func() bool { return slices.ContainsFunc(names, input.IgnoresCR) }
	return read, nil
}

const (
	// As in git, a file is another's descendant if half of it is the same.
	leastLikeness = 0.5
	// A file with the very same bytes is more like it than any other.
	ownVersion = 2
)

// likeness is the share of version's lines that the file has had at some time. It is highest for one of its own versions.
func (f *File) likeness(version *Version) (float64, error) {
	if slices.Contains(f.versions, version.identity()) {
		return ownVersion, nil
	}
	// Each move that was undone leaves a file without lines, and there may be many.
	if len(f.weave.lines) == 0 {
		return 0, nil
	}
	text, err := f.trees.texts.of(version)
	if err != nil {
		return 0, err
	}
	known := map[string]bool{}
	for _, l := range f.weave.lines {
		addWordedLines(known, l.text)
	}
	found := map[string]bool{}
	addWordedLines(found, text)
	return float64(countShared(found, known)) / float64(max(len(found), 1)), nil
}

func addWordedLines(set map[string]bool, text string) {
	for one := range strings.Lines(text) {
		if hasWords(one) {
			set[strings.TrimSpace(one)] = true
		}
	}
}

func countShared(one, other map[string]bool) (shared int) {
	for text := range one {
		if other[text] {
			shared++
		}
	}
	return shared
}

// candidate is a path of a tree that may hold a file.
type candidate struct {
	file     *File
	name     string
	likeness float64
	recency  int // breaks a tie in favour of where the steps have left things
}

// locate finds each file in t by its content, since a move may have been made, committed or reset away. No path holds two.
func locate(files []*File, t Tree, trees *trees, renamed map[string]string) error {
	var candidates []candidate
	for _, file := range files {
		for _, name := range file.possibleNames(renamed) {
			if trees.versions[t][name] != nil {
				candidates = append(candidates, candidate{file: file, name: name, recency: file.recency(name, t)})
			}
		}
	}
	if len(candidates) > 1 {
		for i, c := range candidates {
			var err error
			candidates[i].likeness, err = c.file.likeness(trees.versions[t][c.name])
			if err != nil {
				return err
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.rank(t), a.rank(t)), cmp.Compare(b.recency, a.recency))
	})

	for _, c := range candidates {
		if c.file.paths[t] == "" && trees.holders[t][c.name] == nil {
			c.file.paths[t] = c.name
			trees.holders[t][c.name] = c.file
		}
	}
	for _, c := range candidates {
		if t == Worktree && c.isBack(trees.holders[t][c.name]) {
			c.file.backAt = append(c.file.backAt, c.name)
		}
		if trees.holders[t][c.name] == nil && c.file.isCopy(trees.versions[t][c.name]) {
			c.file.copies[t] = append(c.file.copies[t], c.name)
			trees.holders[t][c.name] = c.file
		}
	}
	return nil
}

// isBack reports whether the file is at one of its earlier names as well. holder is the file that the name was given to, or nil.
func (c candidate) isBack(holder *File) bool {
	if c.likeness <= leastLikeness || holder == c.file {
		return false
	}
	// A patch that has found the file there takes it for another. One that a patch has put there really is.
	return holder == nil || len(holder.names) == 1 && holder.isFound()
}

// rank lets a moved file that the user has edited win over its old self, which a checkout has brought back beside it.
func (c candidate) rank(t Tree) float64 {
	const unbeatable = 3
	isWhereItWasLeft := c.recency == atLatestName && c.likeness > leastLikeness
	if t != Head && isWhereItWasLeft && c.file.trees.fileCount == 1 {
		return unbeatable
	}
	return c.likeness
}

// The recencies of a name.
const (
	atEarlierName = iota
	atFirstName
	atLatestName
)

func (f *File) recency(name string, t Tree) int {
	hasCommittedNoMove := t == Head && !slices.ContainsFunc(f.Edits, func(e *Edit) bool { return e.From != "" && !e.sameHead })
	switch {
	case name == f.names[0] && hasCommittedNoMove && f.isFound():
		return atLatestName
	case name == f.latest && !hasCommittedNoMove && f.current.exists:
		return atLatestName
	case name == f.names[0]:
		return atFirstName
	}
	return atEarlierName
}

// isCopy reports whether version, at a name that the file has left, is that file all the same.
func (f *File) isCopy(version *Version) bool {
	return slices.Contains(f.versions, version.identity()) || version.identity() == f.version(Head).identity()
}

// isFound reports whether the file was there before its first step, and not added by it.
func (f *File) isFound() bool { return len(f.Edits) == 0 || f.Edits[0].Op != patch.Add }
