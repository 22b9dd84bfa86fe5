package patch

import (
	"cmp"
	"io/fs"
	"slices"
	"sync/atomic"

	"github.com/go-git/go-billy/v5"

	"git-codex-patch/patch/fsfile"
)

// Plan is what a patch will do, computed in memory.
type Plan struct {
	// Delta is what Write will do if the filesystem does not fail.
	Delta
	// Errors holds every hunk that fails. The hunks before the first still apply,
	// unless the plan is atomic or a path is refused.
	Errors Errors
	Notes  []Note
	// Paths holds, for each hunk, the paths that it touches or would touch.
	Paths [][]string
	// Folders holds the existing folders that gain or lose a file, with their
	// permissions, so that [Restore] can tell them from those the patch made.
	Folders map[string]fs.FileMode
	// FolderAccess holds the owners and ACLs of the same folders.
	FolderAccess map[string]*fsfile.Access
	// TempPrefix starts the name of each temporary folder that Write makes beside its targets.
	TempPrefix string

	fs     billy.Filesystem
	opts   Options
	writes []*write
	keep   map[string]fs.FileMode
	// unsettled is set when an I/O error leaves the state of some file unknown.
	unsettled atomic.Bool
}

// Err returns the plan's [Errors], or nil.
func (p *Plan) Err() error { return p.Errors.orNil() }

// NewPlan decides what patch does to fsys. It only reads.
func NewPlan(fsys billy.Filesystem, patch *Patch, opts Options) *Plan {
	p := &planner{opts: &opts, hunks: patch.Hunks, tree: newTree(fsys, opts), blocked: map[*node]bool{}}
	plan := newEmptyPlan(fsys, opts)
	err := p.resume()
	if err == nil {
		err = p.readAhead()
	}
	if err != nil {
		plan.Errors = Errors{err}
	}
	applied, refused := 0, err != nil
	for i := 0; i < len(p.hunks) && err == nil; i++ {
		p.paths = nil
		notes, errs := p.planHunk(i)
		plan.Paths = append(plan.Paths, p.paths)
		for _, err := range errs {
			err.Hunk, err.Path, err.PatchLine = i+1, cmp.Or(err.Path, p.hunks[i].Path), cmp.Or(err.PatchLine, p.hunks[i].Line)
			refused = refused || err.Code == CodeOutside || err.Code == CodeProtected || err.Code == CodeBadPath
		}
		if len(plan.Errors) == 0 && len(errs) > 0 {
			// Later hunks are still planned, but only to find their errors.
			plan.take(p.tree)
		}
		if plan.Errors = append(plan.Errors, errs...); len(plan.Errors) == 0 {
			applied++
			for _, note := range notes {
				plan.Notes = append(plan.Notes, Note{p.hunks[i].Path, note})
			}
		}
	}
	if len(plan.Errors) == 0 {
		plan.take(p.tree)
	} else if refused || opts.Atomic || applied == 0 {
		plan.writes, plan.Notes, applied = nil, nil, 0
	}
	plan.Delta = deltaOf(plan.writes, func(*write) bool { return true })
	for hunk := applied + 1; hunk <= len(p.hunks); hunk++ {
		plan.Pending = append(plan.Pending, hunk)
	}
	if dir, err := p.tree.resolve(opts.Dir, true); err == nil {
		// Like git, never remove the current folder.
		plan.keep = map[string]fs.FileMode{dir.path: 0}
	}
	return plan
}

func newEmptyPlan(fsys billy.Filesystem, opts Options) *Plan {
	return &Plan{
		Delta: Delta{Exact: true}, fs: fsys, opts: opts, TempPrefix: newTempPrefix(),
		Folders: map[string]fs.FileMode{}, FolderAccess: map[string]*fsfile.Access{},
	}
}

// take makes the state of t the plan's target: one write per path that differs.
func (p *Plan) take(t *tree) {
	nodes := slices.Clone(t.touched)
	slices.SortStableFunc(nodes, func(a, b *node) int { return a.hunk - b.hunk })
	for _, n := range t.resumed {
		if n.hunk == 0 {
			nodes = append(nodes, n)
		}
	}
	writes := make(map[*node]*write, len(nodes))
	for _, n := range nodes {
		w := &write{Transition: Transition{Path: n.path, Before: n.before, After: n.after, Replaced: n.replaced, Hunk: n.hunk}, disk: n.before}
		if n.resumed {
			w.disk = n.disk
		}
		if n.hunk == 0 {
			w.After = n.before
		}
		if w.After != nil {
			// Its own copy, because writing sets its Stat.
			w.After = w.After.WithStat(w.After.Stat)
		}
		writes[n] = w
	}
	for _, n := range nodes {
		w := writes[n]
		if source := writes[n.origin]; source != nil && source != w && w.After != nil {
			w.From, w.source, source.destination = source.Path, source, w
		}
		orderAround(n, writes)
		p.locate(n, w, t)
		p.writes = append(p.writes, w)
	}
}

// orderAround makes n's write wait for the removals that make room for it, and
// the writes that need n's room wait for n.
func orderAround(n *node, writes map[*node]*write) {
	w := writes[n]
	for _, twin := range n.twins {
		if other := writes[twin]; other != nil && w.After != nil {
			w.blockers = append(w.blockers, other)
		}
	}
	w.alone = n.lookalike
	for parent := n.parent; parent.parent != nil; parent = parent.parent {
		w.alone = w.alone || parent.lookalike
		for _, spelling := range append([]*node{parent}, parent.twins...) {
			switch above := writes[spelling]; {
			case above == nil:
			case w.After != nil: // a file gives way to a folder
				w.blockers = append(w.blockers, above)
			case above.After != nil: // a folder gives way to a file
				above.blockers = append(above.blockers, w)
			}
		}
	}
}

// locate finds the folders around n that exist already.
func (p *Plan) locate(n *node, w *write, t *tree) {
	if n.info != nil {
		w.listed = n.listed
	}
	for parent := n.parent; parent != t.root; parent = parent.parent {
		if parent.info == nil || !parent.info.IsDir() {
			continue
		}
		w.tempDir = cmp.Or(w.tempDir, parent.path)
		_, noted := p.Folders[parent.path]
		if !noted && (w.Before == nil || w.After == nil) {
			p.Folders[parent.path] = parent.info.Mode() & fsfile.KeptModeBits
			p.FolderAccess[parent.path], _ = fsfile.ReadAccess(p.fs, parent.path, parent.info) // without it, the mode still comes back
		}
	}
}
