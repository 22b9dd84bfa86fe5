package rootfs

import (
	"io/fs"
	"time"

	"git-codex-patch/patch/overlay"
)

// Stat describes a file, or what a link leads to.
func (f *FS) Stat(name string) (fs.FileInfo, error) {
	resolved, err := f.resolve(name, overlay.FollowLink)
	if err != nil {
		return nil, err
	}
	return f.root.Stat(resolved)
}

// Lstat describes a file, or a link itself.
func (f *FS) Lstat(name string) (fs.FileInfo, error) {
	resolved, err := f.resolve(name, overlay.KeepLink)
	if err != nil {
		return nil, err
	}
	return f.root.Lstat(resolved)
}

// Chmod sets the permissions of a file, or of what a link leads to.
func (f *FS) Chmod(name string, mode fs.FileMode) error {
	resolved, err := f.resolve(name, overlay.FollowLink)
	if err != nil {
		return err
	}
	return f.root.Chmod(resolved, mode)
}

// Chown sets the owner of a file, or of what a link leads to.
func (f *FS) Chown(name string, uid, gid int) error {
	resolved, err := f.resolve(name, overlay.FollowLink)
	if err != nil {
		return err
	}
	return f.root.Chown(resolved, uid, gid)
}

// Lchown sets the owner of a file, or of a link itself.
func (f *FS) Lchown(name string, uid, gid int) error {
	resolved, err := f.resolve(name, overlay.KeepLink)
	if err != nil {
		return err
	}
	return f.root.Lchown(resolved, uid, gid)
}

// Chtimes sets the times of a file, or of what a link leads to.
func (f *FS) Chtimes(name string, accessed, modified time.Time) error {
	resolved, err := f.resolve(name, overlay.FollowLink)
	if err != nil {
		return err
	}
	return f.root.Chtimes(resolved, accessed, modified)
}
