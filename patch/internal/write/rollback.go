package write

import (
	"context"
	"maps"
	"slices"

	"git-codex-patch/patch/overlay"
)

// Rollback takes back all that an outcome of j has made, as far as it can.
func (j Job) Rollback(outcome Outcome) Outcome {
	outcome.Failure = nil
	outcome.RollbackFailure = nil
	return j.takeBack(outcome, func(*overlay.Step) bool { return true })
}

// takeBack reverses the chosen steps, newest first. One that fails does not keep the others from being tried.
func (j Job) takeBack(outcome Outcome, chosen func(*overlay.Step) bool) Outcome {
	var forward []*overlay.Step
	for _, step := range slices.Backward(j.Steps) {
		if _, made := outcome.Made[step]; made && chosen(step) && !isOnDiskAlready(step) {
			forward = append(forward, step)
		}
	}
	tasks := newTasks(reverseSteps(forward, outcome))

	back := j
	back.Atomic = true
	back.Keep = j.Existing
	outcome.Made = maps.Clone(outcome.Made)
	outcome.RolledBack = len(tasks) > 0
	for _, t := range tasks {
		// The reversals before this one may have removed or made the folders around it.
		t.step.NearestFolder = j.nearestFolder(t.step.Path)
		w := &writer{job: back, tasks: append(slices.Clone(t.blockers), t)}
		failure := w.run(context.Background()) // an interruption must not leave the rollback half done
		if failure != nil && outcome.RollbackFailure == nil {
			failure.Message = "could not roll back: " + failure.Message
			outcome.RollbackFailure = failure
		}
		outcome.Unsettled = outcome.Unsettled || w.unsettled.Load()
	}
	for i, t := range tasks {
		if t.made {
			delete(outcome.Made, forward[i])
		}
	}
	return outcome
}

// reverseSteps returns, for each of the steps that outcome has made, the one that puts back what it replaced.
func reverseSteps(forward []*overlay.Step, outcome Outcome) []*overlay.Step {
	backward := make([]*overlay.Step, len(forward))
	reverseOf := make(map[*overlay.Step]*overlay.Step, len(forward))
	for i, step := range forward {
		backward[i] = &overlay.Step{Path: step.Path, Hunk: step.Hunk, Listed: step.Listed, OnDisk: outcome.Made[step]}
		if step.OnDisk != nil {
			backward[i].After = step.OnDisk.WithMode(step.OnDisk.Mode)
		}
		reverseOf[step] = backward[i]
	}
	// If a had to go before a/b was made, then a/b has to go before a comes back.
	for _, step := range forward {
		for _, blocker := range step.Blockers {
			if comingBack := reverseOf[blocker]; comingBack != nil {
				comingBack.Blockers = append(comingBack.Blockers, reverseOf[step])
			}
		}
	}
	return backward
}
