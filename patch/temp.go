package patch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"sync"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/util"

	"git-codex-patch/patch/fsfile"
)

// A HardLinker is a filesystem on which a large file can be moved without a copy.
type HardLinker interface {
	Link(oldname, newname string) error
}

func newTempPrefix() string { return fmt.Sprintf(".codex-patch-%016x-", rand.Uint64()) }

// tempFolder holds new contents until they are renamed into place. It lies beside
// their targets, so that it is on their disk and passes on their folder's group and default ACL.
//
// It has an ignore file that hides all of it. If the run is killed, the copy of
// an ignored or encrypted file is thus not picked up by the next git add -A.
type tempFolder struct {
	name    string
	made    bool
	prepare func() error // makes it on the first call
}

const tempIgnoreFile = ".gitignore"

func (r *writer) newTempFolder(dir string) *tempFolder {
	folder := &tempFolder{name: path.Join(dir, r.TempPrefix+"tmp")}
	folder.prepare = sync.OnceValue(func() error {
		folder.made = true // even a call that fails may have made it
		if err := r.fs.MkdirAll(folder.name, 0o700); err != nil {
			return err
		}
		ignoreFile := path.Join(folder.name, tempIgnoreFile)
		hideAll := func() error { return writeNew(r.fs, ignoreFile, NewFile(0, []byte("*\n")), 0o644) }
		err := hideAll()
		if errors.Is(err, fs.ErrPermission) && openToOwner(r.fs, folder.name) == nil {
			err = hideAll()
		}
		fsfile.GiveToOwnerOf(r.fs, dir, folder.name)
		fsfile.GiveToOwnerOf(r.fs, dir, ignoreFile)
		return err
	})
	return folder
}

// openToOwner repairs a folder that a umask or a default ACL meant for files has left without its search bit.
func openToOwner(fsys billy.Filesystem, dir string) error {
	info, err := fsys.Lstat(dir)
	if err != nil {
		return err
	}
	return fsfile.Chmod(fsys, dir, info.Mode()&fsfile.KeptModeBits|0o700)
}

// remove takes the ignore file last, so that nothing in the folder is ever exposed.
func (folder *tempFolder) remove(fsys billy.Filesystem) error {
	if !folder.made {
		return nil
	}
	if fsys.Remove(path.Join(folder.name, tempIgnoreFile)) == nil && fsys.Remove(folder.name) == nil {
		return nil
	}
	return util.RemoveAll(fsys, folder.name)
}

// writeTemps puts each new content in a temporary file, and returns the first failure.
// The writes after a failed one are given up, so that they cannot fill the disk further.
func (r *writer) writeTemps(ctx context.Context) *Error {
	r.tempFolders = map[string]*tempFolder{}
	for _, w := range r.writes {
		if r.tempFolders[w.tempDir] == nil {
			r.tempFolders[w.tempDir] = r.newTempFolder(w.tempDir)
		}
	}
	return untilFailure(r.writes, r.opts.Workers, func(i int) *Error {
		if err := ctx.Err(); err != nil {
			return &Error{Code: CodeInterrupted, Message: "interrupted", Err: err}
		}
		if w := r.writes[i]; !w.started && w.After != nil {
			if err := r.writeTemp(w, i); err != nil {
				return w.blame(ioError("write", err))
			}
		}
		return nil
	})
}

// removeTemps reports whether nothing temporary is left.
func (r *writer) removeTemps() (clean bool) {
	clean = true
	for _, w := range r.writes {
		if w.temp == "" {
			continue
		}
		err := r.fs.Remove(w.temp)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			delete(r.tempFolders, w.tempDir) // the file that stays needs the ignore file
			clean = false
		}
		w.temp = ""
	}
	for _, folder := range r.tempFolders {
		if folder.remove(r.fs) != nil {
			clean = false
		}
	}
	return clean
}

func (r *writer) writeTemp(w *write, number int) error {
	folder := r.tempFolders[w.tempDir]
	if err := folder.prepare(); err != nil {
		return err
	}
	// The suffix keeps one name from starting another, which memfs would rename along with it.
	w.temp = path.Join(folder.name, fmt.Sprintf("%d.tmp", number))
	linked, err := r.fillTemp(w)
	if err != nil {
		return err
	}
	info, err := r.fs.Lstat(w.temp)
	if err != nil {
		return err
	}
	w.After.Stat = info
	if linked {
		return nil // it is the very file that is being moved
	}
	access := w.access()
	if access == nil {
		fsfile.GiveToOwnerOf(r.fs, w.tempDir, w.temp)
	}
	if w.After.Umask {
		return nil
	}
	return fsfile.Grant(r.fs, w.temp, info, w.After.Mode, access)
}

// fillTemp reports whether it could make a hard link instead of a copy.
func (r *writer) fillTemp(w *write) (linked bool, err error) {
	if w.After.IsLink() {
		target, err := w.After.Bytes()
		if err != nil {
			return false, err
		}
		return false, r.fs.Symlink(string(target), w.temp)
	}
	linker, canLink := r.fs.(HardLinker)
	if canLink && w.isLargeRename() && linker.Link(w.From, w.temp) == nil {
		return true, nil
	}
	permissions := w.After.Mode.Perm()
	// A file that is not for everyone stays private until it has its group and its ACL.
	if access := w.access(); access != nil && (permissions&0o004 == 0 || access.Attributes != nil) {
		permissions = 0o600
	}
	return false, writeNew(r.fs, w.temp, w.After, permissions)
}

// access returns whose the new content is to be, or nil for a new file.
func (w *write) access() *fsfile.Access {
	if w.After.Umask {
		return nil
	}
	if w.After.Access != nil {
		return w.After.Access
	}
	predecessor := w.disk
	if w.source != nil {
		predecessor = w.source.disk
	}
	if kindOf(predecessor) != kindOf(w.After) {
		return nil
	}
	return predecessor.Access
}

func (w *write) isLargeRename() bool {
	_, loaded := w.After.Loaded()
	return w.source != nil && !loaded && w.After.SharesContent(w.source.disk) && w.After.Mode == w.source.disk.Mode
}

func writeNew(fsys billy.Filesystem, name string, file *File, permissions fs.FileMode) error {
	handle, err := fsys.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions)
	if err != nil {
		return err
	}
	_, err = file.WriteTo(handle)
	if closeErr := handle.Close(); err == nil {
		err = closeErr
	}
	return err
}
