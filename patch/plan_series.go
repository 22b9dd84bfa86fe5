package patch

import "git-codex-patch/patch/overlay"

// shortestSeries is how many hunks for one file it takes for a [series] to pay.
const shortestSeries = 6

// updates are the hunks that edit one file in place.
type updates struct {
	ahead []*Hunk // from the one that is being planned on
	// open is set while the tree holds the file as it was before the series. It must be closed before that is read.
	open *series
}

// findSeries returns the updates of each file that has many. nodes has the file of each hunk, or nil.
func (p *planner) findSeries(nodes []*overlay.Node) map[*overlay.Node]*updates {
	inPlace := map[*overlay.Node][]*Hunk{}
	for i, node := range nodes {
		if hunk := &p.hunks[i]; node != nil && p.isEdit(hunk) && hunk.MoveTo == "" {
			inPlace[node.Real()] = append(inPlace[node.Real()], hunk)
		}
	}
	found := map[*overlay.Node]*updates{}
	for node, hunks := range inPlace {
		if len(hunks) >= shortestSeries {
			found[node] = &updates{ahead: hunks}
		}
	}
	return found
}

// editInSeries applies hunk to file, which is at node, if it is one of many for that file.
func (p *planner) editInSeries(hunk *Hunk, node *overlay.Node, file *File) (result edited, ok bool) {
	all := p.updates[node]
	if all == nil || len(all.ahead) == 0 || all.ahead[0] != hunk {
		return edited{}, false
	}
	if all.open == nil && len(all.ahead) >= shortestSeries {
		all.open = openSeries(file, all.ahead, p.rules)
		if all.open == nil {
			all.ahead = nil // or each of them would read the file once more, only to be declined
			return edited{}, false
		}
	}
	all.ahead = all.ahead[1:]
	if all.open == nil {
		return edited{}, false
	}
	return all.open.edit(hunk.Chunks, p.rules.forHunk(hunk))
}

// closeSeries brings the tree's file at node up to date.
func (p *planner) closeSeries(node *overlay.Node) {
	all := p.updates[node]
	if all == nil || all.open == nil {
		return
	}
	p.tree.Amend(node, all.open.close())
	all.open = nil
}
