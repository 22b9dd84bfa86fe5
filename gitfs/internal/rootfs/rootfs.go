// Package rootfs presents a worktree as a go-billy filesystem that no name leads out of.
package rootfs

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/helper/chroot"

	"git-codex-patch/gitfs/internal/osfile"
	"git-codex-patch/patch/overlay"
)

// FS adapts an os.Root to go-billy. The kernel keeps it inside the root even
// if a link appears midway; billy's own osfs follows links out, or removes their targets.
type FS struct {
	root      *os.Root
	protected []string // git directories that lie inside under another name
	// resolveLinks makes each call check where its name leads. Package patch has
	// already done that for the names it passes, so it gets a worktree without.
	resolveLinks bool
}

var _ interface {
	billy.Filesystem
	billy.Change
	overlay.Locator
} = (*FS)(nil)

func New(root *os.Root, gitDirs []string) *FS {
	f := &FS{root: root}
	for _, dir := range gitDirs {
		if inside, ok := f.below(dir); ok && dir != "" && inside != "" {
			f.protected = append(f.protected, inside)
		}
	}
	return f
}

func (f *FS) below(absolute string) (string, bool) {
	inside, ok := strings.CutPrefix(filepath.ToSlash(absolute)+"/", strings.TrimSuffix(filepath.ToSlash(f.Root()), "/")+"/")
	return strings.TrimSuffix(inside, "/"), ok
}

// Locate follows links only until the path has entered the worktree.
func (f *FS) Locate(absolute string) (string, bool) {
	if inside, ok := f.below(absolute); ok || !filepath.IsAbs(absolute) {
		return inside, ok
	}
	top, err := f.root.Stat(".")
	for end := 1; err == nil && end <= len(absolute); end++ {
		if end < len(absolute) && absolute[end] != '/' {
			continue
		}
		var resolved string
		if resolved, err = filepath.EvalSymlinks(absolute[:end]); err != nil {
			break
		}
		rest := strings.TrimLeft(absolute[end:], "/")
		if inside, ok := f.below(resolved); ok && inside != "" {
			return strings.TrimSuffix(inside+"/"+rest, "/"), true
		}
		if info, err := os.Stat(resolved); err == nil && os.SameFile(info, top) {
			return rest, true
		}
	}
	return "", false
}

