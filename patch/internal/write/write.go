// Package write carries out the steps of a plan on a filesystem, so that each file
// is replaced whole or not at all, and says exactly which steps it has made.
package write

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/go-git/go-billy/v5"

	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/internal/fault"
	"git-codex-patch/patch/overlay"
)

// Job is what to write, and where. Running it does not change it.
type Job struct {
	// FS is the filesystem that the steps were planned on.
	FS billy.Filesystem
	// Steps are made in this order, as far as their blockers allow.
	Steps []*overlay.Step
	// Existing holds the folders around the steps that are there before them. A rollback brings them back as they were.
	Existing map[string]fsfile.Folder
	// Keep holds the folders that stay even if they are emptied. One that has to be made gets its mode, unless that is 0.
	Keep map[string]fsfile.Folder
	// BeforeStop holds the folders that were there before the stopped run that the steps resume, if they do.
	BeforeStop map[string]fsfile.Folder
	// TempPrefix starts the name of each temporary folder; see [NewTempPrefix].
	TempPrefix string
	// Atomic takes every step back if one fails.
	Atomic bool
	// Workers is how many files are written at once.
	Workers int
}

// Outcome is how things stand after a run or a rollback.
type Outcome struct {
	// Made holds the steps that are made, each with its file as written, or nil for a removal.
	Made map[*overlay.Step]*fsfile.File
	// Failure is what stopped the run, if anything did.
	Failure *fault.Fault
	// RollbackFailure is the first thing that kept a step from being taken back.
	RollbackFailure *fault.Fault
	// RolledBack is set if there was any step to take back.
	RolledBack bool
	// Unsettled is set if an I/O error has left the state of some file unknown.
	Unsettled bool
}

// Run makes the steps in order, and stops at the first that fails.
//
// All new contents go to temporary files first, so a full disk or the end of
// ctx is met before any file has changed.
func (j Job) Run(ctx context.Context) Outcome {
	tasks := newTasks(j.Steps)
	w := &writer{job: j, tasks: tasks}
	outcome := Outcome{Failure: w.run(ctx), Made: map[*overlay.Step]*fsfile.File{}}
	outcome.Unsettled = w.unsettled.Load()

	cannotStay := map[*overlay.Step]bool{}
	for _, t := range tasks {
		if !t.made {
			continue
		}
		outcome.Made[t.step] = t.written
		// A file that left its old path and never reached its new one must go back. So must one
		// that was written while an earlier one failed, since a delta is always a start of the patch.
		isStranded := t.destination != nil && !t.destination.made
		mustGoBack := j.Atomic || isStranded || t.madeAfterFailure
		if outcome.Failure != nil && mustGoBack {
			cannotStay[t.step] = true
		}
	}
	if len(cannotStay) == 0 {
		return outcome
	}
	return j.takeBack(outcome, func(step *overlay.Step) bool { return cannotStay[step] })
}

// Wrote reports whether any file is left other than the run found it.
func (o Outcome) Wrote() bool {
	for step := range o.Made {
		if !isOnDiskAlready(step) {
			return true
		}
	}
	return false
}

// isOnDiskAlready reports whether the disk is as step wants it already.
func isOnDiskAlready(step *overlay.Step) bool { return step.OnDisk.Identical(step.After) }

// writer carries out one list of tasks.
type writer struct {
	job   Job
	tasks []*task

	tempFolders map[string]*tempFolder // by the folder that each lies in
	unsettled   atomic.Bool            // see [Outcome.Unsettled]
}

func (w *writer) run(ctx context.Context) *fault.Fault {
	for _, t := range w.tasks {
		if !t.begun && isOnDiskAlready(t.step) {
			t.skip()
		}
	}
	defer w.cleanUp()

	// Unless it is all or nothing, the tasks before one whose content cannot be written are still made.
	failure := w.writeTemps(ctx)
	if failure != nil && (w.job.Atomic || ctx.Err() != nil) {
		return failure
	}
	for rest := w.tasks; len(rest) > 0; {
		batch := nextBatch(rest)
		failure := untilFailure(batch, renameWorkers(w.job.Workers), func(i int) *fault.Fault { return w.make(batch[i]) })
		if failure != nil {
			return failure
		}
		rest = rest[len(batch):]
	}
	return nil
}

// nextBatch returns the tasks from the first on that can be made side by side.
func nextBatch(tasks []*task) []*task {
	switch firstAlone := slices.IndexFunc(tasks, (*task).mustRunAlone); firstAlone {
	case -1:
		return tasks
	case 0:
		return tasks[:1]
	default:
		return tasks[:firstAlone]
	}
}

// A rename mostly waits for the disk, so it pays to have more of them under way than cores.
func renameWorkers(workers int) int {
	const leastInParallel = 8
	if workers > 1 {
		return max(workers, leastInParallel)
	}
	return 1
}

// cleanUp removes the temporary files, the folders that removals have emptied,
// and those that were made for a file that never arrived.
func (w *writer) cleanUp() {
	if !w.removeTemps() {
		w.unsettled.Store(true)
	}
	for _, t := range w.tasks {
		removes := t.step.OnDisk != nil && t.step.After == nil
		creates := t.step.OnDisk == nil
		failed := t.begun && !t.made
		// If a stopped run added d/f and the rest of the patch deletes it, an empty d stays, as it would have in one go.
		wasOnlyOnTheWay := t.step.Before == nil
		switch {
		case removes && t.made && wasOnlyOnTheWay:
			w.removeEmptyFolders(t.step.Path, w.job.Keep, w.job.BeforeStop)
		case removes && t.made:
			w.removeEmptyFolders(t.step.Path, w.job.Keep)
		case creates && failed:
			w.removeEmptyFolders(t.step.Path, w.job.Existing)
		}
	}
}
