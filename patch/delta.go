package patch

// Transition is the net effect of a patch on one path.
type Transition struct {
	Path          string // slash-separated, from the root, with no link on the way
	Before, After *File  // nil where there is no file
	From          string // the path that After was moved from, if any
	Replaced      bool   // an Add or a Move landed on Before
	Hunk          int    // the one that first made the change, from 1
}

// Change is one line of a delta.
type Change struct {
	Op          Op
	Path        string
	From        string // Move only
	Old         *File  // at Path, or at From for a Move; nil for an Add
	New         *File  // nil for a Delete
	Overwritten *File  // what an Add or a Move replaced, if anything
	Hunk        int
}

// Delta is what was really changed.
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
}

// NewDelta returns the exact delta that transitions amount to.
func NewDelta(transitions []Transition) Delta {
	delta := Delta{Exact: true}
	before := make(map[string]*File, len(transitions))
	for _, t := range transitions {
		before[t.Path] = t.Before
	}
	movedAway := map[string]bool{}
	for _, t := range transitions {
		if t.After != nil && before[t.From] != nil {
			movedAway[t.From] = true
		}
	}
	for _, t := range transitions {
		change := Change{Op: Update, Path: t.Path, New: t.After, Hunk: t.Hunk}
		if !movedAway[t.Path] {
			change.Old = t.Before
		}
		if t.After == nil || before[t.From] == nil {
			t.From = ""
		}
		switch {
		case t.From != "":
			change.Op, change.From, change.Old, change.Overwritten = Move, t.From, before[t.From], change.Old
		case !movedAway[t.Path] && identical(t.Before, t.After):
			continue
		case t.After == nil:
			change.Op = Delete
		case change.Old == nil || t.Replaced:
			change.Op, change.Old, change.Overwritten = Add, nil, change.Old
		}
		delta.Transitions = append(delta.Transitions, t)
		if change.Old != nil || change.New != nil {
			delta.Changes = append(delta.Changes, change)
		}
		if t.Before.IsUnreadable() {
			delta.Exact = false
		}
	}
	return delta
}

func identical(a, b *File) bool {
	return a.Equal(b) && (a == nil || a.Mode == b.Mode || a.Umask || b.Umask)
}

// deltaOf describes the filesystem when exactly the writes that made reports have been made.
func deltaOf(writes []*write, made func(*write) bool) Delta {
	transitions := make([]Transition, len(writes))
	for i, w := range writes {
		t := w.Transition
		if !made(w) {
			t.After, t.From = w.disk, ""
		} else if w.source != nil && !made(w.source) {
			t.From, t.Replaced = "", true // the source is still there, so this is a copy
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
