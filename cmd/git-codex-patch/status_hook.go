package main

import (
	"time"

	"git-codex-patch/hooks"
)

// printHook says whether the Codex hook runs. It says nothing to a user who has never had it.
func (s *statusScreen) printHook(hook hooks.CodexState) {
	const trust = "In Codex, type /hooks and trust it."
	const install = "Run 'git codex-patch hook install codex'"
	state := "is installed, but has never run here"
	if hook.LastRan != nil {
		state = "last ran " + hook.LastRan.Local().Format(time.DateTime)
	}

	var advice string
	switch {
	case hook.Unreached:
		state = "is installed in the main checkout, but Codex will not find it from here"
		advice = install + " in this worktree."
	case hook.Outdated:
		advice = "Its entry is out of date, so it misses heredocs and shell edits, and stages each patch at once.\n" + install + ", and trust it again."
	case hook.LastRan == nil && len(hook.Installed) == 0:
		return
	case hook.LastRan == nil:
		advice = trust
	case hook.Changed:
		advice = "Its file has changed since, so Codex may skip it. " + trust
	}
	s.printf("\nThe Codex hook %s.\n", state)
	if advice != "" {
		s.printf("%s\n", s.paint(yellow, advice))
	}
}
