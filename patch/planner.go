package patch

import (
	"slices"

	"github.com/go-git/go-billy/v5"

	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/overlay"
)

// planner plays the hunks of a patch onto a tree.
type planner struct {
	fs    billy.Filesystem
	tree  *overlay.Tree
	hunks []Hunk
	opts  Options
	rules policy

	earlyEdits  []earlyEdit                // by hunk
	updates     map[*overlay.Node]*updates // of each file that has many
	recoverable map[string]bool            // the files that may be overwritten without Force
	// blocked holds the paths that a failed hunk would have made or removed. What
	// a later hunk finds there says nothing about that hunk. It also holds each file that has failed too often.
	blocked      map[*overlay.Node]bool
	failures     map[*overlay.Node]int // how many hunks have failed on each file
	missingFiles int                   // how many the hunks have failed to find

	damage      damageByChunk // that the chunks have shown so far
	repairNotes [][]string    // by hunk, if the hunks are a repaired copy
}

func newPlanner(fsys billy.Filesystem, hunks []Hunk, opts Options) *planner {
	spelling := overlay.Spelling(opts.Host.Spelling)
	if len(opts.Host.Resume) > 0 {
		spelling = overlay.SpelledAsIn(pathsOf(opts.Host.Resume), spelling)
	}
	tree := overlay.New(fsys, overlay.Options{Protected: opts.Protected, Spelling: spelling, Precompose: opts.Host.Precompose})
	return &planner{
		fs: fsys, tree: tree, hunks: hunks, opts: opts, rules: policyOf(opts),
		blocked: map[*overlay.Node]bool{}, failures: map[*overlay.Node]int{}, damage: damageByChunk{},
	}
}

// planAndRepair plans hunks. If that shows them to be damaged, it plans a repaired copy in their place, which gives what
// the clean patch would have. One kind of damage can hide another, as non-breaking spaces do a space after the sign.
func planAndRepair(fsys billy.Filesystem, hunks []Hunk, opts Options) draft {
	const mostRepairs = 3
	notes := make([][]string, len(hunks))
	for round := 0; ; round++ {
		p := newPlanner(fsys, hunks, opts)
		p.repairNotes = notes
		planned := p.planAll()
		if !p.rules.repairs || round == mostRepairs {
			return planned
		}
		var more [][]string
		if hunks, more = repair(hunks, p.damage); hunks == nil {
			return planned
		}
		for i := range notes {
			notes[i] = append(notes[i], more[i]...)
		}
	}
}

// planAll keeps the hunks before the first that fails. The later ones are still planned, but only to find their errors.
func (p *planner) planAll() draft {
	if err := p.prepare(); err != nil {
		return draft{errs: Errors{err}, pending: p.hunksAfter(0)}
	}

	var d draft
	applied := 0
	for applied < len(p.hunks) {
		d = d.with(p.planHunk(applied))
		if len(d.errs) > 0 {
			break
		}
		applied++
	}
	for node := range p.updates {
		p.closeSeries(node)
	}
	d.steps, d.folders = p.tree.Steps()
	for later := applied + 1; later < len(p.hunks); later++ {
		d = d.with(p.planHunk(later))
	}

	nothingApplies := p.opts.Atomic || applied == 0 || slices.ContainsFunc(d.errs, refusesWholePatch)
	if len(d.errs) > 0 && nothingApplies {
		return draft{errs: d.errs, paths: d.paths, pending: p.hunksAfter(0)}
	}
	d.pending = p.hunksAfter(applied)
	d.keep = p.currentFolder()
	return d
}

// with adds the next hunk's result. Only the hunks that will apply get their notes.
func (d draft) with(result hunkResult) draft {
	d.paths = append(d.paths, result.paths)
	d.errs = append(d.errs, result.errs...)
	if len(d.errs) == 0 {
		d.notes = append(d.notes, result.notes...)
	}
	return d
}

func (p *planner) prepare() *Error {
	rewindings := make([]overlay.Rewinding, len(p.opts.Host.Resume))
	for i, t := range p.opts.Host.Resume {
		rewindings[i] = overlay.Rewinding{Path: t.Path, Before: t.Before, OnDisk: t.After}
	}
	if failure := p.tree.Rewind(rewindings); failure != nil {
		return errorOf(failure)
	}
	p.editEarly()
	return p.findRecoverable()
}

// refusesWholePatch reports whether err suggests that the patch was meant for another place, so that none of it is safe.
func refusesWholePatch(err *Error) bool {
	return err.Code == CodeOutside || err.Code == CodeProtected || err.Code == CodeBadPath
}

// hunksAfter numbers the hunks that follow the first count.
func (p *planner) hunksAfter(count int) (numbers []int) {
	for number := count + 1; number <= len(p.hunks); number++ {
		numbers = append(numbers, number)
	}
	return numbers
}

// currentFolder is never removed, even if the patch empties it, since the user's shell may be in it.
func (p *planner) currentFolder() map[string]fsfile.Folder {
	dir, failure := p.tree.Resolve(p.opts.Dir, overlay.FollowLink)
	if failure != nil {
		return nil
	}
	return map[string]fsfile.Folder{dir.Path(): {}}
}
