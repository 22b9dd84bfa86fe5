package patch

import (
	"errors"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"git-codex-patch/patch/folders"
)

// The disks of macOS and Windows take names that differ in case for one name,
// and those of macOS also names that differ in Unicode form. The tree has a node
// for each spelling that it meets, and calls such nodes twins. At most one of a set
// of twins exists at a time, and [node.real] leads from the others to that one.

// Spelling returns the name by which the caller knows an entry of the folder dir,
// or name itself. It is heeded only where the disk takes the two for one.
type Spelling func(dir, name string) string

// foldedName is what all the spellings of one entry have in common.
type foldedName struct {
	parent *node
	name   string
}

// real is the node that the filesystem means by n's name.
func (n *node) real() *node {
	if n.kind() != absent {
		return n
	}
	for _, twin := range n.twins {
		if twin.kind() != absent {
			return twin
		}
	}
	// Once a hunk has removed the usual spelling, another one is a rename.
	if n.usual != nil && n.usual.hunk == 0 {
		return n.usual
	}
	return n
}

func (n *node) name() string { return path.Base(n.path) }

// settleSpelling decides whether a new node is the entry that the disk has
// answered with, if any, or only a twin of that one.
func (t *tree) settleSpelling(n *node, info fs.FileInfo) error {
	usual := n.name()
	if info != nil {
		var err error
		if n.listed, usual, err = t.spellingsOnDisk(n.parent, n.name()); err != nil {
			return err
		}
		if usual == n.name() {
			n.info, n.was = info, kindOfMode(info.Mode())
		}
	} else if t.spelling != nil {
		usual = t.spelling(n.parent.path, n.name())
	}
	t.findTwins(n)
	if usual == n.name() {
		return nil
	}
	other, err := t.child(n.parent, usual)
	if err == nil && slices.Contains(n.twins, other) {
		n.usual = other
	}
	return err
}

// spellingsOnDisk returns, for a name that the disk has answered to, the name
// that the disk lists it under and the one that the delta is to use.
func (t *tree) spellingsOnDisk(parent *node, name string) (listed, usual string, err error) {
	if !t.answersToAnotherSpelling(parent, name) {
		return name, name, nil
	}
	listed, err = t.listedName(parent, name)
	if err != nil {
		return "", "", err
	}
	usual = listed
	if t.precompose {
		usual = norm.NFC.String(usual)
	}
	if t.spelling != nil {
		usual = t.spelling(parent.path, usual)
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

func (t *tree) answersTo(parent *node, name string) bool {
	_, err := t.fs.Lstat(path.Join(parent.path, name))
	return err == nil
}

// answersToAnotherSpelling saves listing the folder on a disk that tells all names apart.
func (t *tree) answersToAnotherSpelling(parent *node, name string) bool {
	if !isASCII(name) {
		others := []string{strings.ToUpper(name), folders.Fold(name), norm.NFC.String(name), norm.NFD.String(name)}
		return slices.ContainsFunc(others, func(other string) bool { return other != name && t.answersTo(parent, other) })
	}
	other := otherCase(name)
	if other == name || parent.caseMatters {
		return false
	}
	_, err := t.fs.Lstat(path.Join(parent.path, other))
	// Only ASCII speaks for the whole folder: filesystems fold other letters in their own ways.
	parent.caseMatters = errors.Is(err, fs.ErrNotExist)
	return err == nil
}

func otherCase(name string) string {
	if upper := strings.ToUpper(name); upper != name {
		return upper
	}
	return strings.ToLower(name)
}

// listedName returns the entry of a folder that name could stand for, or name itself if there is none.
func (t *tree) listedName(parent *node, name string) (string, error) {
	names, err := t.list(parent)
	if _, found := slices.BinarySearch(names, name); found || err != nil {
		return name, err
	}
	// A disk that ignores only form can hold two names that differ in case, so form is tried alone first.
	for _, key := range []func(string) string{norm.NFD.String, folders.Fold} {
		wanted := key(name)
		if i := slices.IndexFunc(names, func(other string) bool { return key(other) == wanted }); i >= 0 {
			return names[i], nil
		}
	}
	return name, nil
}

// findTwins links a new node with the other spellings of its entry that the tree has met.
func (t *tree) findTwins(n *node) {
	key := foldedName{n.parent, folders.Fold(n.name())}
	for _, other := range t.spellings[key] {
		switch onDisk := n.listed != "" || other.listed != ""; {
		case onDisk && n.listed != other.listed:
			// The disk itself has told them apart.
		case onDisk || t.takesForOne(n.parent, n.name(), other.name()):
			n.twins = append(n.twins, other)
			other.twins = append(other.twins, n)
		default:
			n.lookalike, other.lookalike = true, true
		}
	}
	t.spellings[key] = append(t.spellings[key], n)
}

// takesForOne judges two spellings of a name that is not on disk yet. Planning
// cannot try them out, so it goes by how the disk treats the names that it has.
func (t *tree) takesForOne(parent *node, name, other string) bool {
	if norm.NFC.String(name) != norm.NFC.String(other) {
		return t.ignoresCase(parent)
	}
	switch runtime.GOOS {
	case "darwin":
		return true
	case "windows":
		return false
	}
	return t.ignoresCase(parent)
}

// ignoresCase tries an entry of the nearest folder that has a suitable one.
func (t *tree) ignoresCase(dir *node) bool {
	for ; dir != nil; dir = dir.parent {
		if dir.was != folder {
			continue
		}
		names, _ := t.list(dir) // a folder that cannot be listed has nothing to try
		for _, name := range names {
			other := otherCase(name)
			if !isASCII(name) || other == name {
				continue
			}
			_, listedToo := slices.BinarySearch(names, other)
			return !listedToo && t.answersTo(dir, other)
		}
	}
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows"
}

// precomposed returns the twin of n that is spelled in NFC, if it has one.
func (t *tree) precomposed(n *node) (*node, error) {
	if norm.NFC.IsNormalString(n.name()) {
		return n, nil
	}
	composed, err := t.child(n.parent, norm.NFC.String(n.name()))
	if err != nil || !slices.Contains(n.twins, composed) {
		return n, err
	}
	return composed, nil
}

// spelledAsIn knows the entries on paths by the spelling that they have there,
// and leaves any other to otherwise, which may be nil.
func spelledAsIn(paths []string, otherwise Spelling) Spelling {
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
