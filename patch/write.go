package patch

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"git-codex-patch/patch/folders"
	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/parallel"
)

// write takes one path from what is on disk to its final state, in one step.
type write struct {
	Transition
	disk *File // Before, unless a stopped run is being resumed

	source, destination *write   // the two ends of a move
	blockers            []*write // removals that must make room first
	// alone is set if the disk might take the path for that of another write. Made one
	// after the other, the second finds the first's file and does not overwrite it.
	alone   bool
	listed  string // the disk's spelling of the file that is there, which an update keeps
	tempDir string // the nearest folder that exists

	temp    string // holds After until it is renamed into place
	failure *Error
	started bool
	made    bool
	// overtook is set if an earlier write failed while this one was under way.
	overtook bool
}

// writer carries out a list of writes.
type writer struct {
	*Plan
	writes []*write
	keep   map[string]fs.FileMode

	tempFolders map[string]*tempFolder // by the folder that each lies in
}

// Write makes the planned changes, and returns those that it really made with
// the errors of both planning and writing. Each file is replaced whole or not at all.
//
// All new contents go to temporary files first, so a full disk or the end of
// ctx is met before any file has changed.
//
// After a failure or a [Plan.Rollback], another call makes the changes that are missing.
func (p *Plan) Write(ctx context.Context) (*Delta, error) {
	for _, w := range p.writes {
		w.started, w.failure, w.overtook = w.made, nil, false
	}
	w := &writer{Plan: p, writes: p.writes, keep: p.keep}
	failure := w.run(ctx, p.opts.Atomic)
	if failure == nil {
		delta := p.Delta
		delta.Exact = delta.Exact && !p.unsettled.Load()
		return &delta, p.Err()
	}
	errs := append(Errors{failure}, p.Errors...)
	// A file that left its old path and never reached its new one must go back,
	// and so must one that overtook the failure.
	rolledBack, undoErr := p.takeBack(func(w *write) bool {
		return p.opts.Atomic || w.destination != nil && !w.destination.made || w.overtook
	})
	if undoErr != nil {
		errs = append(errs, undoErr)
	}
	return p.outcome(rolledBack), errs
}

// Wrote reports whether Write has left any file other than it found it.
func (p *Plan) Wrote() bool {
	return slices.ContainsFunc(p.writes, func(w *write) bool { return w.made && !identical(w.disk, w.After) })
}

func (p *Plan) outcome(rolledBack bool) *Delta {
	delta := deltaOf(p.writes, func(w *write) bool { return w.made })
	delta.Exact = delta.Exact && !p.unsettled.Load()
	delta.RolledBack = rolledBack && len(delta.Changes) == 0
	unmade := map[string]bool{}
	for _, w := range p.writes {
		unmade[w.Path] = !w.made
	}
	for i, paths := range p.Paths {
		if _, failed := slices.BinarySearch(p.Pending, i+1); failed || slices.ContainsFunc(paths, func(path string) bool { return unmade[path] }) {
			delta.Pending = append(delta.Pending, i+1)
		}
	}
	return &delta
}

// run makes the writes in order and stops at the first that fails.
func (r *writer) run(ctx context.Context, allOrNothing bool) *Error {
	for _, w := range r.writes {
		if !w.started && identical(w.disk, w.After) {
			if w.started, w.made = true, true; w.After != nil {
				w.After.Stat = w.disk.Stat
			}
		}
	}
	defer r.cleanUp()
	failure := r.writeTemps(ctx)
	if failure != nil && (allOrNothing || ctx.Err() != nil) {
		return failure
	}
	for rest := r.writes; len(rest) > 0; {
		count := slices.IndexFunc(rest, (*write).entangled)
		if count < 0 {
			count = len(rest)
		}
		batch := rest[:max(count, 1)]
		if err := untilFailure(batch, renameWorkers(r.opts.Workers), func(i int) *Error { return r.make(batch[i]) }); err != nil {
			return err
		}
		rest = rest[len(batch):]
	}
	return nil
}

// A rename mostly waits for the disk, so it pays to have more of them under way than cores.
func renameWorkers(workers int) int {
	if workers > 1 {
		return max(workers, 8)
	}
	return 1
}

// entangled reports whether making w can involve another write.
func (w *write) entangled() bool {
	isMove := w.source != nil || w.destination != nil
	return isMove || len(w.blockers) > 0 || w.alone || w.failure != nil
}

// untilFailure does work on writes in parallel and returns the failure of the
// earliest. The writes after that one are marked with it, and skipped unless they have begun.
func untilFailure(writes []*write, workers int, work func(i int) *Error) *Error {
	failures := make([]*Error, len(writes))
	_ = parallel.Limited(len(writes), workers, func(i int) error {
		if failures[i] = work(i); failures[i] != nil {
			return failures[i]
		}
		return nil
	})
	var first *Error
	for i, w := range writes {
		w.overtook = first != nil && w.made
		if first = cmp.Or(first, failures[i]); first != nil && w.failure == nil {
			w.failure = first
		}
	}
	return first
}

