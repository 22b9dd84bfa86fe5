package main

import (
	"context"
	"encoding/json"
	"os"
	"runtime/debug"
	"slices"

	"git-codex-patch/hooks"
)

// isCodexHook recognises the hook ahead of the flags. A mistake in those would end in exit status 2, which to Codex blocks the call.
func isCodexHook(args []string) bool {
	asksForHelp := slices.Contains(args, "-h") || slices.Contains(args, "--help")
	return len(args) >= 3 && args[1] == "hook" && args[2] == codexHook && !asksForHelp
}

// runCodexHook answers one event. Codex reads only standard output, and only after exit status 0.
func runCodexHook() int {
	// A crash that cannot be recovered from would otherwise exit with status 2. This way it ends in a signal.
	debug.SetTraceback("crash")
	answer := hooks.AnswerCodex(context.Background(), os.Stdin)
	if answer != (hooks.CodexAnswer{}) {
		_ = json.NewEncoder(os.Stdout).Encode(answer) // if Codex has gone, there is nobody to tell
	}
	return exitOK
}
