package write

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/internal/fault"
	"git-codex-patch/patch/overlay"
)

// make carries out t, and the tasks that have to go with it, unless it has begun already.
func (w *writer) make(t *task) *fault.Fault {
	if t.begun {
		return nil
	}
	t.begun = true
	if t.failure != nil {
		return t.failure
	}

	// A move writes its destination before it lets go of its source, so that a crash cannot lose the file.
	if t.destination != nil {
		t.awaitsDestination = true
		failure := w.make(t.destination)
		t.awaitsDestination = false
		if failure != nil || t.made { // making the destination may have removed this source on the way
			return failure
		}
	}
	return w.makeNow(t)
}

// makeNow changes t's path, and then removes the source that its file came from.
func (w *writer) makeNow(t *task) *fault.Fault {
	if failure := w.makeRoom(t); failure != nil {
		return failure
	}
	if failure := w.checkUnchanged(t.step); failure != nil {
		return t.blame(failure)
	}
	if failure := w.replace(t); failure != nil {
		return t.blame(failure)
	}
	if t.source != nil && t.source.step.After == nil {
		return w.make(t.source)
	}
	return nil
}

// makeRoom makes the removals that t's file needs the place of.
func (w *writer) makeRoom(t *task) *fault.Fault {
	for _, blocker := range t.blockers {
		if blocker.step.After != nil {
			continue
		}
		if failure := w.remove(blocker); failure != nil {
			return failure
		}
		// When the file a replaces the folder that a/b was in, the emptied folder has to go too.
		if depth(blocker.step.Path) > depth(t.step.Path) {
			w.removeEmptyFolders(blocker.step.Path, map[string]fsfile.Folder{path.Dir(t.step.Path): {}})
		}
	}
	return nil
}

// remove makes a removal that another task needs out of its way.
func (w *writer) remove(blocker *task) *fault.Fault {
	switch {
	case blocker.made:
		return nil
	case blocker.failure != nil:
		return blocker.failure
	case blocker.awaitsDestination:
		// When a moves to a/b, the removal of a is waiting for a/b, which cannot be written
		// until a is gone. The removal goes first after all; the content is in its temporary file.
		return w.makeNow(blocker)
	}
	return w.make(blocker)
}

func depth(name string) int { return strings.Count(name, "/") }

// checkUnchanged keeps an edit that someone saved after the plan read the file.
func (w *writer) checkUnchanged(step *overlay.Step) *fault.Fault {
	info, err := w.job.FS.Lstat(step.Path)
	if errors.Is(err, fs.ErrNotExist) {
		if step.OnDisk == nil {
			return nil
		}
		return changedMeanwhile()
	}
	if err != nil {
		return fault.OfIO("look it up", err)
	}

	if step.OnDisk != nil {
		unchanged, err := step.OnDisk.StandsFor(w.job.FS, step.Path, info)
		if err != nil {
			return fault.OfIO("read", err)
		}
		if unchanged {
			return nil
		}
	}
	if step.Lookalike {
		return fault.New(fault.Exists,
			"this disk takes the path for another one in the patch, which differs only in case or Unicode form")
	}
	return changedMeanwhile()
}

func changedMeanwhile() *fault.Fault {
	return fault.New(fault.Changed, "something else changed it while the patch was being applied").
		WithHint("apply the patch again")
}

// replace removes t's file, or renames the new one into its place.
func (w *writer) replace(t *task) *fault.Fault {
	var err error
	action := "write"
	if t.step.After == nil {
		action = "remove"
		err = w.job.FS.Remove(t.step.Path)
	} else {
		err = w.renameIntoPlace(t)
	}
	if err != nil {
		w.inspectAfterFailure(t)
		return fault.OfIO(action, err)
	}
	t.made = true
	return nil
}

// inspectAfterFailure looks at the file, since a call can fail and still have had its effect.
func (w *writer) inspectAfterFailure(t *task) {
	found, err := overlay.ReadFiles(w.job.FS, []string{t.step.Path}, nil, 1)
	if err != nil {
		w.unsettled.Store(true)
		return
	}
	now := found[0]
	if now.Identical(t.step.OnDisk) {
		return
	}
	if !now.Identical(t.step.After) {
		w.unsettled.Store(true)
		return
	}
	t.made = true
	if now != nil {
		t.written = t.step.After.WithStat(now.Stat)
	}
}

func (w *writer) renameIntoPlace(t *task) error {
	step := t.step
	target := step.Path
	if step.OnDisk == nil {
		if err := w.makeFolders(step); err != nil {
			return err
		}
	} else if step.Listed != "" {
		target = path.Join(path.Dir(step.Path), step.Listed)
	}
	if err := w.job.FS.Rename(t.temp, target); err != nil {
		return err
	}
	t.temp = ""

	// The rename has changed the file's stat data. If someone has already
	// written to it, the old data stays, and so describes nothing on disk.
	asWritten := t.written.Stat
	info, err := w.job.FS.Lstat(step.Path)
	if err == nil && info.Size() == asWritten.Size() && info.ModTime().Equal(asWritten.ModTime()) {
		t.written = step.After.WithStat(info)
	}
	return nil
}
