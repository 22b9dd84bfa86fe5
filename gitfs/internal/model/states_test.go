package model

import (
	"slices"

	"git-codex-patch/gitfs"
	"git-codex-patch/patch"
)

// states is the set of states that would be true to report. There are several where the rules leave a choice.
type states int

// In rising order: an application has the highest state that any of its edits has.
const (
	absent states = 1 << iota
	committed
	uncommitted
	rewritten

	anyState = absent | committed | uncommitted | rewritten
)

var stateNames = map[states]gitfs.State{
	absent: gitfs.Absent, committed: gitfs.Committed, uncommitted: gitfs.Uncommitted, rewritten: gitfs.Rewritten,
}

// when is s if the condition holds, and else empty.
func (s states) when(condition bool) states {
	if condition {
		return s
	}
	return 0
}

// states reads an edit's state from where its lines are.
func (l *ledger) states(e *edit, now snapshot) states {
	if e.claim == doubtful {
		return anyState
	}
	var own states
	switch {
	case e.op == patch.Move:
		own = moveStates(e, now)
	case len(e.added) == 0:
		own = removalStates(e, now) | absent.when(l.isRemovedAgain(e))
	case now.head.past.hasAny(e.added):
		own = statesOnceCommitted(e, now)
	default:
		own = l.statesNeverCommitted(e, now)
	}
	if !e.wholeIn(now.worktree) || len(e.added) == 0 {
		for _, later := range l.successors(e) {
			own |= l.states(later, now)
		}
	}
	if e.committedByTool && !e.wholeIn(now.worktree) {
		return own&^rewritten | absent.when(own&rewritten != 0)
	}
	return own
}

func moveStates(e *edit, now snapshot) states {
	switch {
	case now.head.has(e.path) && !now.head.has(e.from) && now.head.lines.hasAny(e.after):
		return committed
	case now.head.past[e.path] || !now.head.has(e.from):
		return anyState
	case e.wholeIn(now.worktree):
		return uncommitted
	case now.worktree.has(e.from) && now.worktree.lines.hasAny(e.after) && !now.worktree.has(e.path):
		return absent
	default:
		return anyState &^ committed
	}
}

func removalStates(e *edit, now snapshot) states {
	inHead := now.head.lines.hasAny(e.removed)
	heldOnce := now.head.past.hasAny(e.removed)
	commitMayHaveIt := committed.when(!now.head.lines.hasAll(e.removed) || removedSince(e, now))
	switch {
	case now.worktree.lines.hasAll(e.removed):
		// They may have come back after the commit that removed them.
		return absent | commitMayHaveIt.when(heldOnce)
	case now.worktree.lines.hasAny(e.removed):
		return absent | uncommitted | rewritten | commitMayHaveIt
	case inHead && e.wholeIn(now.worktree) && len(strangers(e, now.worktree)) == 0:
		return uncommitted | committed.when(removedSince(e, now))
	case inHead:
		return absent | uncommitted | rewritten | committed.when(removedSince(e, now))
	case heldOnce && e.app.before.head.lines.hasAll(e.removed):
		// Where the whole file has gone, the lines may have gone with it and not through this edit.
		fileIsGone := len(now.head.kin(e.path)) == 0
		if e.op == patch.Delete {
			return committed | absent.when(!now.head.past[e.path]) | anyState.when(!fileIsGone)
		}
		return committed | (absent | uncommitted).when(fileIsGone)
	case e.wholeIn(now.worktree) && len(strangers(e, now.worktree)) == 0 && !e.wasGone:
		return committed | uncommitted
	default:
		return anyState
	}
}

// isRemovedAgain reports whether the edit's lines came back, and a later one removed them. They may be gone on that one's account.
func (l *ledger) isRemovedAgain(e *edit) bool {
	family := l.editsOfFamily(e.path)
	return removedBy(family[slices.Index(family, e)+1:]).hasAny(e.removed)
}

// removedSince reports whether a commit of the branch that is newer than the edit lacks all the lines that it removed.
func removedSince(e *edit, now snapshot) bool {
	for id, files := range now.head.ancestry {
		if _, isOlder := e.app.before.head.ancestry[id]; !isOlder && !files.lines.hasAny(e.removed) {
			return true
		}
	}
	return false
}

