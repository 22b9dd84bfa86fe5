package patch

import (
	"context"
	"slices"
	"sync"

	"github.com/go-git/go-billy/v5"

	"git-codex-patch/patch/internal/write"
	"git-codex-patch/patch/overlay"
)

// Apply plans and writes p. The delta is never nil, and says what changed even when there is an error.
func Apply(ctx context.Context, fsys billy.Filesystem, p *Patch, opts Options) (*Delta, error) {
	return NewPlan(fsys, p, opts).Write(ctx)
}

// Write makes the planned changes. It returns those that it really made, with a [Receipt]
// that can take them back, and the errors of both planning and writing. The delta is never nil.
//
// Each file is replaced whole or not at all, and only if it still holds what the plan read.
// So a plan can be written again after a rollback, but not on top of its own changes.
// All new contents go to temporary files first, so a full disk or the end of ctx
// is met before any file has changed.
func (p *Plan) Write(ctx context.Context) (*Delta, error) {
	outcome := p.job.Run(ctx)
	delta := p.deltaAfter(outcome)
	delta.Receipt.AsPlanned = outcome.Failure == nil

	var errs Errors
	if outcome.Failure != nil {
		errs = append(errs, errorOf(outcome.Failure))
	}
	errs = append(errs, p.Errors...)
	if outcome.RollbackFailure != nil {
		errs = append(errs, errorOf(outcome.RollbackFailure))
	}
	return delta, errs.orNil()
}

// Receipt says how one call of [Plan.Write] went, and is the way back from it.
type Receipt struct {
	// AsPlanned is set if nothing failed while writing, so that the delta is the plan's.
	AsPlanned bool
	// Wrote is set if any file is left other than Write found it.
	Wrote bool

	rollback func() (*Delta, error)
}

// Rollback takes back what Write made, and returns what is left changed: nothing, unless
// there is an error. A file that has been edited since is left alone, with [CodeChanged].
// A second call only repeats the answer of the first.
func (r *Receipt) Rollback() (*Delta, error) { return r.rollback() }

func (p *Plan) rollback(written write.Outcome) (*Delta, error) {
	outcome := p.job.Rollback(written)
	delta := p.deltaAfter(outcome)
	if outcome.RollbackFailure != nil {
		return delta, errorOf(outcome.RollbackFailure)
	}
	return delta, nil
}

// deltaAfter describes the filesystem as outcome has left it.
func (p *Plan) deltaAfter(outcome write.Outcome) *Delta {
	delta := deltaOf(p.job.Steps, func(step *overlay.Step) (*File, bool) {
		written, made := outcome.Made[step]
		return written, made
	})
	delta.Exact = delta.Exact && !outcome.Unsettled
	delta.RolledBack = outcome.RolledBack && len(delta.Changes) == 0
	delta.Pending = p.pendingAfter(outcome)
	delta.Receipt = &Receipt{
		Wrote:    outcome.Wrote(),
		rollback: sync.OnceValues(func() (*Delta, error) { return p.rollback(outcome) }),
	}
	return &delta
}

// pendingAfter adds to the hunks that planning left out those with a path that is not written.
func (p *Plan) pendingAfter(outcome write.Outcome) []int {
	pending := slices.Clone(p.Pending)
	unwritten := map[string]bool{}
	for _, step := range p.job.Steps {
		if _, made := outcome.Made[step]; !made {
			unwritten[step.Path] = true
		}
	}
	for i, paths := range p.Footprint.Paths {
		if slices.ContainsFunc(paths, func(path string) bool { return unwritten[path] }) {
			pending = append(pending, i+1)
		}
	}
	slices.Sort(pending)
	return slices.Compact(pending)
}
