package write

import (
	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/internal/fault"
	"git-codex-patch/patch/overlay"
	"git-codex-patch/patch/parallel"
)

// task is a step and how far one run has got with it.
type task struct {
	step                *overlay.Step
	source, destination *task // the other end of a move
	blockers            []*task

	temp    string       // holds the new content until it is renamed into place
	written *fsfile.File // the new content with its stat data, once it is on the disk
	// failure is its own, or that of an earlier task, after which this one must not be made.
	failure *fault.Fault
	begun   bool
	made    bool
	// awaitsDestination is set on the source of a move while the other end is being made.
	awaitsDestination bool
	// madeAfterFailure is set if it was under way, and went through, while an earlier task failed.
	madeAfterFailure bool
}

// newTasks links the tasks as their steps are linked.
func newTasks(steps []*overlay.Step) []*task {
	tasks := make([]*task, len(steps))
	taskOf := make(map[*overlay.Step]*task, len(steps))
	for i, step := range steps {
		tasks[i] = &task{step: step}
		taskOf[step] = tasks[i]
	}
	for _, t := range tasks {
		if source := taskOf[t.step.Source]; source != nil {
			t.source = source
			source.destination = t
		}
		for _, blocker := range t.step.Blockers {
			t.blockers = append(t.blockers, taskOf[blocker])
		}
	}
	return tasks
}

// skip counts the task as made, since the disk is as it should be already.
func (t *task) skip() {
	t.begun = true
	t.made = true
	if t.step.After != nil {
		t.written = t.step.After.WithStat(t.step.OnDisk.Stat)
	}
}

// mustRunAlone reports whether making t can involve another task, or stops those after it.
func (t *task) mustRunAlone() bool {
	isMove := t.source != nil || t.destination != nil
	needsRoom := len(t.blockers) > 0 || t.step.Lookalike
	return isMove || needsRoom || t.failure != nil
}

// blame says in failure which file it is about.
func (t *task) blame(failure *fault.Fault) *fault.Fault {
	failure.Hunk = t.step.Hunk
	return failure.In(t.step.Path)
}

// untilFailure does work on tasks in parallel and returns the failure of the earliest.
// The tasks after that one are marked with it, and skipped unless they have begun.
func untilFailure(tasks []*task, workers int, work func(i int) *fault.Fault) *fault.Fault {
	failures := make([]*fault.Fault, len(tasks))
	_ = parallel.Limited(len(tasks), workers, func(i int) error {
		failures[i] = work(i)
		if failures[i] != nil {
			return failures[i]
		}
		return nil
	})
	return passOnFirstFailure(tasks, failures)
}

// passOnFirstFailure finds the earliest of the tasks' own failures, and marks the tasks from there on.
func passOnFirstFailure(tasks []*task, failures []*fault.Fault) (first *fault.Fault) {
	for i, t := range tasks {
		t.madeAfterFailure = first != nil && t.made
		if first == nil {
			first = failures[i]
		}
		if t.failure == nil {
			t.failure = first
		}
	}
	return first
}
