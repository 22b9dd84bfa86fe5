package rootfs

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"git-codex-patch/patch"
	"git-codex-patch/patch/overlay"
)

// resolve returns the name by which os.Root reaches the place that name stands for.
func (f *FS) resolve(name string, last overlay.FinalLink) (string, error) {
	if !f.checked {
		return path.Join(".", name), nil
	}
	name, err := f.withoutLeadingSlash(name)
	if err != nil {
		return "", err
	}
	unchecked := &FS{root: f.root}
	resolved, err := overlay.Resolve(unchecked, name, last, f.protected)
	if err != nil {
		return "", withCode(err)
	}
	return path.Join(".", resolved), nil
}

// resolveBoth is for a call that takes two names, and follows neither if it is a link.
func (f *FS) resolveBoth(from, to string) (resolvedFrom, resolvedTo string, err error) {
	resolvedFrom, err = f.resolve(from, overlay.KeepLink)
	if err != nil {
		return "", "", err
	}
	resolvedTo, err = f.resolve(to, overlay.KeepLink)
	return resolvedFrom, resolvedTo, err
}

// withoutLeadingSlash reads a leading slash as billy does, as the top of the
// filesystem, unless name is the system's own path of a file in the worktree.
func (f *FS) withoutLeadingSlash(name string) (string, error) {
	name = filepath.ToSlash(name)
	if !strings.HasPrefix(name, "/") {
		return name, nil
	}
	if _, inside := f.Locate(name); inside {
		return name, nil
	}
	relative := strings.TrimLeft(name, "/")
	first, _, nested := strings.Cut(relative, "/")
	// Writing /tmp/x is more likely meant for the system's /tmp than for a new folder tmp in the worktree.
	if nested && !exists(f.root.Lstat, first) && exists(os.Lstat, "/"+first) {
		return "", &fs.PathError{Op: "resolve", Path: name, Err: fs.ErrNotExist}
	}
	return relative, nil
}

// Locate turns the system's path of a place in the worktree into a name from its top,
// and reports whether it is one. It follows links only until the path has entered the worktree.
func (f *FS) Locate(absolute string) (string, bool) {
	inside, ok := f.below(absolute)
	if ok || !filepath.IsAbs(absolute) {
		return inside, ok
	}
	return f.locateThroughLinks(absolute)
}

// locateThroughLinks resolves ever longer starts of absolute, until one is in the worktree.
// On macOS, for one, /tmp/repo/f is in the worktree /private/tmp/repo.
func (f *FS) locateThroughLinks(absolute string) (string, bool) {
	top, err := f.root.Stat(".")
	if err != nil {
		return "", false
	}
	for end := 1; end <= len(absolute); end++ {
		endsPart := end == len(absolute) || absolute[end] == '/'
		if !endsPart {
			continue
		}
		start, err := filepath.EvalSymlinks(absolute[:end])
		if err != nil {
			return "", false
		}
		rest := strings.TrimLeft(absolute[end:], "/")
		inside, ok := f.below(start)
		if ok && inside != "" {
			return strings.TrimSuffix(inside+"/"+rest, "/"), true
		}
		// The top is known by its identity, since a bind mount or another case gives it another path.
		info, err := os.Stat(start)
		if err == nil && os.SameFile(info, top) {
			return rest, true
		}
	}
	return "", false
}

// below cuts the worktree's own path off absolute, by their text alone. The top itself gives "".
func (f *FS) below(absolute string) (inside string, ok bool) {
	top := strings.TrimSuffix(filepath.ToSlash(f.Root()), "/")
	inside, ok = strings.CutPrefix(filepath.ToSlash(absolute)+"/", top+"/")
	return strings.TrimSuffix(inside, "/"), ok
}

func exists(lstat func(name string) (fs.FileInfo, error), name string) bool {
	_, err := lstat(name)
	return err == nil
}

// withCode gives the refusal of a path the form in which callers look for one.
func withCode(err error) error {
	var refusal *overlay.Refusal
	if !errors.As(err, &refusal) {
		return err
	}
	return &patch.Error{Code: patch.Code(refusal.Code), Path: refusal.Path, Message: refusal.Message, Hint: refusal.Hint, Err: refusal.Err}
}
