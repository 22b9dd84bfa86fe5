package patch

import "git-codex-patch/patch/overlay"

// Delta is what was changed, or in a [Plan] what will be. It is net: a file that
// several hunks edit has one change, and one that ends as it began has none.
type Delta struct {
	// Changes has an entry per file, in the order of the hunks.
	Changes []Change
	// Transitions says the same per path, so a move has two.
	Transitions []Transition
	// Pending lists the hunks, from 1, that are not applied.
	Pending []int
	// Exact is false when an I/O error left a file's state unknown, or
	// overwritten content could not be read.
	Exact bool
	// RolledBack is set when changes were made and then all taken back.
	RolledBack bool
	// Receipt is set on a delta that [Apply] or [Plan.Write] has returned.
	Receipt *Receipt
}

// Change is what happened to one file.
type Change struct {
	// Op is Add, Delete, Update or Move. A Move may have edits too.
	Op Op
	// Path is slash-separated, from the root, with no link on the way.
	Path string
	// From is where a Move took the file from.
	From string
	// Old is the file that was at Path, or at From for a Move. It is nil for an Add.
	Old *File
	// New is the file that is at Path now. It is nil for a Delete.
	New *File
	// Overwritten is what an Add or a Move replaced, if anything.
	Overwritten *File
	// Hunk is the one that first made the change, from 1.
	Hunk int
}

// Transition is what happened at one path.
type Transition struct {
	// Path is slash-separated, from the root, with no link on the way.
	Path string
	// Before and After are nil where there is no file.
	Before, After *File
	// From is the path that After was moved from, if any.
	From string
	// Replaced is set if an Add or a Move landed on Before.
	Replaced bool
	// Hunk is the one that first made the change, from 1.
	Hunk int
}

// NewDelta returns the delta that transitions amount to. It drops those that change nothing.
func NewDelta(transitions []Transition) Delta {
	before := make(map[string]*File, len(transitions))
	for _, t := range transitions {
		before[t.Path] = t.Before
	}
	isMove := func(t Transition) bool { return t.After != nil && before[t.From] != nil }
	movedAway := map[string]bool{}
	for _, t := range transitions {
		if isMove(t) {
			movedAway[t.From] = true
		}
	}

	delta := Delta{Exact: true}
	for _, t := range transitions {
		if !isMove(t) {
			t.From = ""
		}
		if t.From == "" && !movedAway[t.Path] && t.Before.Identical(t.After) {
			continue
		}
		delta.Transitions = append(delta.Transitions, t)
		delta.Exact = delta.Exact && !t.Before.IsUnreadable()

		// A file that has moved away is told of in the change of its new path.
		displaced := t.Before
		if movedAway[t.Path] {
			displaced = nil
		}
		if displaced != nil || t.After != nil {
			delta.Changes = append(delta.Changes, changeOf(t, displaced, before[t.From]))
		}
	}
	return delta
}

// changeOf describes t, which puts an end to the file displaced, if any. moved is the file that was at t.From.
func changeOf(t Transition, displaced, moved *File) Change {
	change := Change{Path: t.Path, New: t.After, Hunk: t.Hunk}
	switch {
	case t.From != "":
		change.Op = Move
		change.From = t.From
		change.Old = moved
		change.Overwritten = displaced
	case t.After == nil:
		change.Op = Delete
		change.Old = displaced
	case displaced == nil || t.Replaced:
		change.Op = Add
		change.Overwritten = displaced
	default:
		change.Op = Update
		change.Old = displaced
	}
	return change
}

// deltaOf describes the filesystem when some of steps are made. result says which, and what file each has left.
func deltaOf(steps []*overlay.Step, result func(*overlay.Step) (after *File, made bool)) Delta {
	transitions := make([]Transition, len(steps))
	for i, step := range steps {
		t := Transition{Path: step.Path, Before: step.Before, After: step.OnDisk, Replaced: step.Replaced, Hunk: step.Hunk}
		after, made := result(step)
		if made {
			t.After = after
		}
		if made && step.Source != nil {
			if _, sourceIsGone := result(step.Source); sourceIsGone {
				t.From = step.Source.Path
			} else {
				t.Replaced = true // the file is at both paths, so this is an Add
			}
		}
		transitions[i] = t
	}
	return NewDelta(transitions)
}

func pathsOf(transitions []Transition) []string {
	paths := make([]string, len(transitions))
	for i, t := range transitions {
		paths[i] = t.Path
	}
	return paths
}
