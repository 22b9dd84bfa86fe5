package write

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path"
	"sync"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/util"

	"git-codex-patch/patch/fsfile"
)

// NewTempPrefix returns a start for the names of one job's temporary folders, by
// which they can be found and removed if the run is killed.
func NewTempPrefix() string { return fmt.Sprintf(".codex-patch-%016x-", rand.Uint64()) }

// tempFolder holds new contents until they are renamed into place. It lies beside
// their targets, so that it is on their disk and passes on their folder's group and default ACL.
//
// It has an ignore file that hides all of it. If the run is killed, the copy of
// an ignored or encrypted file is thus not picked up by the next git add -A.
type tempFolder struct {
	fs         billy.Filesystem
	parent     string
	name       string
	ignoreFile string

	prepare  func() error // makes it on the first call
	mayExist bool
}

func newTempFolder(fsys billy.Filesystem, parent, prefix string) *tempFolder {
	name := path.Join(parent, prefix+"tmp")
	folder := &tempFolder{fs: fsys, parent: parent, name: name, ignoreFile: path.Join(name, ".gitignore")}
	folder.prepare = sync.OnceValue(folder.create)
	return folder
}

func (f *tempFolder) create() error {
	f.mayExist = true // even a call that fails may have made it
	if err := f.fs.MkdirAll(f.name, 0o700); err != nil {
		return err
	}
	err := f.writeIgnoreFile()
	if errors.Is(err, fs.ErrPermission) && f.openToOwner() == nil {
		err = f.writeIgnoreFile()
	}
	fsfile.GiveToOwnerOf(f.fs, f.parent, f.name)
	fsfile.GiveToOwnerOf(f.fs, f.parent, f.ignoreFile)
	return err
}

func (f *tempFolder) writeIgnoreFile() error {
	return writeNew(f.fs, f.ignoreFile, fsfile.New(0, []byte("*\n")), 0o644)
}

// openToOwner repairs a folder that a umask or a default ACL meant for files has left without its search bit.
func (f *tempFolder) openToOwner() error {
	info, err := f.fs.Lstat(f.name)
	if err != nil {
		return err
	}
	return fsfile.Chmod(f.fs, f.name, info.Mode()&fsfile.KeptModeBits|0o700)
}

// remove is for a folder that has only its ignore file left, so that nothing in it is ever exposed.
func (f *tempFolder) remove() error {
	if !f.mayExist {
		return nil
	}
	if f.fs.Remove(f.ignoreFile) == nil && f.fs.Remove(f.name) == nil {
		return nil
	}
	return util.RemoveAll(f.fs, f.name)
}
