package rootfs

import (
	"errors"
	"io/fs"
	"path"

	"github.com/go-git/go-billy/v5/util"

	"git-codex-patch/gitfs/internal/osfile"
	"git-codex-patch/patch/overlay"
)

// ReadDir lists a folder. In a checked worktree it leaves out the git directories,
// which the other calls refuse, so that a walk can visit all that it lists.
func (f *FS) ReadDir(name string) ([]fs.FileInfo, error) {
	dir, err := f.resolve(name, overlay.FollowLink)
	if err != nil {
		return nil, err
	}
	entries, listErr := fs.ReadDir(f.root.FS(), dir)
	infos := make([]fs.FileInfo, 0, len(entries))
	for _, entry := range entries {
		if f.checked && overlay.IsProtected(path.Join(dir, entry.Name()), f.protected) {
			continue
		}
		info, err := entry.Info()
		if errors.Is(err, fs.ErrNotExist) { // it has been removed since it was listed
			continue
		}
		if err != nil {
			return nil, err
		}
		infos = append(infos, info)
	}
	return infos, listErr
}

// MkdirAll makes a folder, and any that is missing above it.
func (f *FS) MkdirAll(name string, perm fs.FileMode) error {
	resolved, err := f.resolve(name, overlay.FollowLink)
	if err != nil {
		return err
	}
	return f.root.MkdirAll(resolved, perm.Perm())
}

func (f *FS) makeFoldersAbove(resolved string) error {
	return f.root.MkdirAll(path.Dir(resolved), fs.ModePerm)
}

// Remove removes a file, a link or an empty folder.
func (f *FS) Remove(name string) error {
	resolved, err := f.resolve(name, overlay.KeepLink)
	if err != nil {
		return err
	}
	return osfile.WhileInUse(func() error { return f.root.Remove(resolved) })
}

// RemoveAll removes name and all that it holds, each file through [FS.Remove].
func (f *FS) RemoveAll(name string) error {
	return util.RemoveAll(narrowed{f}, name) // given f itself, it would call this method again
}

// Rename makes the missing folders above to, as billy's filesystems do.
func (f *FS) Rename(from, to string) error {
	from, to, err := f.resolveBoth(from, to)
	if err != nil {
		return err
	}
	release := f.hold(to)
	defer release()

	rename := func() error { return f.root.Rename(from, to) }
	err = osfile.WhileInUse(rename)
	lacksFolder := errors.Is(err, fs.ErrNotExist) && exists(f.root.Lstat, from)
	if !lacksFolder {
		return err
	}
	if err := f.makeFoldersAbove(to); err != nil {
		return err
	}
	return osfile.WhileInUse(rename)
}
