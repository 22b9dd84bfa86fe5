package model

import (
	"fmt"
	"slices"

	"git-codex-patch/patch"
)

// claim is whether an application still owns an edit.
type claim int

const (
	claimed claim = iota
	forgotten
	undone
	doubtful // it was selected for undo or forget while it was not plainly there, or its file was in disguise
)

// edit is a run of lines that an application changed, or a file that it added, deleted or moved.
type edit struct {
	run
	app           *application
	op            patch.Op
	path, from    string   // from differs for a move
	before, after []string // the whole file
	claim         claim

	wasGone         bool // at some time it was in a commit, or may have been absent
	committedByTool bool
	gitHad          set // the removed lines that were in the index or in HEAD, at the time or since
}

func (e *edit) String() string { return fmt.Sprintf("%s %s -%v +%v", e.op, e.path, e.removed, e.added) }

// mayBeClaimed is false if its lines count as the user's.
func (e *edit) mayBeClaimed() bool { return e.claim == claimed || e.claim == doubtful }

// wholeIn reports whether a version has the edit just as it was made.
func (e *edit) wholeIn(v version) bool {
	switch {
	case e.op == patch.Move:
		return v.has(e.path) && !v.has(e.from) && v.lines.hasAny(e.after)
	case v.lines.hasAny(e.removed):
		return false
	case e.op == patch.Delete:
		return len(v.kin(e.path)) == 0
	case len(e.added) == 0:
		return v.lines.hasAny(e.after)
	default:
		return v.lines.hasAll(e.added)
	}
}

// application is a patch that was applied.
type application struct {
	id, step int
	label    string
	edits    []*edit
	before   snapshot
	stopped  *draft // the hunks that were applied, if a later one failed
}

// String is the same in a shrunk history, which the id is not.
func (a *application) String() string { return fmt.Sprint("step", a.step) }

// undoing is an undo that was done.
type undoing struct {
	id            int
	claims        map[*edit]claim // of the selected edits, as they were
	before, after snapshot
	redone        bool
}

// ledger is what the model remembers.
type ledger struct {
	applications []*application
	undoings     []*undoing
	undoIDs      map[int]bool        // also of those that undid an undo
	typedOver    map[string][]string // what the user put in the place of a line
	everTracked  set                 // the families that the index has had
	everInHead   set                 // lines
}

func newLedger() ledger {
	return ledger{undoIDs: map[int]bool{}, typedOver: map[string][]string{}, everTracked: set{}, everInHead: set{}}
}

func (l *ledger) allEdits() []*edit {
	var edits []*edit
	for _, app := range l.applications {
		edits = append(edits, app.edits...)
	}
	return edits
}

func (l *ledger) editsOfFamily(path string) []*edit {
	return filter(l.allEdits(), func(e *edit) bool { return family(e.path) == family(path) })
}

// successors are the later edits that have changed what e made.
func (l *ledger) successors(e *edit) []*edit {
	family := l.editsOfFamily(e.path)
	return filter(family[slices.Index(family, e)+1:], func(later *edit) bool {
		takesFile := later.op == patch.Delete || (later.op == patch.Move && e.op == patch.Move)
		return later.mayBeClaimed() && (takesFile || setOf(later.removed).hasAny(e.added))
	})
}

// isPrivate reports whether an edit is to an ignored or untracked file that the user has never given to git.
func (l *ledger) isPrivate(e *edit) bool {
	return !startsPublic(e.path) && !l.everTracked[family(e.path)]
}

func (l *ledger) noteTyping(change run) {
	for _, line := range change.removed {
		l.typedOver[line] = change.added
	}
}

// observe notes what later steps depend on. It is called after each one.
func (l *ledger) observe(now snapshot) {
	l.everInHead.add(now.head.lines.sorted())
	for _, path := range now.index.paths() {
		l.everTracked[family(path)] = true
	}
	for _, e := range l.allEdits() {
		e.noteWhatGitHas(now)
		if e.mayBeClaimed() && l.states(e, now)&(absent|committed) != 0 {
			e.wasGone = true
		}
		// Once it is back whole, as after a soft reset, it can be rewritten like any other.
		if e.wholeIn(now.worktree) && !e.wholeIn(now.head.version) {
			e.committedByTool = false
		}
		if e.claim == claimed && l.isDisguised(e, now) {
			e.claim = doubtful
		}
	}
}

// isDisguised reports whether content cannot tell which file is the edit's. Either two files go by its names,
// or the user has moved it and then git has lost sight of that, or it is no longer half the same.
func (l *ledger) isDisguised(e *edit, now snapshot) bool {
	kin := now.worktree.kin(e.path)
	if len(kin) != 1 {
		// To HEAD, a file that is deleted under the user's new name for it was never there.
		isUsersName := !now.head.has(e.path) && len(now.head.kin(e.path)) > 0
		return len(kin) > 1 || e.op == patch.Delete && isUsersName && !l.isNamedByPatch(e.path)
	}
	if kin[0] == e.path || l.isNamedByPatch(kin[0]) {
		return false
	}
	lines := now.worktree.files[kin[0]]
	shared := len(setOf(lines).among(e.after))
	return !now.index.has(kin[0]) || 2*shared < max(len(lines), len(e.after))
}

// isNamedByPatch reports whether a patch has moved a file to or from path.
func (l *ledger) isNamedByPatch(path string) bool {
	return slices.ContainsFunc(l.editsOfFamily(path), func(e *edit) bool { return e.op == patch.Move && (e.from == path || e.path == path) })
}

func (e *edit) noteWhatGitHas(now snapshot) {
	e.gitHad.add(now.index.lines.among(e.removed))
	e.gitHad.add(now.head.lines.among(e.removed))
}

func addedBy(edits []*edit) set {
	lines := set{}
	for _, e := range edits {
		lines.add(e.added)
	}
	return lines
}

func removedBy(edits []*edit) set {
	lines := set{}
	for _, e := range edits {
		lines.add(e.removed)
	}
	return lines
}

func union(sets ...set) set {
	all := set{}
	for _, s := range sets {
		all.add(s.sorted())
	}
	return all
}
