package patch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"

	"github.com/go-git/go-billy/v5"
)

// A HardLinker is a filesystem on which a large file can be moved without a copy.
type HardLinker interface {
	Link(oldname, newname string) error
}

func newTempPrefix() string { return fmt.Sprintf(".codex-patch-%016x-", rand.Uint64()) }

// writeTemps puts each new content in a temporary file, and returns the first failure.
// The writes after a failed one are given up, so that they cannot fill the disk further.
func (r *writer) writeTemps(ctx context.Context) *Error {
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

func (r *writer) writeTemp(w *write, number int) (err error) {
	// The suffix keeps one name from starting another, which memfs would rename along with it.
	w.temp = path.Join(w.tempDir, fmt.Sprintf("%s%d.tmp", r.TempPrefix, number))
	switch linker, canLink := r.fs.(HardLinker); {
	case w.After.IsLink():
		var target []byte
		if target, err = w.After.Bytes(); err == nil {
			err = r.fs.Symlink(string(target), w.temp)
		}
	case canLink && w.isLargeRename() && linker.Link(w.From, w.temp) == nil:
	default:
		err = writeNew(r.fs, w.temp, w.After)
	}
	if err != nil {
		return err
	}
	info, err := r.fs.Lstat(w.temp)
	if err != nil {
		return err
	}
	owned := w.disk
	if w.source != nil {
		owned = w.source.disk
	}
	if owned != nil && owned.Stat != nil {
		keepOwner(r.fs, w.temp, info, owned.Stat)
	}
	w.After.Stat = info
	if w.After.Umask || w.After.IsLink() || info.Mode()&keptModeBits == w.After.Mode {
		return nil
	}
	return chmod(r.fs, w.temp, w.After.Mode)
}

func (w *write) isLargeRename() bool {
	return w.source != nil && w.After.source != nil && w.After.SharesContent(w.source.disk) && w.After.Mode == w.source.disk.Mode
}

func writeNew(fsys billy.Filesystem, name string, file *File) error {
	handle, err := fsys.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, file.Mode.Perm())
	if err != nil {
		return err
	}
	_, err = file.WriteTo(handle)
	if closeErr := handle.Close(); err == nil {
		err = closeErr
	}
	return err
}

// chmod does nothing on a filesystem that has no permissions to set.
func chmod(fsys billy.Filesystem, name string, mode fs.FileMode) error {
	if changer, ok := fsys.(billy.Chmod); ok {
		if err := changer.Chmod(name, mode); !errors.Is(err, billy.ErrNotSupported) {
			return err
		}
	}
	return nil
}
