package gitfs

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/index"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/patch"
)

// ApplyOptions control [Repository.Apply]. The zero value writes the files and stages the patch's own changes.
type ApplyOptions struct {
	// Options control placing and writing. Apply sets Recoverable, Veto, Spelling, Precompose and Resume.
	patch.Options
	StageOptions
	Feedback
	// NoStage leaves the index alone.
	NoStage bool
	// Check reports what would happen and writes nothing.
	Check bool
	// Commit, if set, also commits the patch. It implies Atomic.
	Commit *CommitOptions
}

// Apply writes p to the worktree, stages it and records it. The result is never
// nil: when a later hunk fails, it holds the earlier ones, which stay applied.
// [Failures] lists what is in the error.
func (r *Repository) Apply(ctx context.Context, p *patch.Patch, opts ApplyOptions) (*Result, error) {
	a := newApplication(p, opts)
	return a.result, a.start(ctx, r)
}

// Preview returns what p would change in the worktree as it is now, for [Repository.WriteDiff].
func (r *Repository) Preview(ctx context.Context, p *patch.Patch, opts patch.Options) (*Result, error) {
	a := newApplication(p, ApplyOptions{Options: opts, NoStage: true, Check: true})
	err := a.start(ctx, r)
	if a.earlier != nil && len(a.result.Pending) < len(p.Hunks) {
		transitions, resumed := a.withEarlier(a.result.Transitions), byPath(a.opts.Host.Resume)
		for i, t := range transitions {
			if earlier := resumed[t.Path]; earlier != nil {
				transitions[i].Before, transitions[i].From = earlier.After, ""
			}
		}
		remaining := patch.NewDelta(transitions)
		a.result.Changes, a.result.Transitions = remaining.Changes, remaining.Transitions
	}
	return a.result, err
}

// application is one run of Apply.
type application struct {
	*session
	opts   ApplyOptions
	patch  *patch.Patch
	result *Result

	earlier   *record.Record // the stopped run that this one resumes
	plan      *patch.Plan
	staging   *staging
	outcomes  []outcome // for the index
	committer *committer
	record    *record.Record
}

func newApplication(p *patch.Patch, opts ApplyOptions) *application {
	a := &application{opts: opts, patch: p, result: newResult()}
	a.opts.Atomic = opts.Atomic || opts.Commit != nil
	for i := range p.Hunks {
		a.result.Pending = append(a.result.Pending, i+1)
	}
	return a
}

func (a *application) start(ctx context.Context, r *Repository) (err error) {
	if a.opts.Commit != nil && a.opts.NoStage {
		return errors.New("a commit needs staging")
	}
	if r, err = r.Reload(ctx); err != nil {
		return err
	}
	a.opts.Options = r.patchOptions(a.opts.Options)
	switch {
	case r.IsGit():
	case a.opts.Commit != nil:
		return r.RequireGit("a commit")
	case r.unusable == nil:
		return a.writeUnrecorded(ctx, r, "")
	case !a.opts.NoStage:
		return r.RequireGit("staging")
	default:
		a.opts.Host.Veto = refuseAnyPlaceholder
		return a.writeUnrecorded(ctx, r, "git cannot open the repository")
	}
	a.session, err = r.beginOrRead(ctx, a.opts.Check, a.opts.Feedback)
	if errors.Is(err, errReadOnly) && a.opts.NoStage {
		// What git knows about the files can still be read.
		a.session = r.beginReading(ctx)
		defer a.end()
		a.consultGit()
		return a.writeUnrecorded(ctx, r, errReadOnly.Error())
	}
	if err != nil {
		return err
	}
	defer a.end()
	return a.run()
}

// consultGit lets the plan ask what only git knows about a file.
func (a *application) consultGit() {
	a.opts.Options = a.withGitsSpelling(a.opts.Options)
	a.opts.Recoverable, a.opts.Host.Veto = a.recoverable, a.refusePlaceholder
}

// writeUnrecorded changes the files alone. In a repository, why says what keeps the record from being written.
func (a *application) writeUnrecorded(ctx context.Context, r *Repository, why string) error {
	// There is nowhere to keep a lock file, so the folder itself is locked.
	held, _ := lockFolder(ctx, r.Root()) // without the lock, a file that changes meanwhile is still noticed
	defer held.Release()
	a.plan = patch.NewPlan(r.worktree, a.patch, a.opts.Options)
	if a.opts.Check {
		a.report(&a.plan.Delta)
		return a.plan.Err()
	}
	delta, err := a.plan.Write(ctx)
	a.report(delta)
	if why != "" && len(delta.Changes) > 0 {
		a.result.Notes = append(a.result.Notes, "there is no undo for this patch, since "+why)
	}
	return err
}

// report puts delta in the result, as not staged so far.
func (a *application) report(delta *patch.Delta) {
	a.result.Delta, a.result.Notes = *delta, nil
	a.result.leaveUnstaged(NoStage)
	for _, note := range a.plan.Notes {
		a.result.Notes = append(a.result.Notes, note.String())
	}
	if a.earlier != nil && len(delta.Changes) > 0 {
		a.result.Notes = append(a.result.Notes, "resumed the application that stopped")
	}
}

