package stage

import (
	"context"

	"git-codex-patch/patch"
	"git-codex-patch/patch/folders"
)

// reconcile leaves out the decisions that cannot stand without one that is left out.
// Each such change can call for another, as in a chain of moves, so it repeats until there is none.
func (d decider) reconcile(ctx context.Context, decisions Decisions) {
	for changed := true; changed; {
		changed = d.keepMovesWhole(ctx, decisions) || d.avoidFolderClashes(decisions)
	}
}

// keepMovesWhole leaves out one end of a move if the other is left out, since half a move would read as a deletion or a copy.
func (d decider) keepMovesWhole(ctx context.Context, decisions Decisions) (changed bool) {
	for _, move := range d.basis.Changes.List {
		if move.From == "" {
			continue
		}
		sourceIsOut := decisions[move.From].Reason != ""
		destinationIsOut := decisions[move.Path].LeftOut() != ""
		if sourceIsOut && !destinationIsOut {
			d.followSource(move, decisions)
			changed = true
		}
		if destinationIsOut && !sourceIsOut && d.followDestination(ctx, move, decisions) {
			changed = true
		}
	}
	return changed
}

// followSource handles a move whose old path is left out.
func (d decider) followSource(move patch.Transition, decisions Decisions) {
	reason := decisions[move.From].Reason
	// a moves to b, and an untracked file takes the name a. Only that file stays out; to git, a is now empty.
	if d.isTakenOver(move.From) && reason.isAboutUnknownFile() {
		decisions[move.From] = Decision{NewcomerReason: reason}
		return
	}
	decisions[move.Path] = Decision{Reason: reason}
}

// followDestination handles a move whose new path is left out.
func (d decider) followDestination(ctx context.Context, move patch.Transition, decisions Decisions) (changed bool) {
	reason := decisions[move.Path].LeftOut()
	wasTracked := d.target[move.From] != nil

	// As with git add, a move to an ignored path is staged as a removal, unless that takes the user's edits too.
	if reason == Ignored && wasTracked {
		if !d.hasEditsToHoldBack(ctx, move.From) {
			return false
		}
		source := decisions[move.From]
		source.Reason = Overlap
		decisions[move.From] = source
		return true
	}
	// Git never knew the file that left, so the one that takes its name is simply new.
	if !wasTracked && reason.isAboutUnknownFile() && d.isTakenOver(move.From) {
		return false
	}
	decisions[move.From] = Decision{Reason: reason}
	return true
}

// isTakenOver reports whether another file takes a path that one has left.
func (d decider) isTakenOver(path string) bool { return d.basis.Changes.At(path).After != nil }

func (d decider) hasEditsToHoldBack(ctx context.Context, path string) bool {
	if d.isExact {
		return false
	}
	return !d.basis.Options.WholeFiles && !d.basis.IsStagedAs(ctx, path, d.basis.Changes.At(path).Before, d.target[path])
}

// avoidFolderClashes leaves out a new file a while git keeps a/b, and a/b while it keeps a.
// Making room would stage a deletion that is the user's and not the patch's.
func (d decider) avoidFolderClashes(decisions Decisions) (changed bool) {
	var staying []string
	isStaying := make(map[string]bool, len(d.target))
	for path, entry := range d.target {
		decision, touched := decisions[path]
		isRemoved := touched && decision.removesEntry()
		if entry != nil && !isRemoved {
			staying = append(staying, path)
			isStaying[path] = true
		}
	}
	isFolder := folders.Holding(staying)

	for path, decision := range decisions {
		if !decision.setsEntry() || d.target[path] != nil {
			continue
		}
		clashes := isFolder[path]
		for dir := range folders.Above(path) {
			clashes = clashes || isStaying[dir]
		}
		if clashes {
			decisions[path] = Decision{Reason: Overlap}
			changed = true
		}
	}
	return changed
}
