package model

import (
	"fmt"
	"slices"
	"strings"

	"git-codex-patch/gitfs"
	"git-codex-patch/patch"
)

// operation is a call of the tool that has returned. Its methods compare the repository before and after.
type operation struct {
	*history
	name   string
	before snapshot
	err    error
}

// finish takes the snapshot after an operation, and counts the outcome.
func (h *history) finish(name string, err error) operation {
	op := operation{history: h, name: name, before: h.now, err: err}
	h.now = h.snapshot()
	h.events.add(fmt.Sprintf("%s: %s", name, outcome(err)))
	for _, v := range []version{h.now.worktree, h.now.index, h.now.head.version} {
		if v.repeats() {
			op.fail("doubles a line", "%v", v.files)
		}
	}
	return op
}

// outcome is "done", or the code of the first failure.
func outcome(err error) string {
	if err == nil {
		return "done"
	}
	return string(gitfs.Failures(err)[0].Code)
}

func (op operation) fail(kind, format string, args ...any) {
	op.history.fail(op.name+" "+kind, format, args...)
}

func (op operation) forbid(kind string, lines []string) { op.history.forbid(op.name+" "+kind, lines) }

// reasons says for each code whether the rules allow a refusal with it.
type reasons map[patch.Code]bool

// refused reports whether the operation failed. If so, it must have had a reason, and have changed nothing.
func (op operation) refused(allowed reasons) bool {
	if op.err == nil {
		return false
	}
	for _, failure := range gitfs.Failures(op.err) {
		if op.calm || !allowed[failure.Code] {
			op.fail("is refused without cause as "+string(failure.Code), "%v", op.err)
		}
	}
	if !op.now.sameAs(op.before) {
		op.fail("fails but changes something", "%v", op.err)
	}
	return true
}

func (op operation) mustFailWith(code patch.Code) {
	if outcome(op.err) != string(code) {
		op.fail("does not fail as "+string(code), "%v", op.err)
	}
}

// mayEnterGit returns the lines that staging or committing the edits may add.
func (op operation) mayEnterGit(edits []*edit) set {
	return addedBy(filter(edits, func(e *edit) bool { return !op.isPrivate(e) }))
}

func (op operation) checkStored(allowed set) {
	op.forbid("stores lines that are not selected", allowed.lacking(op.now.stored.without(op.before.stored)))
}

func (op operation) checkIndex(mayGain, mayLose set) {
	before, after := op.before.index.lines, op.now.index.lines
	op.forbid("stages lines that are not selected", mayGain.lacking(after.without(before)))
	op.forbid("drops lines from the index", mayLose.lacking(before.without(after)))
}

func (op operation) checkWorktree(mayGain, mayLose set) {
	before, after := op.before.worktree.lines, op.now.worktree.lines
	op.forbid("writes lines that are not selected", mayGain.lacking(after.without(before)))
	op.forbid("drops lines from the worktree", mayLose.lacking(before.without(after)))
}

func (op operation) checkWorktreeStays() {
	if !op.now.worktree.equal(op.before.worktree) {
		op.fail("changes the worktree", "from %v to %v", op.before.worktree.files, op.now.worktree.files)
	}
}

func (op operation) checkHeadStays() {
	if op.now.head.id != op.before.head.id {
		op.fail("moves HEAD", "to %v", op.now.head.files)
	}
}

func (op operation) checkOnlyReads() {
	op.checkStored(nil)
	if !op.now.sameAs(op.before) {
		op.fail("changes something", "it should only read")
	}
}

// checkOrder looks for two lines that have changed places. Sources are further versions that lines may have come from.
// Git can leave two lines in one order in the index and in the other in the worktree, and then either will do.
func (op operation) checkOrder(sources ...version) {
	sources = append(sources, op.before.worktree, op.before.index, op.before.head.version)
	had := func(first, second string) bool {
		return slices.ContainsFunc(sources, func(v version) bool { return v.precedes(first, second) })
	}
	for _, v := range []version{op.now.worktree, op.now.index, op.now.head.version} {
		for path, lines := range v.files {
			for i, first := range lines {
				for _, second := range lines[i+1:] {
					if !had(first, second) && had(second, first) {
						op.fail("reorders lines", "%s before %s in %s: %v", first, second, path, lines)
					}
				}
			}
		}
	}
}

// checkCommit holds what has changed in HEAD against the selected edits.
func (op operation) checkCommit(edits []*edit) {
	before, after := op.before.head, op.now.head
	gained, lost := after.lines.without(before.lines), before.lines.without(after.lines)
	op.forbid("commits lines that are not selected", op.mayEnterGit(edits).lacking(gained))
	op.forbid("commits a removal that is not selected", removedBy(edits).lacking(lost))
	op.checkNames(edits)

	for _, e := range filter(edits, func(e *edit) bool { return setOf(gained).hasAny(e.added) }) {
		e.committedByTool = true
		usersOwn := filter(op.everInHead.lacking(e.removed), func(line string) bool { return !strings.HasPrefix(line, byPatch) })
		op.forbid("takes an edit that replaces uncommitted lines of the user's", usersOwn)
	}
	// Else the next git commit would take the edits back.
	inDisguise := filter(edits, func(e *edit) bool { return e.claim == doubtful })
	gained = addedBy(inDisguise).lacking(gained)
	lost = removedBy(inDisguise).lacking(lost)
	op.forbid("leaves its lines out of the index", op.now.index.lines.lacking(op.linesOfIndexedFiles(gained)))
	op.forbid("leaves removed lines in the index", op.now.index.lines.among(op.now.worktree.lines.lacking(lost)))
}

// linesOfIndexedFiles returns those of the lines that the worktree has in a file which the user has not staged over.
func (op operation) linesOfIndexedFiles(lines []string) []string {
	found := set{}
	for path, content := range op.now.worktree.files {
		if slices.Equal(op.before.index.familyLines(path), op.before.head.familyLines(path)) {
			found.add(content)
		}
	}
	return found.among(lines)
}

// checkNames makes sure that files come and go in HEAD only through edits that add, delete or move them.
func (op operation) checkNames(edits []*edit) {
	before, after := setOf(op.before.head.paths()), setOf(op.now.head.paths())
	for _, path := range slices.Concat(before.without(after), after.without(before)) {
		explains := func(e *edit) bool { return e.op != patch.Update && family(e.path) == family(path) && !op.isPrivate(e) }
		if !slices.ContainsFunc(edits, explains) {
			op.fail("commits a name that is not selected", "%s", path)
		}
	}
}

// dueLines returns the edit's new lines that the worktree had, unless only a part of it had come back.
func (op operation) dueLines(e *edit) []string {
	if e.claim != claimed || (e.wasGone && !e.wholeIn(op.before.worktree)) {
		return nil
	}
	return op.before.worktree.lines.among(e.added)
}
