package rootfs

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"syscall"

	"github.com/go-git/go-billy/v5"

	"git-codex-patch/patch/overlay"
)

// Open opens a file for reading.
func (f *FS) Open(name string) (billy.File, error) { return f.OpenFile(name, os.O_RDONLY, 0) }

// Create makes a file, or empties one.
func (f *FS) Create(name string) (billy.File, error) {
	return f.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o666)
}

// TempFile makes a private file in dir, with a random name that starts with prefix.
func (f *FS) TempFile(dir, prefix string) (billy.File, error) {
	name := path.Join(dir, fmt.Sprintf("%s%016x", prefix, rand.Uint64()))
	return f.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
}

// OpenFile makes missing folders, as billy's filesystems do, and never waits on a FIFO.
func (f *FS) OpenFile(name string, flag int, perm fs.FileMode) (billy.File, error) {
	last := overlay.FollowLink
	if flag&os.O_EXCL != 0 { // as in open(2), a link then counts as a file that exists
		last = overlay.KeepLink
	}
	resolved, err := f.resolve(name, last)
	if err != nil {
		return nil, err
	}
	handle, err := f.openMakingFolders(resolved, flag|syscall.O_NONBLOCK, perm)
	if err != nil {
		return nil, err
	}
	return file{File: handle, name: name}, nil
}

func (f *FS) openMakingFolders(resolved string, flag int, perm fs.FileMode) (*os.File, error) {
	handle, err := f.root.OpenFile(resolved, flag, perm)
	lacksFolder := flag&os.O_CREATE != 0 && errors.Is(err, fs.ErrNotExist)
	if !lacksFolder {
		return handle, err
	}
	if f.makeFoldersAbove(resolved) != nil {
		return nil, err // which names the file that was asked for
	}
	return f.root.OpenFile(resolved, flag, perm)
}

// file is an os.File as a billy.File.
type file struct {
	*os.File
	name string // as it was opened
}

func (f file) Name() string  { return f.name }
func (f file) Lock() error   { return billy.ErrNotSupported }
func (f file) Unlock() error { return billy.ErrNotSupported }
