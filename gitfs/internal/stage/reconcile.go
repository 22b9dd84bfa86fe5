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

func (d decider) keepMovesWhole(ctx context.Context, decisions Decisions) (changed bool) {
	for _, t := range d.basis.Changes.List {
		if t.From == "" {
			continue
		}
		if path, revised, ok := d.reviseMove(ctx, t, decisions); ok {
			decisions[path] = revised
			changed = true
		}
	}
	return changed
}

// reviseMove leaves out one end of the move t if the other is left out, since half a
// move would read as a deletion or a copy. ok is false if both can stay as they are.
func (d decider) reviseMove(ctx context.Context, t patch.Transition, decisions Decisions) (path string, revised Decision, ok bool) {
	source := decisions[t.From]
	destinationReason := decisions[t.Path].LeftOut()
	sourceWasTracked := d.target[t.From] != nil
	anotherTakesSource := d.basis.Changes.At(t.From).After != nil

	if source.Reason != "" {
		if destinationReason != "" {
			return "", Decision{}, false
		}
		// a moves to b, and an untracked file takes the name a. Only that file stays out; to git, a is now empty.
		if anotherTakesSource && source.Reason.isAboutUnknownFile() {
			return t.From, Decision{NewcomerReason: source.Reason}, true
		}
		return t.Path, Decision{Reason: source.Reason}, true
	}

	switch {
	case destinationReason == "":
		return "", Decision{}, false
	case destinationReason == Ignored && sourceWasTracked:
		// As with git add, a move to an ignored path is staged as a removal, unless that takes the user's edits too.
		source.Reason = Overlap
		return t.From, source, d.hasEditsToHoldBack(ctx, t.From)
	case anotherTakesSource && !sourceWasTracked && destinationReason.isAboutUnknownFile():
		// Git never knew the file that left, so the one that takes its name is simply new.
		return "", Decision{}, false
	}
	return t.From, Decision{Reason: destinationReason}, true
}

func (d decider) hasEditsToHoldBack(ctx context.Context, path string) bool {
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
