package bench

import (
	"testing"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/hooks/codextest"
)

// BenchmarkCodexHook times what the hook adds to each step of an agent's.
func BenchmarkCodexHook(b *testing.B) {
	gittest.Install(b)
	each(b, []shape{small, large, many, long}, func(name string, w *workload) {
		if name == small.name || name == large.name {
			w.raceReader(name + ", an event for a reader")
		}
		w.racePatchEvents(name)
		if name != long.name {
			w.raceCommandEvents(name)
		}
	})
}

// event is the step that sends the hook an event. tool and command are empty unless it is about a call.
func (w *workload) event(name, tool, command string) step {
	event := codextest.Event{Name: name, Dir: w.Dir, Session: "session", Turn: "turn", Model: "model", Tool: tool, Call: "call"}
	event.Input.Command = command
	if name == "PostToolUse" && tool == "apply_patch" {
		event.Response = codextest.PatchSucceeded
	}
	file := "../" + name + tool
	w.Write(gittest.Files{file: event.JSON()})
	hook := ours("hook", "codex")
	hook.stdin = w.Path(file)
	return hook
}

func (w *workload) checkSilent() { gittest.Equal(w, "the hook's answer", w.Read("../output"), "") }

// checkRecorded also holds for a peer that has staged the same.
func (w *workload) checkRecorded() {
	w.Git("codex-patch", "stage", "--unsure")
	w.checkStaged()
}

func (w *workload) raceReader(title string) {
	w.run(w.event("UserPromptSubmit", "", ""))
	reader := w.event("PreToolUse", "Bash", "git diff --stat && rg -n 'func \\w+' . | sed -n '1,40p'")
	w.race(title, checkNothing, oneStep("", reader), oneStep("--version", ours("--version")))
}

func (w *workload) racePatchEvents(name string) {
	text := w.Read("../change.patch")
	call := []step{w.event("PreToolUse", "apply_patch", text), {call: w.writeFiles, isFree: true}, w.event("PostToolUse", "apply_patch", text)}
	w.race(name+", a patch's two events", w.checkRecorded, contender{steps: call}, oneStep("apply", ours("apply", w.patch)))

	untilStop := func() {
		for _, s := range call {
			w.run(s)
		}
	}
	w.race(name+", the end of the turn", w.checkStaged,
		contender{prepare: untilStop, steps: []step{w.event("Stop", "", "")}},
		contender{name: "git update-index", prepare: w.writeFiles, steps: []step{w.updateIndex()}})
}

// raceCommandEvents has the patch's files uncommitted, as they are when an agent runs its tests.
func (w *workload) raceCommandEvents(name string) {
	before, after := w.event("PreToolUse", "Bash", "make test"), w.event("PostToolUse", "Bash", "make test")
	status := contender{name: "git status", prepare: w.writeFiles, steps: []step{git("status")}}
	begin := func() {
		w.writeFiles()
		w.run(before)
		w.checkSilent()
	}
	w.race(name+", before a command", checkNothing, contender{prepare: w.writeFiles, steps: []step{before}}, status)
	w.race(name+", after a command", checkNothing, contender{prepare: begin, steps: []step{after}}, status)

	change := func() {
		w.run(before)
		w.writeFiles()
	}
	status.steps = append(status.steps, step{call: func() { w.Git("add", "-u") }, isFree: true})
	w.race(name+", after a command that has changed the files", w.checkRecorded, contender{prepare: change, steps: []step{after}}, status)
}
