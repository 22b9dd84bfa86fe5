package refs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch/fsfile"
)

func (r Reader) refsAreFiles() bool {
	storage := r.Config.String("extensions.refStorage")
	return storage == "" || storage == "files"
}

// headFromFiles declines anything unusual, such as an unborn branch or a HEAD that is a symbolic link.
func (r Reader) headFromFiles() (head Head, ok bool) {
	name := filepath.Join(r.Location.GitDir, "HEAD")
	info, err := os.Lstat(name)
	if err != nil || !info.Mode().IsRegular() || !r.refsAreFiles() {
		return Head{}, false
	}
	target, _ := readLine(name) // what cannot be read is no id
	head.Commit = target
	if branch, symbolic := strings.CutPrefix(target, "ref: "); symbolic {
		head = Head{Branch: branch, Commit: r.readBranch(branch)}
	}
	return head, git.IsObjectID(head.Commit)
}

// readBranch returns what branch's own file says, or else its line in packed-refs, or "".
func (r Reader) readBranch(branch string) string {
	target, err := readLine(filepath.Join(r.Location.CommonDir, branch))
	if !errors.Is(err, fs.ErrNotExist) {
		return target
	}
	packed, _ := r.readPackedRefs()
	upToID, _, found := strings.Cut(packed, " "+branch+"\n")
	if !found {
		return ""
	}
	return upToID[strings.LastIndexByte(upToID, '\n')+1:]
}

func readLine(name string) (string, error) {
	content, err := os.ReadFile(name)
	return strings.TrimSpace(string(content)), err
}

// A longer packed-refs is left to git, which searches it without reading it all.
const maxPackedRefs = 1 << 20

func (r Reader) readPackedRefs() (string, error) {
	name := filepath.Join(r.Location.CommonDir, "packed-refs")
	info, err := os.Stat(name)
	if err != nil {
		return "", err
	}
	if info.Size() > maxPackedRefs {
		return "", errors.New("packed-refs is too long to read")
	}
	content, err := os.ReadFile(name)
	return fsfile.AsString(content), err
}

// MayReplaceObjects is false only if the repository surely has no refs from git
// replace. With one, git shows another object in the place of the one that an id
// names, and a commit must be built on what git shows.
func (r Reader) MayReplaceObjects() bool {
	if !r.refsAreFiles() || os.Getenv("GIT_REPLACE_REF_BASE") != "" {
		return true
	}
	loose, _ := os.ReadDir(filepath.Join(r.Location.CommonDir, "refs", "replace"))
	if len(loose) > 0 {
		return true
	}
	packed, err := r.readPackedRefs()
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	return strings.Contains(packed, " refs/replace/")
}
