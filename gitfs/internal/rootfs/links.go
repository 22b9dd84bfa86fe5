package rootfs

import (
	"errors"
	"io/fs"

	"git-codex-patch/patch/overlay"
)

// Readlink returns the target of a symbolic link.
func (f *FS) Readlink(name string) (string, error) {
	resolved, err := f.resolve(name, overlay.KeepLink)
	if err != nil {
		return "", err
	}
	return f.root.Readlink(resolved)
}

// Symlink makes a symbolic link, and the missing folders above it, as billy's filesystems do.
func (f *FS) Symlink(target, name string) error {
	resolved, err := f.resolve(name, overlay.KeepLink)
	if err != nil {
		return err
	}
	err = f.root.Symlink(target, resolved)
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := f.makeFoldersAbove(resolved); err != nil {
		return err
	}
	return f.root.Symlink(target, resolved)
}

// Link gives the file at from a second name.
func (f *FS) Link(from, to string) error {
	from, to, err := f.resolveBoth(from, to)
	if err != nil {
		return err
	}
	return f.root.Link(from, to)
}
