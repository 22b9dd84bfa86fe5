//go:build unix

package patch

import (
	"io/fs"
	"syscall"

	"github.com/go-git/go-billy/v5"
)

// keepOwner gives a replacement the owner of the file that it replaces, so that
// root in a container does not take over a user's files. Other users may not, and go on.
func keepOwner(fsys billy.Filesystem, name string, replacement, replaced fs.FileInfo) {
	have, _ := replacement.Sys().(*syscall.Stat_t)
	want, _ := replaced.Sys().(*syscall.Stat_t)
	changer, ok := fsys.(billy.Change)
	if ok && have != nil && want != nil && (have.Uid != want.Uid || have.Gid != want.Gid) {
		_ = changer.Lchown(name, int(want.Uid), int(want.Gid))
	}
}
