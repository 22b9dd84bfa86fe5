package patch

import (
	"github.com/go-git/go-billy/v5"

	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/internal/write"
	"git-codex-patch/patch/overlay"
)

// Plan is what a patch will do, computed in memory. Nothing changes a plan once it is made.
type Plan struct {
	// Delta is what Write will do if the filesystem does not fail.
	Delta
	// Errors holds every hunk that fails. The hunks before the first still apply,
	// unless the plan is atomic or a path is refused.
	Errors Errors
	// Notes are about the hunks that apply.
	Notes []Note
	// Footprint is for a [Host].
	Footprint Footprint

	job write.Job
}

// NewPlan decides what patch does to fsys. It only reads.
func NewPlan(fsys billy.Filesystem, patch *Patch, opts Options) *Plan {
	return newPlan(fsys, planAndRepair(fsys, patch.Hunks, opts), opts)
}

// Err returns the plan's [Errors], or nil.
func (p *Plan) Err() error { return p.Errors.orNil() }

// draft is what planning has found.
type draft struct {
	steps   []*overlay.Step
	folders map[string]fsfile.Folder // the existing ones that gain or lose a file
	keep    map[string]fsfile.Folder // those that stay even if they are emptied
	paths   [][]string               // by hunk
	pending []int
	errs    Errors
	notes   []Note
}

func newPlan(fsys billy.Filesystem, d draft, opts Options) *Plan {
	tempPrefix := write.NewTempPrefix()
	plan := &Plan{
		Delta:     deltaOf(d.steps, func(step *overlay.Step) (*File, bool) { return step.After, true }),
		Errors:    d.errs,
		Notes:     d.notes,
		Footprint: Footprint{Paths: d.paths, Folders: d.folders, TempPrefix: tempPrefix},
		job: write.Job{
			FS:         fsys,
			Steps:      d.steps,
			Existing:   d.folders,
			Keep:       d.keep,
			BeforeStop: opts.Host.ResumeFolders,
			TempPrefix: tempPrefix,
			Atomic:     opts.Atomic,
			Workers:    opts.Workers,
		},
	}
	plan.Pending = d.pending
	return plan
}
