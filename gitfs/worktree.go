package gitfs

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

	"git-codex-patch/gitfs/internal/retry"
	"git-codex-patch/patch"
)

// worktree adapts an os.Root to go-billy. The kernel keeps it inside the root even
// if a link appears midway; billy's own osfs follows links out, or removes their targets.
type worktree struct {
	root      *os.Root
	protected []string // git directories that lie inside under another name
	// resolveLinks makes each call check where its name leads. Package patch has
	// already done that for the names it passes, so it gets a worktree without.
	resolveLinks bool
}

var _ interface {
	billy.Filesystem
	billy.Change
	patch.Locator
	patch.HardLinker
} = (*worktree)(nil)

func newWorktree(root *os.Root, gitDirs []string) *worktree {
	w := &worktree{root: root}
	for _, dir := range gitDirs {
		if inside, ok := w.below(dir); ok && dir != "" && inside != "" {
			w.protected = append(w.protected, inside)
		}
	}
	return w
}

func (w *worktree) below(absolute string) (string, bool) {
	inside, ok := strings.CutPrefix(filepath.ToSlash(absolute)+"/", strings.TrimSuffix(filepath.ToSlash(w.Root()), "/")+"/")
	return strings.TrimSuffix(inside, "/"), ok
}

// Locate follows links only until the path has entered the worktree.
func (w *worktree) Locate(absolute string) (string, bool) {
	if inside, ok := w.below(absolute); ok || !filepath.IsAbs(absolute) {
		return inside, ok
	}
	top, err := w.root.Stat(".")
	for end := 1; err == nil && end <= len(absolute); end++ {
		if end < len(absolute) && absolute[end] != '/' {
			continue
		}
		var resolved string
		if resolved, err = filepath.EvalSymlinks(absolute[:end]); err != nil {
			break
		}
		rest := strings.TrimLeft(absolute[end:], "/")
		if inside, ok := w.below(resolved); ok && inside != "" {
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
func (w *worktree) fromRoot(name string) (string, error) {
	name = filepath.ToSlash(name)
	if _, inside := w.Locate(name); inside || !strings.HasPrefix(name, "/") {
		return name, nil
	}
	relative := strings.TrimLeft(name, "/")
	first, _, nested := strings.Cut(relative, "/")
	// Writing /tmp/x is more likely meant for the system's /tmp than for a new folder tmp in the worktree.
	if nested && !exists(w.root.Lstat, first) && exists(os.Lstat, "/"+first) {
		return "", &fs.PathError{Op: "resolve", Path: name, Err: fs.ErrNotExist}
	}
	return relative, nil
}

func exists(lstat func(name string) (fs.FileInfo, error), name string) bool {
	_, err := lstat(name)
	return err == nil
}

// at runs do on the place that name stands for.
func at[T any](w *worktree, name string, follow bool, do func(name string) (T, error)) (result T, err error) {
	if w.resolveLinks {
		if name, err = w.fromRoot(name); err != nil {
			return result, err
		}
		if name, err = patch.Resolve(&worktree{root: w.root}, name, follow, w.protected...); err != nil {
			return result, err
		}
	}
	return do(path.Join(".", name))
}

func (w *worktree) act(name string, follow bool, do func(name string) error) error {
	_, err := at(w, name, follow, func(name string) (struct{}, error) { return struct{}{}, do(name) })
	return err
}

func (w *worktree) actOnBoth(first, second string, do func(first, second string) error) error {
	return w.act(first, false, func(first string) error {
		return w.act(second, false, func(second string) error { return do(first, second) })
	})
}

func (w *worktree) Root() string               { return w.root.Name() }
func (w *worktree) Join(elem ...string) string { return path.Join(elem...) }

func (w *worktree) Capabilities() billy.Capability {
	return billy.DefaultCapabilities &^ billy.LockCapability
}

func (w *worktree) Open(name string) (billy.File, error) { return w.OpenFile(name, os.O_RDONLY, 0) }

func (w *worktree) Create(name string) (billy.File, error) {
	return w.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o666)
}

// OpenFile makes missing folders, as billy's filesystems do, and never waits on a FIFO.
func (w *worktree) OpenFile(name string, flag int, perm fs.FileMode) (billy.File, error) {
	return at(w, name, flag&os.O_EXCL == 0, func(resolved string) (billy.File, error) {
		handle, err := w.root.OpenFile(resolved, flag|syscall.O_NONBLOCK, perm)
		if flag&os.O_CREATE != 0 && errors.Is(err, fs.ErrNotExist) && w.root.MkdirAll(path.Dir(resolved), 0o777) == nil {
			handle, err = w.root.OpenFile(resolved, flag|syscall.O_NONBLOCK, perm)
		}
		if err != nil {
			return nil, err
		}
		return file{handle, name}, nil
	})
}

func (w *worktree) TempFile(dir, prefix string) (billy.File, error) {
	return w.OpenFile(path.Join(dir, fmt.Sprintf("%s%016x", prefix, rand.Uint64())), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
}

func (w *worktree) Stat(name string) (fs.FileInfo, error)  { return at(w, name, true, w.root.Stat) }
func (w *worktree) Lstat(name string) (fs.FileInfo, error) { return at(w, name, false, w.root.Lstat) }
func (w *worktree) Readlink(name string) (string, error)   { return at(w, name, false, w.root.Readlink) }
func (w *worktree) Link(from, to string) error             { return w.actOnBoth(from, to, w.root.Link) }

func (w *worktree) Remove(name string) error {
	return w.act(name, false, func(name string) error {
		return retry.WhileInUse(func() error { return w.root.Remove(name) })
	})
}

func (w *worktree) Rename(from, to string) error {
	return w.actOnBoth(from, to, func(from, to string) error {
		rename := func() error {
			return retry.WhileInUse(func() error { return w.root.Rename(from, to) })
		}
		err := rename()
		if errors.Is(err, fs.ErrNotExist) && exists(w.root.Lstat, from) {
			return w.inNewFolder(to, rename)
		}
		return err
	})
}

func (w *worktree) Symlink(target, name string) error {
	return w.act(name, false, func(name string) error {
		link := func() error { return w.root.Symlink(target, name) }
		err := link()
		if errors.Is(err, fs.ErrNotExist) {
			return w.inNewFolder(name, link)
		}
		return err
	})
}

// inNewFolder makes the missing folders above name, as billy's filesystems do, and then calls create.
func (w *worktree) inNewFolder(name string, create func() error) error {
	if err := w.root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	return create()
}

func (w *worktree) MkdirAll(name string, perm fs.FileMode) error {
	return w.act(name, true, func(name string) error { return w.root.MkdirAll(name, perm.Perm()) })
}

func (w *worktree) Chmod(name string, mode fs.FileMode) error {
	return w.act(name, true, func(name string) error { return w.root.Chmod(name, mode) })
}

func (w *worktree) Chown(name string, uid, gid int) error {
	return w.act(name, true, func(name string) error { return w.root.Chown(name, uid, gid) })
}

func (w *worktree) Lchown(name string, uid, gid int) error {
	return w.act(name, false, func(name string) error { return w.root.Lchown(name, uid, gid) })
}

func (w *worktree) Chtimes(name string, accessed, modified time.Time) error {
	return w.act(name, true, func(name string) error { return w.root.Chtimes(name, accessed, modified) })
}

// ReadDir leaves out the git directories that the other calls refuse, so that a walk can visit all that it lists.
func (w *worktree) ReadDir(name string) ([]fs.FileInfo, error) {
	return at(w, name, true, func(name string) ([]fs.FileInfo, error) {
		entries, err := fs.ReadDir(w.root.FS(), name)
		infos := make([]fs.FileInfo, 0, len(entries))
		for _, entry := range entries {
			if w.resolveLinks && patch.IsProtected(path.Join(name, entry.Name()), w.protected) {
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

func (w *worktree) Chroot(name string) (billy.Filesystem, error) {
	return at(w, name, true, func(name string) (billy.Filesystem, error) { return chroot.New(w, name), nil })
}

type file struct {
	*os.File
	name string
}

func (f file) Name() string  { return f.name }
func (f file) Lock() error   { return billy.ErrNotSupported }
func (f file) Unlock() error { return billy.ErrNotSupported }
