package patch

import (
	"git-codex-patch/patch/overlay"
	"git-codex-patch/patch/parallel"
)

// Hunks are planned one after the other, since each sees the results of those before it. The work in
// this file is done beforehand, in parallel or in one batch. Failures are left for each hunk's own turn.

// earlyEdit is an update that was computed ahead of its turn, on the original file.
type earlyEdit struct {
	node   *overlay.Node // nil if there is none
	result edited
}

// editEarly computes the updates of the files that no earlier hunk names. It leaves those that have many for a series.
func (p *planner) editEarly() {
	p.earlyEdits = make([]earlyEdit, len(p.hunks))
	nodes := make([]*overlay.Node, len(p.hunks)) // nil where the path is refused
	for i := range p.hunks {
		hunk := &p.hunks[i]
		if node, err := p.lookup(hunk, hunk.Path, overlay.FinalLink(hunk.Op == Update)); err == nil {
			nodes[i] = node
		}
	}
	p.updates = p.findSeries(nodes)

	named := map[*overlay.Node]bool{}
	for i, node := range nodes {
		if node == nil || named[node] {
			continue
		}
		named[node] = true
		if p.isEdit(&p.hunks[i]) && node.Was() == overlay.Regular && p.updates[node] == nil {
			p.earlyEdits[i].node = node
		}
	}

	_ = parallel.Limited(len(p.hunks), p.opts.Workers, func(i int) error {
		early := &p.earlyEdits[i]
		if early.node == nil {
			return nil
		}
		if file, err := p.tree.Original(early.node); err == nil {
			early.result = edit(file, p.hunks[i].Chunks, p.rules.forHunk(&p.hunks[i]))
		} else {
			early.node = nil
		}
		return nil
	})
}

// isEdit reports whether hunk has to read its file.
func (p *planner) isEdit(hunk *Hunk) bool { return hunk.Op == Update && p.rules.edits(hunk.Chunks) }

// takeEarlyEdit returns hunk i's early edit, if it is of the file that node still holds.
func (p *planner) takeEarlyEdit(i int, node *overlay.Node) (result edited, ok bool) {
	early := p.earlyEdits[i]
	p.earlyEdits[i] = earlyEdit{} // so that the content is not held longer than the tree holds it
	return early.result, early.node == node && !node.IsTouched()
}

// findRecoverable asks the caller once about all the files that an Add or a Move would overwrite.
func (p *planner) findRecoverable() *Error {
	if p.rules.overwrites || p.opts.Recoverable == nil {
		return nil
	}
	inTheWay := map[string]*File{}
	for i := range p.hunks {
		if node, file := p.overwrittenBy(&p.hunks[i]); file != nil {
			inTheWay[node.Path()] = file
		}
	}
	if len(inTheWay) == 0 {
		return nil
	}
	recoverable, err := p.opts.Recoverable(inTheWay)
	if err != nil {
		return &Error{Code: CodeIO, Message: err.Error(), Err: err}
	}
	p.recoverable = recoverable
	return nil
}

// overwrittenBy returns the readable file that stood, before the patch, where hunk adds one or moves one to.
func (p *planner) overwrittenBy(hunk *Hunk) (*overlay.Node, *File) {
	destination := hunk.MoveTo
	if hunk.Op == Add {
		destination = hunk.Path
	}
	if destination == "" {
		return nil, nil
	}
	node, err := p.lookup(hunk, destination, overlay.KeepLink)
	if err != nil || node.Real().Was() != overlay.Regular {
		return nil, nil
	}
	file, _ := p.tree.Original(node.Real())
	return node.Real(), file
}