func (r *writer) make(w *write) *Error {
	if w.started {
		return nil
	}
	w.started = true
	if w.failure != nil {
		return w.failure
	}
	// A move writes its destination before it lets go of its source.
	if w.destination != nil {
		if err := r.make(w.destination); err != nil || w.made {
			return err
		}
	}
	for _, blocker := range w.blockers {
		// The blocker may be the source that is waiting for this very write.
		if blocker.started = blocker.made; blocker.After == nil {
			if err := r.make(blocker); err != nil {
				return err
			}
			// A blocker that lies deeper was in the folder that this file replaces.
			if strings.Count(blocker.Path, "/") > strings.Count(w.Path, "/") {
				r.prune(blocker.Path, map[string]fs.FileMode{path.Dir(w.Path): 0})
			}
		}
	}
	err := r.checkUnchanged(w)
	if err == nil {
		err = r.swap(w)
	}
	if err != nil {
		return w.blame(err)
	}
	if w.source != nil && w.source.After == nil {
		return r.make(w.source)
	}
	return nil
}

func (w *write) blame(err *Error) *Error {
	err.Path, err.Hunk = w.Path, w.Hunk
	return err
}

// checkUnchanged keeps an edit that someone saved after the plan read the file.
func (r *writer) checkUnchanged(w *write) *Error {
	info, err := r.fs.Lstat(w.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return ioError("look it up", err)
	}
	exists := err == nil
	unchanged := !exists && w.disk == nil
	if exists && w.disk != nil {
		if unchanged, err = w.disk.StandsFor(r.fs, w.Path, info); err != nil {
			return ioError("read", err)
		}
	}
	switch {
	case unchanged:
		return nil
	case exists && w.alone:
		return newError(CodeExists, "this disk takes the path for another one in the patch, which differs only in case or Unicode form")
	}
	return newError(CodeChanged, "something else changed it while the patch was being applied").hint("apply the patch again")
}

func (r *writer) swap(w *write) *Error {
	var err error
	action := "write"
	if w.After == nil {
		action, err = "remove", r.fs.Remove(w.Path)
	} else if err = r.makeFolders(w); err == nil {
		err = r.renameIntoPlace(w)
	}
	if w.made = err == nil; w.made {
		return nil
	}
	// A call can fail and still have had its effect, so look.
	now, readErr := ReadFiles(r.fs, []string{w.Path}, Options{})
	if readErr != nil {
		r.unsettled.Store(true)
	} else if !identical(now[0], w.disk) {
		if w.made = identical(now[0], w.After); !w.made {
			r.unsettled.Store(true)
		} else if w.After != nil {
			w.After.Stat = now[0].Stat
		}
	}
	return ioError(action, err)
}

func (r *writer) renameIntoPlace(w *write) error {
	target := w.Path
	if w.disk != nil && w.listed != "" {
		target = path.Join(path.Dir(w.Path), w.listed)
	}
	if err := r.fs.Rename(w.temp, target); err != nil {
		return err
	}
	w.temp = ""
	// The rename has changed the file's stat data. If someone has already
	// written to it, the old data stays, and so describes nothing on disk.
	written := w.After.Stat
	info, err := r.fs.Lstat(w.Path)
	if err == nil && info.Size() == written.Size() && info.ModTime().Equal(written.ModTime()) {
		w.After.Stat = info
	}
	return nil
}

func (r *writer) makeFolders(w *write) error {
	dir := path.Dir(w.Path)
	if w.disk != nil || dir == "." || dir == w.tempDir {
		return nil
	}
	if err := r.fs.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for dir := range folders.Above(w.Path) {
		if dir == w.tempDir {
			break
		}
		if err := r.grantFolder(dir, w.tempDir); err != nil {
			return err
		}
	}
	return nil
}

// grantFolder gives a folder that has just been made below parent the access that it had, if it was there before.
func (r *writer) grantFolder(dir, parent string) error {
	fsfile.GiveToOwnerOf(r.fs, parent, dir)
	mode := r.keep[dir]
	if mode == 0 {
		return nil
	}
	info, err := r.fs.Lstat(dir)
	if err != nil {
		return err
	}
	return fsfile.Grant(r.fs, dir, info, mode, cmp.Or(r.FolderAccess[dir], r.opts.FolderAccess[dir]))
}

// prune removes the empty folders above name, as git does, up to the first one to keep.
func (r *writer) prune(name string, keep map[string]fs.FileMode) {
	for dir := range folders.Above(name) {
		if _, kept := keep[dir]; kept || folders.Exists(r.fs.Lstat, dir) && r.fs.Remove(dir) != nil {
			return
		}
	}
}

func (r *writer) cleanUp() {
	if !r.removeTemps() {
		r.unsettled.Store(true)
	}
	for _, w := range r.writes {
		if w.made && w.After == nil && w.disk != nil {
			r.prune(w.Path, r.keep)
		} else if w.started && !w.made && w.disk == nil {
			r.prune(w.Path, r.Folders)
		}
	}
}
