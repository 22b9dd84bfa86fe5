package overlay

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/go-git/go-billy/v5"

	"git-codex-patch/patch/internal/fault"
	"git-codex-patch/patch/internal/pathlimit"
	"git-codex-patch/patch/internal/pathtext"
)

// As on Linux, so that a loop of links ends.
const maxLinks = 40

// ErrAbsolutePath is behind the refusal of an absolute path that lies outside the root.
var ErrAbsolutePath = errors.New("an absolute path outside the root")

// Refusal is the error of [Resolve] and [ReadFiles] for a path that they cannot or must not look up. Its code is a patch.Code.
type Refusal = fault.Fault

// A Locator is a filesystem that knows which absolute paths lead into it. For
// any other, they are those that start with its Root.
type Locator interface {
	// Locate returns the part of absolute, which is not cleaned, that lies below the root.
	Locate(absolute string) (relative string, inside bool)
}

// FinalLink says what a path stands for if its last part is a symbolic link. Links on the way are always followed.
type FinalLink bool

// What becomes of a final link.
const (
	KeepLink   FinalLink = false // the path stands for the link itself
	FollowLink FinalLink = true  // it stands for the link's target
)

// Resolve returns where name, relative to the root of fsys, really is. It refuses a
// name that leaves the root or enters .git or a protected folder.
func Resolve(fsys billy.Filesystem, name string, final FinalLink, protected []string) (string, error) {
	node, err := New(fsys, Options{Protected: protected}).Resolve(filepath.ToSlash(name), final)
	if err != nil {
		return "", err.In(name)
	}
	return node.Real().path, nil
}

// Resolve walks name one part at a time, so that the filesystem is only ever
// given paths without links. The last part keeps its spelling; see [Node.Real].
func (t *Tree) Resolve(name string, final FinalLink) (*Node, *fault.Fault) {
	parts, err := t.split(name)
	if err != nil {
		return nil, err
	}
	at := t.root
	linksFollowed := 0
	for len(parts) > 0 {
		part := parts[0]
		parts = parts[1:]
		if part == "" || part == "." {
			continue
		}
		if part == ".." {
			if at.isRoot() {
				return nil, fault.New(fault.Outside, "the path leaves the worktree")
			}
			at = at.parent
			continue
		}

		next, err := t.enter(at, part)
		if err != nil {
			return nil, err
		}
		if len(parts) == 0 && final == KeepLink {
			return next, nil
		}
		next = next.Real()
		if next.Kind() != Link {
			at = next
			continue
		}

		linksFollowed++
		if linksFollowed > maxLinks {
			return nil, fault.New(fault.BadPath, "the path runs through too many symbolic links")
		}
		from, targetParts, err := t.readLink(at, next)
		if err != nil {
			return nil, err
		}
		at = from
		parts = append(targetParts, parts...)
	}
	return at, nil
}

// enter looks up one part of a path, and refuses it if no patch may go there.
func (t *Tree) enter(folder *Node, name string) (*Node, *fault.Fault) {
	if isGitName(name) {
		return nil, insideGit()
	}
	node, err := t.child(folder, name)
	if err == nil && t.opts.Precompose {
		node, err = t.precomposed(node)
	}
	if err != nil {
		return nil, fault.OfIO("look it up", err)
	}
	if IsProtected(node.path, t.opts.Protected) {
		return nil, insideGit()
	}
	// The path as written has been checked already, but links can make a short one long.
	return node, pathlimit.Check(node.path)
}

// readLink returns the parts of the target of a link in folder, and the folder that they start from.
func (t *Tree) readLink(folder, link *Node) (from *Node, parts []string, refusal *fault.Fault) {
	file, err := t.Current(link)
	if err != nil {
		return nil, nil, fault.OfIO("read the link "+link.path, err)
	}
	target, _ := file.Text() // a link's target is always in memory
	parts, refusal = t.split(filepath.ToSlash(target))
	if refusal != nil {
		return nil, nil, fault.New(fault.Outside, "the path leaves the worktree through the link "+link.path)
	}
	if pathtext.IsAbsolute(target) {
		return t.root, parts, nil
	}
	return folder, parts, nil
}

// split returns the parts of name. Those of an absolute name start from the root.
func (t *Tree) split(name string) ([]string, *fault.Fault) {
	if !pathtext.IsAbsolute(name) {
		return strings.Split(name, "/"), nil
	}
	relative, inside := t.locate(name)
	if !inside {
		return nil, &fault.Fault{
			Code:    fault.Outside,
			Message: "the path is outside the worktree",
			Hint:    "if the patch was made in another folder, name that folder in StripPrefix",
			Err:     ErrAbsolutePath,
		}
	}
	return strings.Split(relative, "/"), nil
}

func (t *Tree) locate(absolute string) (relative string, inside bool) {
	if locator, ok := t.fs.(Locator); ok {
		return locator.Locate(absolute)
	}
	return pathtext.Below(filepath.ToSlash(t.fs.Root()), absolute)
}

// Exactly looks up a clean path from the root, and follows no link. Whatever lies beyond one is absent.
func (t *Tree) Exactly(name string) (*Node, *fault.Fault) {
	node := t.root
	for part := range strings.SplitSeq(filepath.ToSlash(name), "/") {
		if part == "" || part == "." || part == ".." {
			return nil, fault.New(fault.BadPath, "the path is not a clean one from the root")
		}
		// Whatever is in a folder is there under each spelling of it.
		if node.Real().Kind() == Folder {
			node = node.Real()
		}
		var err error
		node, err = t.child(node, part)
		if err != nil {
			return nil, fault.OfIO("look it up", err)
		}
		if IsProtected(node.path, t.opts.Protected) {
			return nil, insideGit()
		}
	}
	return node, nil
}
