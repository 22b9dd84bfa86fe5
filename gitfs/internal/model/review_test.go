package model

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
)

// request is what stage and commit both take.
type request struct {
	selection
	rewrite gitfs.RewriteOptions
	force   bool
}

func flag(name string, isSet bool) string {
	if isSet {
		return name
	}
	return ""
}

func (r request) flags() []string {
	return []string{flag("--as-applied", r.rewrite.AsApplied), flag("--force", r.force)}
}

func (h *history) randomRequest(purpose gitfs.Purpose) request {
	r := request{selection: h.everything(), rewrite: gitfs.RewriteOptions{AsApplied: h.oneIn(3)}, force: !h.oneIn(3)}
	if !h.oneIn(3) && !h.calm && len(h.applications) > 0 {
		r.selection = h.randomSelection()
	}
	r.selection = h.maybeSingleEdits(r.selection, purpose)
	return r
}

// mayBe reports whether any of the edits may be in the state.
func (h *history) mayBe(state states, edits []*edit) bool {
	return slices.ContainsFunc(edits, func(e *edit) bool { return h.states(e, h.now)&state != 0 })
}

// mayDepend reports whether a selected edit shares its file with one that is not selected.
func (h *history) mayDepend(edits []*edit) bool {
	isLeftOut := func(other *edit) bool { return !slices.Contains(edits, other) }
	return slices.ContainsFunc(edits, func(e *edit) bool { return slices.ContainsFunc(h.editsOfFamily(e.path), isLeftOut) })
}

// reasonsAgainst returns what may keep a request from being staged or committed.
func (h *history) reasonsAgainst(r request) reasons {
	return reasons{
		gitfs.CodeUncommittable: h.mayBe(uncommitted|rewritten, r.edits),
		gitfs.CodeRewritten:     !r.rewrite.AsApplied && h.mayBe(rewritten, r.edits),
		gitfs.CodeDepends:       h.mayDepend(r.edits),
		gitfs.CodeStopped:       !r.force && slices.ContainsFunc(r.edits, func(e *edit) bool { return e.app.stopped != nil }),
		gitfs.CodeNoSuchEdits:   r.words != "" && !h.mustBe(uncommitted, r.edits),
	}
}

// mustBe reports whether any of the edits can only be in the state.
func (h *history) mustBe(state states, edits []*edit) bool { return len(h.plainly(state, edits)) > 0 }

// plainly returns the edits that can only be in the state.
func (h *history) plainly(state states, edits []*edit) []*edit {
	return filter(edits, func(e *edit) bool { return h.states(e, h.now) == state })
}

// due is what a successful stage or commit must have taken.
type due struct {
	edits     []*edit // plainly uncommitted
	rewritten []*edit // plainly so, and to be refused
}

func (h *history) dueFor(r request) due {
	public := filter(r.edits, func(e *edit) bool { return !isIgnored(e.path) })
	d := due{edits: h.plainly(uncommitted, public)}
	if !r.rewrite.AsApplied {
		d.rewritten = filter(h.plainly(rewritten, public), func(e *edit) bool { return !h.isPrivate(e) })
	}
	return d
}

// checkTaken makes sure that the index or HEAD now has all that was selected.
func (op operation) checkTaken(r request, d due, target version) {
	if len(d.rewritten) > 0 {
		op.fail("passes over a rewritten edit", "%v", d.rewritten)
	}
	for _, e := range filter(r.edits, func(e *edit) bool { return !isIgnored(e.path) }) {
		// A line that an earlier commit of the branch had is committed, even if HEAD has lost it.
		op.forbid("leaves out selected lines", target.lines.lacking(op.before.head.past.lacking(op.dueLines(e))))
	}
	for _, e := range d.edits {
		op.forbid("leaves out a selected removal", target.lines.among(op.now.worktree.lines.lacking(e.removed)))
		if e.op == patch.Move && target.has(e.from) {
			op.fail("leaves out a selected move", "%v", e)
		}
	}
}

// checkStaging also allows for unstaging what only the index holds of the selected applications.
func (op operation) checkStaging(edits []*edit) {
	var related []*edit
	for _, e := range edits {
		related = append(related, filter(e.app.edits, (*edit).mayBeClaimed)...)
	}
	worktree := op.before.worktree.lines
	restored := setOf(op.before.head.lines.among(worktree.among(removedBy(related).sorted())))
	onlyStaged := setOf(addedBy(related).without(worktree))
	mayLose := union(removedBy(edits), onlyStaged)
	for _, e := range edits {
		// After git stash pop, the index has a moved file under both its names.
		if e.op == patch.Move && op.before.index.has(e.path) {
			mayLose.add(removedBy(e.app.edits).among(op.before.index.files[e.from]))
		}
	}
	op.checkIndex(union(op.mayEnterGit(edits), restored), mayLose)
	op.checkStored(op.mayEnterGit(edits))
	op.checkWorktreeStays()
	op.checkOrder()
}

func (h *history) stage() {
	r := h.randomRequest(gitfs.ToStage)
	allowed, d := h.reasonsAgainst(r), h.dueFor(r)
	h.say("%s", r.command("stage", r.flags()...))
	_, err := h.tool.Stage(h.Context(), gitfs.StageEditsOptions{Selection: r.Selection, RewriteOptions: r.rewrite, Force: r.force})
	op := h.finish("stage", err)
	if op.refused(allowed) {
		op.checkStored(op.mayEnterGit(r.edits))
		return
	}
	op.checkHeadStays()
	op.checkStaging(r.edits)
	op.checkTaken(r, d, h.now.index)
}