// fromRoot reads a leading slash as billy does, as the top of the filesystem,
// unless name is the system's own path of a file in the worktree.
func (f *FS) fromRoot(name string) (string, error) {
	name = filepath.ToSlash(name)
	if _, inside := f.Locate(name); inside || !strings.HasPrefix(name, "/") {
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

func exists(lstat func(name string) (fs.FileInfo, error), name string) bool {
	_, err := lstat(name)
	return err == nil
}

// at runs do on the place that name stands for.
func at[T any](f *FS, name string, follow bool, do func(name string) (T, error)) (result T, err error) {
	if f.resolveLinks {
		if name, err = f.fromRoot(name); err != nil {
			return result, err
		}
		if name, err = overlay.Resolve(&FS{root: f.root}, name, overlay.FinalLink(follow), f.protected); err != nil {
			return result, err
		}
	}
	return do(path.Join(".", name))
}

func (f *FS) act(name string, follow bool, do func(name string) error) error {
	_, err := at(f, name, follow, func(name string) (struct{}, error) { return struct{}{}, do(name) })
	return err
}

func (f *FS) actOnBoth(first, second string, do func(first, second string) error) error {
	return f.act(first, false, func(first string) error {
		return f.act(second, false, func(second string) error { return do(first, second) })
	})
}

func (f *FS) Root() string               { return f.root.Name() }
func (f *FS) Join(elem ...string) string { return path.Join(elem...) }

func (f *FS) Capabilities() billy.Capability {
	return billy.DefaultCapabilities &^ billy.LockCapability
}

func (f *FS) Open(name string) (billy.File, error) { return f.OpenFile(name, os.O_RDONLY, 0) }

func (f *FS) Create(name string) (billy.File, error) {
	return f.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o666)
}

// OpenFile makes missing folders, as billy's filesystems do, and never waits on a FIFO.
func (f *FS) OpenFile(name string, flag int, perm fs.FileMode) (billy.File, error) {
	return at(f, name, flag&os.O_EXCL == 0, func(resolved string) (billy.File, error) {
		handle, err := f.root.OpenFile(resolved, flag|syscall.O_NONBLOCK, perm)
		if flag&os.O_CREATE != 0 && errors.Is(err, fs.ErrNotExist) && f.root.MkdirAll(path.Dir(resolved), 0o777) == nil {
			handle, err = f.root.OpenFile(resolved, flag|syscall.O_NONBLOCK, perm)
		}
		if err != nil {
			return nil, err
		}
		return file{handle, name}, nil
	})
}

func (f *FS) TempFile(dir, prefix string) (billy.File, error) {
	return f.OpenFile(path.Join(dir, fmt.Sprintf("%s%016x", prefix, rand.Uint64())), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
}

func (f *FS) Stat(name string) (fs.FileInfo, error)  { return at(f, name, true, f.root.Stat) }
func (f *FS) Lstat(name string) (fs.FileInfo, error) { return at(f, name, false, f.root.Lstat) }
func (f *FS) Readlink(name string) (string, error)   { return at(f, name, false, f.root.Readlink) }
func (f *FS) Link(from, to string) error             { return f.actOnBoth(from, to, f.root.Link) }

func (f *FS) Remove(name string) error {
	return f.act(name, false, func(name string) error {
		return osfile.WhileInUse(func() error { return f.root.Remove(name) })
	})
}

func (f *FS) Rename(from, to string) error {
	return f.actOnBoth(from, to, func(from, to string) error {
		rename := func() error {
			return osfile.WhileInUse(func() error { return f.root.Rename(from, to) })
		}
		err := rename()
		if errors.Is(err, fs.ErrNotExist) && exists(f.root.Lstat, from) {
			return f.inNewFolder(to, rename)
		}
		return err
	})
}

func (f *FS) Symlink(target, name string) error {
	return f.act(name, false, func(name string) error {
		link := func() error { return f.root.Symlink(target, name) }
		err := link()
		if errors.Is(err, fs.ErrNotExist) {
			return f.inNewFolder(name, link)
		}
		return err
	})
}

// inNewFolder makes the missing folders above name, as billy's filesystems do, and then calls create.
func (f *FS) inNewFolder(name string, create func() error) error {
	if err := f.root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	return create()
}

func (f *FS) MkdirAll(name string, perm fs.FileMode) error {
	return f.act(name, true, func(name string) error { return f.root.MkdirAll(name, perm.Perm()) })
}

func (f *FS) Chmod(name string, mode fs.FileMode) error {
	return f.act(name, true, func(name string) error { return f.root.Chmod(name, mode) })
}

func (f *FS) Chown(name string, uid, gid int) error {
	return f.act(name, true, func(name string) error { return f.root.Chown(name, uid, gid) })
}

func (f *FS) Lchown(name string, uid, gid int) error {
	return f.act(name, false, func(name string) error { return f.root.Lchown(name, uid, gid) })
}

func (f *FS) Chtimes(name string, accessed, modified time.Time) error {
	return f.act(name, true, func(name string) error { return f.root.Chtimes(name, accessed, modified) })
}

// ReadDir leaves out the git directories that the other calls refuse, so that a walk can visit all that it lists.
func (f *FS) ReadDir(name string) ([]fs.FileInfo, error) {
	return at(f, name, true, func(name string) ([]fs.FileInfo, error) {
		entries, err := fs.ReadDir(f.root.FS(), name)
		infos := make([]fs.FileInfo, 0, len(entries))
		for _, entry := range entries {
			if f.resolveLinks && overlay.IsProtected(path.Join(name, entry.Name()), f.protected) {
				continue
			}
			if info, err := entry.Info(); err == nil {
				infos = append(infos, info)
			} else if !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
		}
		return infos, err
	})
}

func (f *FS) Chroot(name string) (billy.Filesystem, error) {
	return at(f, name, true, func(name string) (billy.Filesystem, error) { return chroot.New(f, name), nil })
}

type file struct {
	*os.File
	name string
}

func (h file) Name() string  { return h.name }
func (h file) Lock() error   { return billy.ErrNotSupported }
func (h file) Unlock() error { return billy.ErrNotSupported }

// Checked returns the worktree for callers whose names have not been resolved.
func (f *FS) Checked() billy.Filesystem {
	checked := *f
	checked.resolveLinks = true
	return &checked
}

// Protected lists the git directories that lie inside the worktree.
func (f *FS) Protected() []string { return f.protected }

// RemoveAll removes name and all that it holds.
func (f *FS) RemoveAll(name string) error { return f.root.RemoveAll(name) }

// OSRoot returns the handle on the worktree.
func (f *FS) OSRoot() *os.Root { return f.root }

// Close releases the handle.
func (f *FS) Close() error { return f.root.Close() }
