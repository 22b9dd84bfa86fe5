package model

import "fmt"

// settle follows each step of the user's. It gives up a conflict. And where git has brought a moved file back under
// its old name, the user deletes one of the two or writes something else in it, so that lines stay unique.
func (h *history) settle() {
	h.now = h.snapshot()
	if h.now.unmerged {
		h.git("reset -q --hard")
		h.now = h.snapshot()
	}
	if !h.now.worktree.repeats() {
		return
	}
	seen := set{}
	for _, path := range shuffled(h.dice, h.now.worktree.paths()) {
		lines := h.now.worktree.files[path]
		switch {
		case !seen.hasAny(lines):
			seen.add(lines)
		case h.oneIn(2):
			h.remove(path)
		default:
			h.write(path, h.newLines(byUser, 2))
		}
	}
	h.now = h.snapshot()
}

// withFile calls do with one of the paths, if there are any, and settles.
func (h *history) withFile(paths []string, do func(path string)) {
	if len(paths) == 0 {
		return
	}
	// Most of the time it is a file that a patch has touched.
	touched := filter(paths, func(path string) bool { return len(h.editsOfFamily(path)) > 0 })
	if !h.oneIn(4) && len(touched) > 0 {
		paths = touched
	}
	do(pick(h.dice, paths))
	h.settle()
}

// allNames is the pathspec for a file under every name that it has had.
func allNames(path string) string { return family(path) + ".*" }

func (h *history) editByHand() {
	paths := withLines(h.now.worktree)
	if h.calm {
		paths = []string{usersFile}
	}
	h.withFile(paths, func(path string) {
		lines := h.now.worktree.files[path]
		change := h.randomRun(byUser, lines)
		h.noteTyping(change)
		h.write(path, change.applyTo(lines))
	})
}

// createByHand gives a new file a name that an application has used, and that is free again.
func (h *history) createByHand() {
	names := set{}
	for _, e := range h.allEdits() {
		names.add([]string{e.path, e.from})
	}
	free := filter(names.sorted(), func(path string) bool { return !h.now.worktree.has(path) })
	h.withFile(free, func(path string) { h.write(path, h.newLines(byUser, 2)) })
}

func (h *history) deleteByHand() { h.withFile(h.now.worktree.paths(), h.remove) }

func (h *history) moveByHand() {
	h.withFile(h.now.index.paths(), func(path string) { h.git("mv %s %s", path, h.newName(path)) })
}

func (h *history) stageByHand() {
	h.withFile(h.now.worktree.paths(), func(path string) {
		h.git("%s -- '%s'", oneOf(h.dice, "add -A", "add -A", "reset -q"), allNames(path))
	})
}

// stagePart stages one run of a file, or some of its new lines, as git add -p can.
func (h *history) stagePart() {
	unstaged := func(path string) []run { return runs(h.now.index.files[path], h.now.worktree.files[path]) }
	paths := filter(withLines(h.now.worktree), func(path string) bool { return h.now.index.has(path) && len(unstaged(path)) > 0 })
	h.withFile(paths, func(path string) {
		part := pick(h.dice, unstaged(path))
		if h.oneIn(3) && len(part.added) > 1 {
			part.added = part.added[:1]
		}
		lines := part.applyTo(h.now.index.files[path])
		h.say("git update-index --cacheinfo 100644,$(%s | git hash-object -w --stdin),%s", printLines(lines), path)
		blob := h.gitWithInput(text(lines), "hash-object", "-w", "--stdin")
		h.Git("update-index", "--cacheinfo", "100644,"+blob+","+path)
	})
}

// gitAndSettle runs one of the commands.
func (h *history) gitAndSettle(commands ...string) {
	h.git("%s", oneOf(h.dice, commands...))
	h.settle()
}

func (h *history) commitByHand() {
	command := fmt.Sprintf("commit -qm step%d", h.number)
	h.gitAndSettle(command, command, command+" -a", command+" -a", command+" --amend", command+" -a --amend")
}

func (h *history) stash() { h.gitAndSettle("stash -q", "stash -q -u", "stash -q --keep-index") }

func (h *history) popStash() { h.gitAndSettle("stash pop -q", "stash pop -q --index") }

func (h *history) checkOutFile() {
	h.withFile(h.now.head.paths(), func(path string) {
		h.git("%s -- %s", oneOf(h.dice, "checkout -q", "checkout -q HEAD", "restore --source=HEAD"), path)
	})
}

func (h *history) switchBranch() {
	other := otherBranch[h.now.branch]
	h.gitAndSettle("checkout -q "+other, "checkout -q "+other, "checkout -q -f "+other)
}

func (h *history) reset() {
	h.gitAndSettle("reset -q --soft HEAD~", "reset -q HEAD~", "reset -q --hard HEAD~", "reset -q", "reset -q --hard")
}

// commitElsewhere commits a change to the branch that is not checked out, as a colleague would.
func (h *history) commitElsewhere() {
	const stream = "commit refs/heads/%s\ncommitter Colleague <colleague@example.com> 1700000000 +0000\ndata 4\nSide\n" +
		"from refs/heads/%[1]s^0\nM 100644 inline %s\ndata <<END\n%sEND\n"
	h.withFile(withLines(h.now.otherTip.version), func(path string) {
		lines := h.now.otherTip.files[path]
		input := fmt.Sprintf(stream, otherBranch[h.now.branch], path, text(h.randomRun(byUser, lines).applyTo(lines)))
		h.say("git fast-import --quiet <<'EOF'\n%sEOF", input)
		h.gitWithInput(input, "fast-import", "--quiet")
	})
}

func (h *history) rebaseOrMerge() {
	command := oneOf(h.dice, "rebase", "merge")
	strategy := oneOf(h.dice, "", "-X ours ", "-X theirs ")
	if !h.git("%s -q --autostash %s%s", command, strategy, otherBranch[h.now.branch]) {
		h.abort(command)
	}
	h.settle()
}

func (h *history) abort(command string) {
	if h.git("%s --abort", command) {
		return
	}
	// Either it never began, or an untracked file is in the way.
	h.git("%s --quit", command)
	h.git("symbolic-ref HEAD refs/heads/%s", h.now.branch)
}

func (h *history) collectGarbage() {
	h.git("reflog expire --expire-unreachable=now --all")
	h.gitAndSettle("gc -q --prune=now")
}
