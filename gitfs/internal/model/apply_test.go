package model

import (
	"fmt"
	"maps"
	"slices"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
)

// draft is a patch in the making. Each hunk is for another family of files.
type draft struct {
	hunks []string
	edits []*edit
}

// result returns the files as the draft leaves them.
func (d *draft) result(before version) version {
	files := maps.Clone(before.files)
	for _, e := range d.edits {
		delete(files, e.from)
		if e.op != patch.Delete {
			files[e.path] = e.after
		}
	}
	return newVersion(files)
}

// addHunk makes up a hunk for a file that the draft has not touched.
func (h *history) addHunk(d *draft) {
	isFree := func(path string) bool {
		isTouched := slices.ContainsFunc(d.edits, func(e *edit) bool { return family(e.path) == family(path) })
		isUsers := path == usersFile || !startsPublic(path)
		return !isTouched && (!h.calm || !isUsers)
	}
	paths := filter(withLines(h.now.worktree), isFree)
	// One edit to an untracked file has every later commit refused, so those must be rare.
	if !h.oneIn(4) {
		paths = filter(paths, startsPublic)
	}
	if h.oneIn(7) || len(paths) == 0 {
		h.addFile(d)
		return
	}
	path := pick(h.dice, paths)
	lines := h.now.worktree.files[path]
	switch oneOf(h.dice, "delete", "overwrite", "move", "move and update", "", "", "", "", "", "", "", "", "", "") {
	case "delete":
		d.hunks = append(d.hunks, gittest.Delete(path))
		d.edits = append(d.edits, &edit{run: run{removed: lines}, op: patch.Delete, path: path, from: path, before: lines})
	case "overwrite":
		after := h.changed(lines)
		d.hunks = append(d.hunks, gittest.Add(path, text(after)))
		d.addRuns(path, lines, after)
	case "move":
		d.update(path, h.newName(path), lines, lines)
	case "move and update":
		d.update(path, h.newName(path), lines, h.changed(lines))
	default:
		d.update(path, path, lines, h.changed(lines))
	}
}

func (h *history) addFile(d *draft) {
	path := fmt.Sprintf("new%d-%d.txt", h.number, len(d.hunks))
	if h.oneIn(8) {
		path = fmt.Sprintf("secret%d-%d.log", h.number, len(d.hunks))
	}
	lines := h.newLines(byPatch, h.between(1, 4))
	d.hunks = append(d.hunks, gittest.Add(path, text(lines)))
	d.edits = append(d.edits, &edit{run: run{added: lines}, op: patch.Add, path: path, from: path, after: lines})
}

// changed returns lines with a run or two of a patch in them.
func (h *history) changed(lines []string) []string {
	for range h.between(1, 2) {
		lines = h.randomRun(byPatch, lines).applyTo(lines)
	}
	return lines
}

func (d *draft) update(from, to string, before, after []string) {
	var changes []gittest.Edit
	for _, r := range runs(before, after) {
		changes = append(changes, gittest.Edit{Start: r.start, Count: len(r.removed), Lines: textLines(r.added)})
	}
	chunks := gittest.Chunks(textLines(before), changes)
	switch {
	case to != from:
		d.hunks = append(d.hunks, gittest.Update(from, to, chunks))
		d.edits = append(d.edits, &edit{op: patch.Move, path: to, from: from, before: before, after: after})
	case len(changes) > 0:
		d.hunks = append(d.hunks, gittest.Update(from, "", chunks))
	}
	d.addRuns(to, before, after)
}

func (d *draft) addRuns(path string, before, after []string) {
	for _, r := range runs(before, after) {
		d.edits = append(d.edits, &edit{run: r, op: patch.Update, path: path, from: path, before: before, after: after})
	}
}

func (h *history) apply() {
	d := &draft{}
	h.addHunk(d)
	if h.oneIn(3) {
		h.addHunk(d)
	}
	if len(d.edits) == 0 {
		return
	}
	app := &application{step: h.number, label: oneOf(h.dice, "red", "green"), before: h.now}
	if h.oneIn(10) && !h.calm {
		app.stopped = d
	}
	h.send(app, d)
}

// resume sends a stopped patch again, corrected. Its files must be as it left them.
func (h *history) resume() {
	isResumable := func(app *application) bool {
		isChanged := func(e *edit) bool {
			isAsLeft := e.wholeIn(h.now.worktree) && slices.Equal(h.now.worktree.files[e.path], e.after)
			return !isAsLeft || e.claim != claimed || e.wasGone
		}
		return app.stopped != nil && !slices.ContainsFunc(app.edits, isChanged)
	}
	stopped := filter(h.applications, isResumable)
	if len(stopped) == 0 {
		return
	}
	app := pick(h.dice, stopped)
	d := &draft{hunks: slices.Clone(app.stopped.hunks), edits: slices.Clone(app.edits)}
	h.addHunk(d)
	app.stopped = nil
	h.send(app, d)
}

// send applies a draft as app: staged, unstaged or with a commit.
func (h *history) send(app *application, d *draft) {
	hunks := d.hunks
	mode := oneOf(h.dice, "--stage", "--stage", "--no-stage", "--no-stage", "--no-stage", "--commit")
	if app.stopped != nil {
		hunks = append(slices.Clone(hunks), gittest.Delete("missing.txt"))
	}
	// A commit is all or nothing, and is refused where it would build on uncommitted work.
	if mode == "--commit" && (app.stopped != nil || app.id != 0 || h.calm) {
		mode = "--stage"
	}
	opts := gitfs.ApplyOptions{Options: patch.Options{Force: true}, Origin: gitfs.Origin{Label: app.label}, NoStage: mode == "--no-stage"}
	if mode == "--commit" {
		opts.Commit = &gitfs.CommitOptions{}
	}
	h.say("git codex-patch apply -f %s --label %s <<'EOF'\n%sEOF", mode, app.label, gittest.Envelope(hunks...))
	result, err := h.tool.Apply(h.Context(), gittest.Parse(h, gittest.Envelope(hunks...)), opts)

	op := h.finish("apply "+mode, err)
	if app.stopped != nil {
		op.mustFailWith(patch.CodeMissingFile)
	} else if op.refused(reasons{gitfs.CodeUncommittable: mode == "--commit", gitfs.CodeDepends: mode == "--commit"}) {
		return
	}
	if want := d.result(op.before.worktree); !h.now.worktree.equal(want) {
		h.fail("apply writes the wrong files", "%v, want %v", h.now.worktree.files, want.files)
	}
	h.record(app, result.ID, d.edits)
	op.checkApplied(mode, app.edits)
}

func (h *history) record(app *application, id int, edits []*edit) {
	for _, e := range edits[len(app.edits):] {
		e.app, e.gitHad = app, set{}
		e.noteWhatGitHas(app.before)
	}
	app.id, app.edits = id, edits
	// A resumed one becomes the newest.
	h.applications = append(filter(h.applications, func(other *application) bool { return other != app }), app)
}

func (op operation) checkApplied(mode string, edits []*edit) {
	op.checkStored(op.mayEnterGit(edits))
	if mode == "--commit" {
		op.checkCommit(edits)
	} else {
		op.checkHeadStays()
	}
	if mode == "--no-stage" {
		edits = nil
	}
	op.checkIndex(op.mayEnterGit(edits), removedBy(edits))
	op.checkOrder(op.now.worktree)
}
