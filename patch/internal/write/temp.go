package write

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"github.com/go-git/go-billy/v5"

	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/internal/fault"
	"git-codex-patch/patch/overlay"
)

// A hardLinker is a filesystem on which a large file can be moved without a copy.
type hardLinker interface {
	Link(oldname, newname string) error
}

// writeTemps puts each new content in a temporary file, and returns the first failure.
// The tasks after a failed one are given up, so that they cannot fill the disk further.
func (w *writer) writeTemps(ctx context.Context) *fault.Fault {
	w.tempFolders = map[string]*tempFolder{}
	for _, t := range w.tasks {
		if parent := t.step.NearestFolder; w.tempFolders[parent] == nil {
			w.tempFolders[parent] = newTempFolder(w.job.FS, parent, w.job.TempPrefix)
		}
	}
	return untilFailure(w.tasks, w.job.Workers, func(i int) *fault.Fault {
		if err := ctx.Err(); err != nil {
			return &fault.Fault{Code: fault.Interrupted, Message: "interrupted", Err: err}
		}
		t := w.tasks[i]
		if t.begun || t.step.After == nil {
			return nil
		}
		if err := w.writeTemp(t, i); err != nil {
			return t.blame(fault.OfIO("write", err))
		}
		return nil
	})
}

// removeTemps reports whether nothing temporary is left.
func (w *writer) removeTemps() (clean bool) {
	clean = true
	for _, t := range w.tasks {
		if t.temp == "" {
			continue
		}
		err := w.job.FS.Remove(t.temp)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			delete(w.tempFolders, t.step.NearestFolder) // the file that stays needs the ignore file
			clean = false
		}
		t.temp = ""
	}
	for _, folder := range w.tempFolders {
		if folder.remove() != nil {
			clean = false
		}
	}
	return clean
}

func (w *writer) writeTemp(t *task, number int) error {
	step := t.step
	folder := w.tempFolders[step.NearestFolder]
	if err := folder.prepare(); err != nil {
		return err
	}
	// The suffix keeps one name from starting another, which memfs would rename along with it.
	t.temp = path.Join(folder.name, fmt.Sprintf("%d.tmp", number))

	linked := w.linkLargeFile(step, t.temp)
	if !linked {
		if err := w.fill(step, t.temp); err != nil {
			return err
		}
	}
	info, err := w.job.FS.Lstat(t.temp)
	if err != nil {
		return err
	}
	t.written = step.After.WithStat(info)
	if linked {
		return nil // it is the very file that is being moved, with its own access
	}

	access := accessFor(step)
	if access == nil {
		fsfile.GiveToOwnerOf(w.job.FS, step.NearestFolder, t.temp)
	}
	if step.After.Umask {
		return nil
	}
	return fsfile.Grant(w.job.FS, t.temp, info, step.After.Mode, access)
}

// linkLargeFile makes temp a hard link, if step only renames a file that was too large to load.
func (w *writer) linkLargeFile(step *overlay.Step, temp string) (linked bool) {
	linker, canLink := w.job.FS.(hardLinker)
	_, isSmall := step.After.Loaded()
	if !canLink || isSmall || step.Source == nil {
		return false
	}
	original := step.Source.OnDisk
	isPlainRename := step.After.SharesContent(original) && step.After.Mode == original.Mode
	return isPlainRename && linker.Link(step.Source.Path, temp) == nil
}

// fill writes step's new file or link at temp.
func (w *writer) fill(step *overlay.Step, temp string) error {
	if step.After.IsLink() {
		target, err := step.After.Text()
		if err != nil {
			return err
		}
		return w.job.FS.Symlink(target, temp)
	}
	permissions := step.After.Mode.Perm()
	isForEveryone := permissions&0o004 != 0
	// Any other file stays private until it has its group and its ACL.
	if access := accessFor(step); access != nil && (!isForEveryone || access.Attributes != nil) {
		permissions = 0o600
	}
	return writeNew(w.job.FS, temp, step.After, permissions)
}

// accessFor returns whose the new content is to be, or nil for a new file.
func accessFor(step *overlay.Step) *fsfile.Access {
	if step.After.Umask {
		return nil
	}
	if step.After.Access != nil {
		return step.After.Access
	}
	// Content that comes from a record takes over from the file that it replaces.
	predecessor := step.OnDisk
	if step.Source != nil {
		predecessor = step.Source.OnDisk
	}
	if overlay.KindOf(predecessor) != overlay.KindOf(step.After) {
		return nil
	}
	return predecessor.Access
}

func writeNew(fsys billy.Filesystem, name string, file *fsfile.File, permissions fs.FileMode) error {
	handle, err := fsys.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions)
	if err != nil {
		return err
	}
	_, writeErr := file.WriteTo(handle)
	closeErr := handle.Close()
	return cmp.Or(writeErr, closeErr)
}
