package patch

import (
	"context"
	"slices"

	"git-codex-patch/patch/folders"
)

// Rollback takes back what Write made, and returns what is left changed.
func (p *Plan) Rollback() (*Delta, error) {
	rolledBack, err := p.takeBack(func(*write) bool { return true })
	if err != nil {
		return p.outcome(rolledBack), err
	}
	return p.outcome(rolledBack), nil
}

// takeBack reverses the chosen writes, newest first, as far as it can.
func (p *Plan) takeBack(chosen func(*write) bool) (tried bool, failure *Error) {
	var undo []*write
	reverse := map[*write]*write{}
	for _, w := range slices.Backward(p.writes) {
		if w.made && chosen(w) && !identical(w.disk, w.After) {
			reverse[w] = &write{Transition: Transition{Path: w.Path, Hunk: w.Hunk}, disk: w.After, listed: w.listed}
			if w.disk != nil {
				reverse[w].After = w.disk.WithMode(w.disk.Mode)
			}
			undo = append(undo, reverse[w])
		}
	}
	for w, back := range reverse {
		for _, blocker := range w.blockers {
			if other := reverse[blocker]; other != nil {
				other.blockers = append(other.blockers, back)
			}
		}
	}
	for _, back := range undo {
		back.tempDir = p.nearestFolder(back.Path)
		w := &writer{Plan: p, writes: append(slices.Clone(back.blockers), back), keep: p.Folders}
		if err := w.run(context.Background(), true); err != nil && failure == nil {
			err.Message = "could not roll back: " + err.Message
			failure = err
		}
	}
	for w, back := range reverse {
		w.made = !back.made
		if back.made && w.disk != nil {
			w.disk = back.After // the same content, in a new file
		}
	}
	return len(undo) > 0, failure
}

func (p *Plan) nearestFolder(name string) (nearest string) {
	for dir := range folders.Above(name) {
		if !folders.Exists(p.fs.Lstat, dir) {
			nearest = ""
		} else if nearest == "" {
			nearest = dir
		}
	}
	return nearest
}
