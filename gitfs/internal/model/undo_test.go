package model

import (
	"slices"
	"strings"

	"git-codex-patch/gitfs"
	"git-codex-patch/patch"
)

// undoSelection is half the time the newest application, which is what undo takes by default.
func (h *history) undoSelection() (s selection, ok bool) {
	live := filter(h.applications, func(app *application) bool { return slices.ContainsFunc(app.edits, (*edit).mayBeClaimed) })
	if len(live) == 0 {
		return s, false
	}
	if h.oneIn(2) && !h.calm {
		return h.maybeSingleEdits(h.randomUndoSelection(), gitfs.ToUndo), true
	}
	newest := live[len(live)-1]
	s = h.everything()
	s.narrowToIDs(newest.id, newest.id)
	isPlain := len(h.plainly(uncommitted, newest.edits)) == len(newest.edits)
	if isPlain && newest == h.applications[len(h.applications)-1] && len(h.undoings) == 0 {
		s.Selection, s.words = gitfs.Selection{}, ""
	}
	return s, isPlain || !h.calm
}

// randomUndoSelection draws again if it has only a pathspec that several applications match, since undo then takes just the newest.
func (h *history) randomUndoSelection() selection {
	for {
		s := h.randomSelection()
		if s.IDs != nil || s.Label != "" {
			return s
		}
		edits := h.editsOfFamily(s.Pathspecs[0])
		if edits[0].app == edits[len(edits)-1].app {
			return s
		}
	}
}

func (h *history) undo() {
	s, ok := h.undoSelection()
	if !ok {
		return
	}
	// Forcing an edit whose file is in disguise brings that file back beside the user's, and lines would no longer be unique.
	force := h.oneIn(3) && !slices.ContainsFunc(s.edits, func(e *edit) bool { return e.claim == doubtful })
	// Force also takes back an application that is forgotten altogether, which a script tests.
	force = force && slices.ContainsFunc(s.edits, (*edit).mayBeClaimed)
	present := h.presentEdits(s.edits)
	mayBeDisturbed := len(present) < len(s.edits)
	allowed := reasons{
		gitfs.CodeNothingToUndo: len(present) == 0,
		gitfs.CodeNoSuchEdits:   len(present) == 0,
		gitfs.CodeRewritten:     !force && mayBeDisturbed,
		gitfs.CodeConflict:      mayBeDisturbed || h.isTangled(s.edits),
		gitfs.CodeDepends:       h.mayDepend(s.edits),
		gitfs.CodeCommitted:     h.mayBe(committed, s.edits),
	}
	h.say("%s", s.command("undo", flag("--force", force)))
	result, err := h.tool.Undo(h.Context(), gitfs.UndoOptions{Selection: s.Selection, Force: force})
	op := h.finish("undo", err)
	if op.refused(allowed) {
		op.checkStored(nil)
		return
	}
	op.checkUndone(s.edits, present, force)
	h.recordUndo(result, op.before, s.edits, present)
	if force && h.oneIn(2) {
		h.observe(h.now)
		h.redo()
	}
}

// presentEdits are those that are whole in the worktree, and that undo must therefore take back.
func (h *history) presentEdits(edits []*edit) []*edit {
	return filter(edits, func(e *edit) bool {
		if e.claim != claimed || !e.wholeIn(h.now.worktree) {
			return false
		}
		// That lines are missing shows less than that they are there.
		isPlain := h.states(e, h.now)&(absent|rewritten) == 0 && len(strangers(e, h.now.worktree)) == 0
		return len(e.added) > 0 || isPlain
	})
}

// isTangled reports whether an edit's file has been staged with something else at its place, or needs a name that is taken.
func (h *history) isTangled(edits []*edit) bool {
	return slices.ContainsFunc(edits, func(e *edit) bool {
		if e.op == patch.Move || e.op == patch.Delete {
			return len(h.now.index.kin(e.path))+len(h.now.worktree.kin(e.path)) > 0
		}
		return len(strangers(e, h.now.index)) > 0 || h.isSplit(e) || h.hasLostItsPlace(e)
	})
}

// hasLostItsPlace reports whether the lines on both sides of a removal are gone.
func (h *history) hasLostItsPlace(e *edit) bool {
	end := e.start + len(e.removed)
	if len(e.added) > 0 || e.start == 0 || end == len(e.before) {
		return false
	}
	return !h.now.worktree.lines.hasAny([]string{e.before[e.start-1], e.before[end]})
}

// isSplit reports whether a later application has put lines between the edit's.
func (h *history) isSplit(e *edit) bool {
	return slices.ContainsFunc(addedBy(h.editsOfFamily(e.path)).among(strangers(e, h.now.worktree)), func(line string) bool {
		return len(e.added) > 0 && h.now.worktree.precedes(e.added[0], line) && h.now.worktree.precedes(line, e.added[len(e.added)-1])
	})
}