func (a *application) run() error {
	a.progress("Planning")
	if a.opts.Commit != nil {
		a.committer = a.newCommitter(*a.opts.Commit)
	}
	a.consultGit()
	if err := a.findStopped(); err != nil {
		return err
	}
	a.plan = patch.NewPlan(a.worktree, a.patch, a.opts.Options)
	a.suggestFiles()
	if len(a.plan.Transitions) == 0 && (a.earlier == nil || len(a.plan.Errors) > 0) {
		a.report(&a.plan.Delta)
		return a.plan.Err()
	}
	if err := a.decide(a.plan.Transitions); err != nil {
		return errors.Join(err, a.plan.Err())
	}
	if a.committer != nil {
		if err := a.committer.prepare(a.staging, a.outcomes); err != nil {
			return err
		}
	}
	if a.opts.Check {
		if a.report(&a.plan.Delta); !a.opts.NoStage {
			a.result.Unstaged = a.staging.reasons(a.outcomes)
		}
		return a.plan.Err()
	}
	if err := a.write(); err != nil || a.committer == nil {
		return err
	}
	return a.committer.commit(a.result, a.record)
}

// recoverable picks the files whose bytes git holds: tracked and unmodified.
func (a *application) recoverable(files map[string]*patch.File) (map[string]bool, error) {
	var transitions []patch.Transition
	for name, file := range files {
		transitions = append(transitions, patch.Transition{Path: name, Before: file})
	}
	st, err := a.newResumedStaging(transitions)
	safe := map[string]bool{}
	for name, file := range files {
		if entry := st.base[name]; err == nil && entry != nil && !entry.Unmerged && !entry.IntentToAdd {
			safe[name], err = st.convert.holds(name, entry, file)
		}
	}
	return safe, err
}

// suggestFiles looks for a missing file's name elsewhere in the repository.
func (a *application) suggestFiles() {
	const mostSearches, mostNames = 5, 3
	for _, err := range a.plan.Errors[:min(mostSearches, len(a.plan.Errors))] {
		if name := path.Base(err.Path); err.Code == patch.CodeMissingFile && err.Hint == "" && !strings.ContainsAny(name, `*?[\`) {
			listing, _ := a.git.Run(a.ctx, "ls-files", "-z", "--", ":(top,glob,icase)**/"+name)
			found := git.Fields(listing)
			if len(found) > 0 && found[0] != a.plan.Footprint.Paths[err.Hunk-1][0] {
				err.Cause, err.Hint = patch.CauseSimilarFile, "the repository has "+strings.Join(found[:min(mostNames, len(found))], ", ")
			}
		}
	}
}

func (a *application) decide(transitions []patch.Transition) (err error) {
	if a.staging, err = a.newResumedStaging(a.withEarlier(transitions)); err != nil {
		return err
	}
	if !a.opts.NoStage {
		a.outcomes, err = a.staging.decide(a.staging.base)
	}
	return err
}

// write records, writes the files and stages them, in that order, so that
// whatever a crash leaves has been recorded.
func (a *application) write() error {
	if !a.opts.NoStage {
		if err := a.index.WaitUnlocked(a.ctx); err != nil {
			return err
		}
		a.index.Anticipate(a.staging.updates(a.outcomes, a.staging.seen.Entries))
	}
	// Compressing is the other half of the work, and needs nothing from the disk.
	stored := make(chan struct{})
	go func() {
		defer close(stored)
		_ = a.storeContents(false) // what fails now is tried again, and reported, once the files are written
	}()
	a.progress("Writing")
	err := a.startRecord()
	if err != nil {
		<-stored
		return err
	}
	delta, err := a.plan.Write(a.ctx)
	<-stored
	a.report(delta)
	written := byPath(delta.Transitions)
	a.staging.transitions = slices.Clone(a.staging.transitions)
	for i, t := range a.staging.transitions {
		if written[t.Path] != nil {
			a.staging.transitions[i].After = written[t.Path].After // which has its stat data now
		}
	}

	if !a.opts.NoStage && (err == nil || !a.opts.Atomic && len(delta.Transitions) > 0) {
		a.progress("Staging")
		if stageErr := a.stage(delta.Receipt.AsPlanned); stageErr != nil {
			if err = errors.Join(err, stageErr); a.opts.Atomic {
				delta, rollbackErr := delta.Receipt.Rollback()
				a.report(delta)
				err = errors.Join(err, rollbackErr)
			}
			a.result.leaveUnstaged(StageFailed)
		}
	}
	return errors.Join(err, a.finishRecord())
}

func (a *application) storeContents(written bool) error {
	if a.committer != nil {
		return a.staging.storeContents(written, a.outcomes, a.committer.outcomes)
	}
	return a.staging.storeContents(written, a.outcomes)
}

// stage decides again if the delta is not the planned one, or if git add got in between.
func (a *application) stage(asPlanned bool) (err error) {
	const attempts = 3
	for attempt := range attempts {
		if !asPlanned || attempt > 0 {
			if err := a.decide(a.result.Transitions); err != nil {
				return err
			}
			a.record.SetFiles(a.staging.transitions)
			// The commit is made from the decisions that are staged, and refused if they now call for that.
			if a.committer != nil {
				if err := a.committer.prepare(a.staging, a.outcomes); err != nil {
					return err
				}
			}
		}
		if err = a.storeContents(true); err == nil {
			err = a.staging.writeIndex(a.outcomes, a.record)
		}
		if !errors.Is(err, index.ErrRestaged) {
			break
		}
	}
	a.result.Unstaged = a.staging.reasons(a.outcomes)
	return err
}
