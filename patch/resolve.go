package patch

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-billy/v5"
)

// As on Linux, so that a loop of links ends.
const maxLinks = 40

// A Locator is a filesystem that knows which absolute paths lead into it. For
// any other, they are those that start with its Root.
type Locator interface {
	// Locate returns the part of absolute, which is not cleaned, that lies below the root.
	Locate(absolute string) (relative string, inside bool)
}

// Resolve returns where name, relative to the root of fsys, really is. It
// follows links on the way, and a final link if follow is set. It refuses a
// name that leaves the root or enters .git or a protected folder.
func Resolve(fsys billy.Filesystem, name string, follow bool, protected ...string) (string, error) {
	n, err := newTree(fsys, Options{Protected: protected}).resolve(filepath.ToSlash(name), follow)
	if err != nil {
		err.Path = name
		return "", err
	}
	return n.real().path, nil
}

// resolve walks name one part at a time, so that the filesystem is only ever
// given paths without links. The last part keeps its spelling; see real.
func (t *tree) resolve(name string, follow bool) (*node, *Error) {
	at, links := t.root, 0
	parts, err := t.split(name)
	for err == nil && len(parts) > 0 {
		part := parts[0]
		parts = parts[1:]
		switch {
		case part == "" || part == ".":
			continue
		case part == ".." && at == t.root:
			return nil, newError(CodeOutside, "the path leaves the worktree")
		case part == "..":
			at = at.parent
			continue
		case isGitName(part):
			return nil, insideGit()
		}
		next, lookupErr := t.child(at, part)
		if lookupErr == nil && t.precompose {
			next, lookupErr = t.precomposed(next)
		}
		if lookupErr != nil {
			return nil, ioError("look it up", lookupErr)
		}
		if IsProtected(next.path, t.protected) {
			return nil, insideGit()
		}
		// Links can make a short path long.
		if err := checkPathSize(next.path); err != nil {
			return nil, err
		}
		if len(parts) > 0 || follow {
			next = next.real()
		}
		if next.kind() != link || len(parts) == 0 && !follow {
			at = next
			continue
		}
		if links++; links > maxLinks {
			return nil, newError(CodeBadPath, "the path runs through too many symbolic links")
		}
		file, readErr := t.current(next)
		if readErr != nil {
			return nil, ioError("read the link "+next.path, readErr)
		}
		target, _ := file.Bytes()
		if isAbsolute(string(target)) {
			at = t.root
		}
		var through []string
		if through, err = t.split(filepath.ToSlash(string(target))); err != nil {
			err = newError(CodeOutside, "the path leaves the worktree through the link "+next.path)
		}
		parts = append(through, parts...)
	}
	return at, err
}

// split returns the parts of name from the root.
func (t *tree) split(name string) ([]string, *Error) {
	if isAbsolute(name) {
		var inside bool
		if locator, ok := t.fs.(Locator); ok {
			name, inside = locator.Locate(name)
		} else {
			name, inside = cutDir(name, filepath.ToSlash(t.fs.Root()))
		}
		if !inside {
			return nil, newError(CodeOutside, "the path is outside the worktree").
				hint("if the patch was made in another folder, name that folder with --strip-prefix DIR")
		}
	}
	return strings.Split(name, "/"), nil
}

// IsProtected reports whether [Resolve] refuses name, a clean path from the root, for its last part.
func IsProtected(name string, protected []string) bool {
	isName := func(folder string) bool { return folder == name || isRespelling(folder, name) }
	return isGitName(path.Base(name)) || slices.ContainsFunc(protected, isName)
}

func insideGit() *Error { return newError(CodeProtected, "the path is inside a git directory") }

// isGitName reports whether some filesystem would take name for .git: NTFS drops
// trailing dots and spaces and has short names and streams, and HFS+ skips some code points.
func isGitName(name string) bool {
	for part := range strings.SplitSeq(name, `\`) {
		part, _, _ = strings.Cut(part, ":")
		part = strings.TrimRight(strings.Map(func(r rune) rune {
			if r >= 0x200C && r <= 0x200F || r >= 0x202A && r <= 0x202E || r >= 0x206A && r <= 0x206F || r == 0xFEFF {
				return -1
			}
			return r
		}, part), ". ")
		if strings.EqualFold(part, ".git") || strings.EqualFold(part, "git~1") {
			return true
		}
	}
	return false
}