func (h *history) commit() {
	amend := h.oneIn(6)
	h.commitAs(h.randomRequest(gitfs.ToCommit), amend)
}

// commitEverything ends a history. If it is asked about a rewritten edit, it answers and tries again.
func (h *history) commitEverything() {
	r := request{selection: h.everything(), force: true}
	if h.commitAs(r, false) == string(gitfs.CodeRewritten) {
		r.rewrite.AsApplied = true
		h.commitAs(r, false)
	}
}

// commitAs returns the outcome.
func (h *history) commitAs(r request, amend bool) string {
	allowed, d := h.reasonsAgainst(r), h.dueFor(r)
	shown, showErr := h.tool.Show(h.Context(), gitfs.ShowOptions{Selection: r.Selection, RewriteOptions: r.rewrite})
	h.say("%s", r.command("commit", append(r.flags(), flag("--amend", amend))...))
	opts := gitfs.ReviewOptions{Selection: r.Selection, RewriteOptions: r.rewrite, Force: r.force}
	opts.Amend = amend
	result, err := h.tool.Commit(h.Context(), opts)

	op := h.finish("commit", err)
	if showErr != nil && outcome(showErr) != outcome(err) {
		h.fail("show fails", "%v", showErr)
	}
	if op.refused(allowed) {
		op.checkStored(op.mayEnterGit(r.edits))
		return outcome(err)
	}
	op.checkCommit(r.edits)
	op.checkStaging(r.edits)
	op.checkTaken(r, d, h.now.head.version)
	op.checkParents(amend)
	op.checkDelta("differs from what show gives", shown.Delta)
	if len(result.Commits) > 0 {
		h.events.add("commit: done, and made one")
		op.checkDelta("differs from its report", result.Delta)
	}
	return outcome(err)
}

func (op operation) checkParents(amend bool) {
	before, after := op.before.head, op.now.head
	want := before.parents
	if !amend {
		want = append(want[:0:0], before.id)
	}
	if after.id != before.id && !slices.Equal(after.parents, want) {
		op.fail("has the wrong parents", "%v, want %v", after.parents, want)
	}
}

// checkDelta makes sure that a delta leads from the old HEAD to the new.
func (op operation) checkDelta(kind string, delta patch.Delta) {
	files := maps.Clone(op.before.head.files)
	for _, transition := range delta.Transitions {
		delete(files, transition.Path)
		if transition.After != nil {
			content, err := transition.After.Bytes()
			gittest.Must(op, err)
			files[transition.Path] = strings.Fields(string(content))
		}
	}
	if !newVersion(files).equal(op.now.head.version) {
		op.fail(kind, "%v, but HEAD has %v", files, op.now.head.files)
	}
}

func (h *history) forget() {
	if len(h.applications) == 0 {
		return
	}
	s := h.randomSelection()
	allowed := reasons{gitfs.CodeNoSuchEdits: !h.mustBe(uncommitted, s.edits)}
	h.say("%s", s.command("forget"))
	listed, err := h.tool.Forget(h.Context(), s.Selection)
	op := h.finish("forget", err)
	if op.refused(allowed) {
		return
	}
	op.checkOnlyReads()
	plain := h.plainly(uncommitted, s.edits)
	for _, e := range s.edits {
		e.claim = doubtful
		if slices.Contains(plain, e) || slices.ContainsFunc(listed, e.is) {
			e.claim = forgotten
		}
	}
}

// look runs the operations that only read. Status must list what is plainly waiting, and nothing that plainly is not.
func (h *history) look() {
	h.say("git codex-patch status; git codex-patch show")
	status, err := h.tool.Status(h.Context())
	if err != nil {
		h.fail("status fails", "%v", err)
	}
	if _, err := h.tool.Show(h.Context(), gitfs.ShowOptions{}); err != nil {
		h.fail("show fails", "%v", err)
	}
	h.checkLog()
	h.finish("status and show", nil).checkOnlyReads()

	listed := map[int]bool{}
	for _, pending := range status.Applications {
		listed[pending.ID] = true
		h.checkState("status", pending.Application)
	}
	for _, app := range h.applications {
		public := filter(app.edits, func(e *edit) bool { return e.claim == claimed && !h.isPrivate(e) })
		if h.mustBe(uncommitted, public) && !listed[app.id] {
			h.fail("status leaves out an application", "%d", app.id)
		}
	}
}

// checkLog holds each state that the log reports against the model's.
func (h *history) checkLog() {
	entries, err := h.tool.Log(h.Context())
	if err != nil {
		h.fail("log fails", "%v", err)
	}
	listed := map[int]bool{}
	for _, entry := range entries {
		listed[entry.ID] = true
		if !h.undoIDs[entry.ID] {
			h.checkState("log", entry)
		}
	}
	for _, app := range h.applications {
		if !listed[app.id] {
			h.fail("log leaves out an application", "%d", app.id)
		}
	}
}

func (h *history) checkState(command string, entry gitfs.Application) {
	at := slices.IndexFunc(h.applications, func(app *application) bool { return app.id == entry.ID })
	if at < 0 {
		h.fail(command+" lists an application that was never made", "%+v", entry)
	}
	app := h.applications[at]
	allowed := h.applicationStates(app, h.now)
	if !slices.Contains(allowed, entry.State) {
		h.say("git codex-patch %s", command)
		h.fail(fmt.Sprintf("%s says %s for %v", command, entry.State, allowed), "application %d: %v", app.id, app.edits)
	}
	if len(allowed) == 1 {
		h.events.add("state with one right answer: " + string(entry.State))
	} else {
		h.events.add("state with a choice: " + string(entry.State))
	}
}
