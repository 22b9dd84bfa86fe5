package overlay

import (
	"errors"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"git-codex-patch/patch/folders"
	"git-codex-patch/patch/internal/match"
)

// What a disk ignores in a name cannot be asked of it, so these functions try other spellings out.

// answersTo reports whether the disk finds something in parent by name.
func (t *Tree) answersTo(parent *Node, name string) bool {
	_, err := t.fs.Lstat(path.Join(parent.path, name))
	return err == nil
}

// answersToAnotherSpelling saves listing the folder on a disk that tells all names apart.
func (t *Tree) answersToAnotherSpelling(parent *Node, name string) bool {
	if !match.IsASCII(name) {
		others := []string{strings.ToUpper(name), folders.Fold(name), norm.NFC.String(name), norm.NFD.String(name)}
		isAnswered := func(other string) bool { return other != name && t.answersTo(parent, other) }
		return slices.ContainsFunc(others, isAnswered)
	}
	other := otherCase(name)
	if other == name || parent.spelling.caseMatters {
		return false
	}
	_, err := t.fs.Lstat(path.Join(parent.path, other))
	// Only ASCII speaks for the whole folder: filesystems fold other letters in their own ways.
	parent.spelling.caseMatters = errors.Is(err, fs.ErrNotExist)
	return err == nil
}

func otherCase(name string) string {
	if upper := strings.ToUpper(name); upper != name {
		return upper
	}
	return strings.ToLower(name)
}

// listedName returns the entry of a folder that name could stand for, or name itself if there is none.
func (t *Tree) listedName(parent *Node, name string) (string, error) {
	names, err := t.List(parent)
	if err != nil {
		return name, err
	}
	if _, found := slices.BinarySearch(names, name); found {
		return name, nil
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

// takesForOne judges two spellings of a name that is not on disk yet. Planning
// cannot try them out, so it goes by how the disk treats the names that it has.
func (t *Tree) takesForOne(parent *Node, name, other string) bool {
	if norm.NFC.String(name) != norm.NFC.String(other) {
		return t.ignoresCase(parent)
	}
	// The two differ only in Unicode form, which no existing name may be there to try.
	switch runtime.GOOS {
	case "darwin":
		return true
	case "windows":
		return false
	}
	return t.ignoresCase(parent)
}

// ignoresCase tries an entry of the nearest folder that has a suitable one.
func (t *Tree) ignoresCase(dir *Node) bool {
	for ; dir != nil; dir = dir.parent {
		if dir.was != Folder {
			continue
		}
		names, _ := t.List(dir) // a folder that cannot be listed has nothing to try
		for _, name := range names {
			other := otherCase(name)
			if !match.IsASCII(name) || other == name {
				continue
			}
			_, listedToo := slices.BinarySearch(names, other)
			return !listedToo && t.answersTo(dir, other)
		}
	}
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows"
}