// statesOnceCommitted is for an edit of which some new line is in a commit of the branch.
func statesOnceCommitted(e *edit, now snapshot) states {
	if e.wholeIn(now.head.version) {
		// A file that the user has moved twice may be lost sight of.
		return committed | absent.when(!now.head.past[e.path] && !now.head.past[e.from])
	}
	waiting := now.head.lines.lacking(now.worktree.lines.among(e.added))
	for _, files := range now.head.ancestry {
		if e.wholeIn(files) {
			return committed | uncommitted.when(len(waiting) > 0)
		}
	}
	if e.wholeIn(now.worktree) && !now.head.past.hasAll(waiting) {
		return uncommitted
	}
	isSettled := len(waiting) == 0 && now.head.lines.hasAny(e.added) && !now.head.lines.hasAny(e.removed)
	if isSettled && len(strangers(e, now.worktree)) == 0 {
		return committed
	}
	return anyState
}

func (l *ledger) statesNeverCommitted(e *edit, now snapshot) states {
	if e.wholeIn(now.worktree) {
		return uncommitted
	}
	others := strangers(e, now.worktree)
	uncommittedOthers := now.head.lines.lacking(others)
	headsLinesStand := len(uncommittedOthers) == 0 && !lacksLinesOfHead(e, now)
	switch {
	case !e.wasGone && l.isTypedOver(e, now):
		return rewritten
	case now.worktree.lines.hasAny(e.added):
		isDisturbed := len(others) > 0 || now.worktree.lines.hasAny(e.removed)
		return uncommitted | rewritten.when(isDisturbed) | absent.when(e.wasGone)
	case headsLinesStand:
		// An ignored or untracked file has no lines in HEAD to go by.
		return absent | (uncommitted | rewritten).when(!now.head.lines.hasAll(e.removed) && !now.worktree.lines.hasAll(e.removed))
	default:
		return absent | rewritten | uncommitted.when(len(e.removed) > 0 && !now.worktree.lines.hasAll(e.removed))
	}
}

// isTypedOver reports whether lines that the user typed over the edit's still stand, uncommitted.
func (l *ledger) isTypedOver(e *edit, now snapshot) bool {
	return slices.ContainsFunc(now.worktree.lines.lacking(e.added), func(line string) bool {
		// Typing that also replaced other lines may be meant for those.
		typed := l.typedOver[line]
		return len(typed) > 0 && now.worktree.lines.hasAll(typed) && !now.head.past.hasAny(typed)
	})
}

// lacksLinesOfHead reports whether the worktree lacks a line that HEAD has at the edit's place.
func lacksLinesOfHead(e *edit, now snapshot) bool {
	for _, path := range now.head.kin(e.path) {
		if !now.worktree.lines.hasAll(place(e, now.head.files[path], now.worktree.lines)) {
			return true
		}
	}
	return false
}

// place returns the lines of a file that are at the edit's place: between the nearest of its old neighbours
// that are in the file, and among the landmarks.
func place(e *edit, lines []string, landmarks set) []string {
	isLandmark := func(line string) bool { return landmarks[line] && slices.Contains(lines, line) }
	above := filter(e.before[:e.start], isLandmark)
	below := filter(e.before[e.start+len(e.removed):], isLandmark)
	start, end := 0, len(lines)
	if len(above) > 0 {
		start = slices.Index(lines, above[len(above)-1]) + 1
	}
	if len(below) > 0 {
		end = slices.Index(lines, below[0])
	}
	return lines[start:max(start, end)]
}

// strangers are the lines at the edit's place that it neither added nor removed.
func strangers(e *edit, v version) []string {
	var found []string
	own := setOf(e.added, e.removed)
	for _, path := range v.kin(e.path) {
		found = append(found, own.lacking(place(e, v.files[path], v.lines))...)
	}
	return found
}

// applicationStates returns the states that would be true to report of an application.
func (l *ledger) applicationStates(app *application, now snapshot) []gitfs.State {
	var allowed []gitfs.State
	has := func(c claim) bool { return slices.ContainsFunc(app.edits, func(e *edit) bool { return e.claim == c }) }
	if !has(claimed) && (has(undone) || has(doubtful)) {
		allowed = append(allowed, gitfs.Undone)
	}
	if !has(claimed) && (has(forgotten) || has(doubtful)) {
		allowed = append(allowed, gitfs.Forgotten)
	}

	var possible states
	least := absent
	for _, e := range filter(app.edits, (*edit).mayBeClaimed) {
		own := l.states(e, now)
		possible |= own
		least = max(least, own&-own) // its lowest
	}
	for state := least; state <= rewritten; state *= 2 {
		if possible&state == 0 {
			continue
		}
		if app.stopped != nil && state >= uncommitted {
			allowed = append(allowed, gitfs.Stopped)
		}
		if app.stopped == nil || state != uncommitted {
			allowed = append(allowed, stateNames[state])
		}
	}
	return allowed
}
