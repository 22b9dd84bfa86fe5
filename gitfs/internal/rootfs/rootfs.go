// Package rootfs presents a worktree as a go-billy filesystem that no name leads out of.
//
// It is built on os.Root, so the kernel keeps it inside even if a link appears midway.
// Billy's own osfs follows links out, or removes their targets.
package rootfs

import (
	"os"
	"path"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/helper/chroot"

	"git-codex-patch/patch/overlay"
)

// FS is a worktree. It takes names as package patch passes them: from the top, and with
// their links already checked. For any other caller there is [FS.Checked].
type FS struct {
	root      *os.Root
	protected []string // the git directories that lie inside, whatever they are called
	checked   bool     // each call finds out where its name leads, and refuses a git directory
}

// filesystem is all that billy and package patch look for in one.
type filesystem interface {
	billy.Filesystem
	billy.Capable
	billy.Change
	overlay.Locator
	// Link lets a large file be moved without a copy.
	Link(from, to string) error
}

// narrowed hides the other methods of an FS, such as Close and OSRoot, from whoever gets it as a filesystem.
type narrowed struct {
	filesystem
}

// New returns the worktree at root. gitDirs are absolute, and may be empty or lie elsewhere.
func New(root *os.Root, gitDirs []string) *FS {
	worktree := &FS{root: root}
	for _, dir := range gitDirs {
		if dir == "" {
			continue
		}
		inside, ok := worktree.below(dir)
		if ok && inside != "" {
			worktree.protected = append(worktree.protected, inside)
		}
	}
	return worktree
}

// Checked returns the worktree for names that have not been checked. However
// one is spelled or linked, it leads neither out nor into a git directory.
func (f *FS) Checked() billy.Filesystem {
	return narrowed{&FS{root: f.root, protected: f.protected, checked: true}}
}

// Protected lists the git directories that lie inside the worktree, from its top.
func (f *FS) Protected() []string { return f.protected }

// OSRoot returns the handle on the worktree.
func (f *FS) OSRoot() *os.Root { return f.root }

// Close releases that handle, also for every other FS that was made from it.
func (f *FS) Close() error { return f.root.Close() }

// Root is the system's path of the top of the worktree.
func (f *FS) Root() string { return f.root.Name() }

// Join joins with slashes on every system.
func (f *FS) Join(elem ...string) string { return path.Join(elem...) }

// Capabilities are billy's usual ones, except for locking files.
func (f *FS) Capabilities() billy.Capability {
	return billy.DefaultCapabilities &^ billy.LockCapability
}

// Chroot returns the part of the worktree below a folder.
func (f *FS) Chroot(name string) (billy.Filesystem, error) {
	resolved, err := f.resolve(name, overlay.FollowLink)
	if err != nil {
		return nil, err
	}
	return chroot.New(narrowed{f}, resolved), nil
}
