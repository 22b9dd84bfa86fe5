package overlay

import (
	"io/fs"
	"path"
	"slices"
	"sync"

	"golang.org/x/text/unicode/norm"

	"git-codex-patch/patch/folders"
)

// The disks of macOS and Windows take names that differ in case for one name,
// and those of macOS also names that differ in Unicode form. The tree has a node
// for each spelling that it meets, and calls such nodes twins. At most one of a set
// of twins exists at a time, and [Node.Real] leads from the others to that one.

// Spelling returns the name by which the caller knows an entry of the folder dir,
// or name itself. It is heeded only where the disk takes the two for one.
type Spelling func(dir, name string) string

// foldedName is what all the spellings of one entry have in common.
type foldedName struct {
	parent *Node
	name   string
}

// nodeSpelling is how a node relates to the other spellings of its name.
type nodeSpelling struct {
	listed string  // the disk's own name for the entry; empty if it has none
	twins  []*Node // other spellings of the same entry
	usual  *Node   // the twin that the caller knows the entry by, if that is not this one
	// lookalike is set if another new name would be a twin on a disk that ignores more than this one seems to.
	lookalike bool
	// caseMatters is set on a folder once it has been seen to tell upper case from lower.
	caseMatters bool
}

// Real is the node that the filesystem means by n's name.
func (n *Node) Real() *Node {
	if n.Kind() != Absent {
		return n
	}
	for _, twin := range n.spelling.twins {
		if twin.Kind() != Absent {
			return twin
		}
	}
	// Once a hunk has removed the usual spelling, another one is a rename.
	if n.spelling.usual != nil && !n.spelling.usual.IsTouched() {
		return n.spelling.usual
	}
	return n
}

// settleSpelling decides whether a new node is the entry that the disk has
// answered with, if any, or only a twin of that one.
func (t *Tree) settleSpelling(n *Node, info fs.FileInfo) error {
	usual := n.name()
	if info != nil {
		var err error
		n.spelling.listed, usual, err = t.spellingsOnDisk(n.parent, n.name())
		if err != nil {
			return err
		}
		if usual == n.name() {
			n.info = info
			n.was = kindOfMode(info.Mode())
		}
	} else if t.opts.Spelling != nil {
		usual = t.opts.Spelling(n.parent.path, n.name())
	}
	t.findTwins(n)
	if usual == n.name() {
		return nil
	}
	other, err := t.child(n.parent, usual)
	if err == nil && slices.Contains(n.spelling.twins, other) {
		n.spelling.usual = other
	}
	return err
}

// spellingsOnDisk returns, for a name that the disk has answered to, the name
// that the disk lists it under and the one that the delta is to use.
func (t *Tree) spellingsOnDisk(parent *Node, name string) (listed, usual string, err error) {
	if !t.answersToAnotherSpelling(parent, name) {
		return name, name, nil
	}
	listed, err = t.listedName(parent, name)
	if err != nil {
		return "", "", err
	}
	usual = listed
	if t.opts.Precompose {
		usual = norm.NFC.String(usual)
	}
	if t.opts.Spelling != nil {
		usual = t.opts.Spelling(parent.path, usual)
	}
	if usual == listed {
		return listed, listed, nil
	}
	// On a disk that tells the two apart, the caller's spelling is no file, or another one.
	other, err := t.listedName(parent, usual)
	if other != listed || !t.answersTo(parent, usual) {
		usual = listed
	}
	return listed, usual, err
}

// findTwins links a new node with the other spellings of its entry that the tree has met.
func (t *Tree) findTwins(n *Node) {
	key := foldedName{n.parent, folders.Fold(n.name())}
	for _, other := range t.spellings[key] {
		onDisk := n.spelling.listed != "" || other.spelling.listed != ""
		if onDisk && n.spelling.listed != other.spelling.listed {
			continue // the disk itself has told them apart
		}
		if onDisk || t.takesForOne(n.parent, n.name(), other.name()) {
			n.spelling.twins = append(n.spelling.twins, other)
			other.spelling.twins = append(other.spelling.twins, n)
		} else {
			n.spelling.lookalike = true
			other.spelling.lookalike = true
		}
	}
	t.spellings[key] = append(t.spellings[key], n)
}

// precomposed returns the twin of n that is spelled in NFC, if it has one.
func (t *Tree) precomposed(n *Node) (*Node, error) {
	if norm.NFC.IsNormalString(n.name()) {
		return n, nil
	}
	composed, err := t.child(n.parent, norm.NFC.String(n.name()))
	if err != nil || !slices.Contains(n.spelling.twins, composed) {
		return n, err
	}
	return composed, nil
}

// SpelledAsIn knows the entries on paths by the spelling that they have there,
// and leaves any other to otherwise, which may be nil.
func SpelledAsIn(paths []string, otherwise Spelling) Spelling {
	known := sync.OnceValue(func() map[string][]string {
		entries := folders.Holding(paths)
		for _, name := range paths {
			entries[name] = true
		}
		byFolded := map[string][]string{}
		for entry := range entries {
			key := folders.Fold(entry)
			byFolded[key] = append(byFolded[key], path.Base(entry))
		}
		return byFolded
	})
	return func(dir, name string) string {
		spellings := known()[folders.Fold(path.Join(dir, name))]
		switch {
		case slices.Contains(spellings, name):
			return name
		case len(spellings) > 0:
			return slices.Min(spellings)
		case otherwise != nil:
			return otherwise(dir, name)
		}
		return name
	}
}