func (op operation) checkUndone(edits, present []*edit, force bool) {
	if op.now.sameAs(op.before) {
		op.fail("succeeds and changes nothing", "%v", edits)
	}
	mayLose, mayGain := addedBy(edits), removedBy(edits)
	// Where one application has changed another's lines, staging both puts only the later one's in the index.
	gitHad := setOf(op.mayEnterGit(op.everything().edits).among(mayGain.sorted()))
	var sources []version
	for _, e := range edits {
		gitHad = union(gitHad, e.gitHad)
		sources = append(sources, newVersion(map[string][]string{e.path: e.before}))
		if force && !slices.Contains(present, e) {
			mayLose.add(op.rewriteOf(e))
			mayGain.add(op.typedOverAmong(e.after))
		}
		// Force also gives up the deletion of the file.
		if force && len(op.before.worktree.kin(e.path)) == 0 {
			mayGain.add(e.before)
		}
	}
	op.checkWorktree(mayGain, mayLose)
	// A line that only the index holds could not be had back.
	onlyStaged := op.before.index.lines.without(union(op.before.worktree.lines, addedBy(edits)))
	op.checkIndex(gitHad, setOf(setOf(onlyStaged).lacking(mayLose.sorted())))
	op.checkStored(gitHad)
	op.checkOrder(sources...)
	op.checkTakenBack()

	for _, e := range edits {
		op.forbid("leaves selected lines in the worktree", op.now.worktree.lines.among(op.dueLines(e)))
	}
	for _, e := range present {
		op.forbid("does not bring back removed lines", op.now.worktree.lines.lacking(addedBy(edits).lacking(e.removed)))
		op.forbid("leaves selected lines in the index", op.now.index.lines.among(e.added))
		if e.op == patch.Move && op.now.worktree.has(e.path) {
			op.fail("does not take back a move", "%v", e)
		}
	}
}

// rewriteOf returns what Force may give up for an edit: the lines at its place, but for other applications' uncommitted work.
func (op operation) rewriteOf(e *edit) []string {
	work := addedBy(filter(op.allEdits(), func(other *edit) bool { return other.claim == claimed && !other.wasGone }))
	return work.lacking(strangers(e, op.before.worktree))
}

// checkTakenBack makes sure that a commit which left the branch held only what applications did.
func (op operation) checkTakenBack() {
	before, after := op.before.head.lines, op.now.head.lines
	isUsers := func(line string) bool { return !strings.HasPrefix(line, byPatch) }
	op.forbid("takes the user's lines out of HEAD", filter(before.without(after), isUsers))
	op.forbid("takes the user's removal out of HEAD", removedBy(op.allEdits()).lacking(after.without(before)))
}

func (h *history) recordUndo(result *gitfs.UndoResult, before snapshot, edits, present []*edit) {
	u := &undoing{id: result.ID, claims: map[*edit]claim{}, before: before, after: h.now}
	for _, e := range edits {
		u.claims[e] = e.claim
		e.claim = doubtful
		if slices.Contains(present, e) {
			e.claim = undone
		}
	}
	if len(result.TakenBack) > 0 {
		for _, e := range h.allEdits() {
			e.committedByTool = false
		}
	}
	h.undoings = append(h.undoings, u)
	h.undoIDs[u.id] = true
}

// redo undoes the newest undo. If nothing has happened since, that must restore the worktree and the index exactly.
func (h *history) redo() {
	open := filter(h.undoings, func(u *undoing) bool { return !u.redone })
	if len(open) == 0 {
		return
	}
	u := open[len(open)-1]
	isFresh := h.now.sameAs(u.after) && h.applications[len(h.applications)-1].id < u.id
	if h.calm && !isFresh {
		return
	}
	h.say("git codex-patch undo %d", u.id)
	result, err := h.tool.Undo(h.Context(), gitfs.UndoOptions{ID: u.id})
	op := h.finish("undo of an undo", err)
	allowed := reasons{gitfs.CodeCommitted: u.before.head != u.after.head && op.before.head != u.after.head}
	for _, code := range []patch.Code{gitfs.CodeConflict, gitfs.CodeRewritten, gitfs.CodeDepends, gitfs.CodeNothingToUndo} {
		allowed[code] = !isFresh
	}
	if op.refused(allowed) {
		return
	}
	op.checkRedone(u, isFresh)
	u.redone = true
	h.undoIDs[result.ID] = true
	for e, was := range u.claims {
		e.claim = was
		e.wasGone = e.wasGone || !isFresh
		if !isFresh && !e.wholeIn(h.now.worktree) {
			e.claim = doubtful
		}
		// What was applied meanwhile may lie among the lines that go again.
		for _, later := range h.editsOfFamily(e.path) {
			if later.app.id > u.id && later.claim == claimed {
				later.claim = doubtful
			}
		}
	}
}

func (op operation) checkRedone(u *undoing, isFresh bool) {
	taken := func(from func(snapshot) version) set { return setOf(from(u.before).lines.without(from(u.after).lines)) }
	given := func(from func(snapshot) version) set { return setOf(from(u.after).lines.without(from(u.before).lines)) }
	worktree := func(s snapshot) version { return s.worktree }
	index := func(s snapshot) version { return s.index }

	op.checkWorktree(taken(worktree), given(worktree))
	op.checkIndex(taken(index), union(given(index), given(worktree)))
	op.checkStored(u.before.index.lines)
	op.checkOrder(u.before.worktree, u.before.index)
	// A commit that the undo took back returns with it.
	if op.before.head != u.after.head || op.now.head != u.before.head {
		op.checkHeadStays()
	}
	if !isFresh {
		return
	}
	for _, from := range []func(snapshot) version{worktree, index} {
		if !from(op.now).equal(from(u.before)) {
			op.fail("does not restore the files", "%v, want %v", from(op.now).files, from(u.before).files)
		}
	}
}

// typedOverAmong returns those of lines that the user has typed over. They come back if they went with a rewrite that is given up.
func (op operation) typedOverAmong(lines []string) []string {
	return filter(lines, func(line string) bool { return len(op.typedOver[line]) > 0 })
}
