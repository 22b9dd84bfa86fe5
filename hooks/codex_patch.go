package hooks

import (
	"context"
	"slices"
	"strings"

	"git-codex-patch/gitfs/quote"
	"git-codex-patch/hooks/internal/shell"
	"git-codex-patch/hooks/internal/verdict"
	"git-codex-patch/patch"
)

// patchCall is a patch that Codex is about to apply.
type patchCall struct {
	text    string
	heredoc *shell.Heredoc // nil if it goes to the tool itself
}

// before guards the patch, and notes what Codex will then do.
func (call patchCall) before(ctx context.Context, h *handling) {
	// A rewritten patch is made for Codex's rules, and ours might refuse it.
	if h.repeatsHeredoc() {
		return
	}
	settleErr := h.agent.Settle(ctx)
	worktree := verdict.Worktree{Plan: func(p *patch.Patch, opts patch.Options) *patch.Plan { return h.agent.Plan(ctx, p, opts) }}
	if call.heredoc != nil {
		worktree.Dir = call.heredoc.Dir
	}

	var expected *patch.Plan
	if h.settings.guards {
		judged := worktree.Judge(call.text)
		call.announce(judged, h.answer)
		expected = judged.Expected
	} else {
		expected = worktree.Expect(call.text)
	}
	if expected == nil {
		return
	}

	// If the lock was not to be had just now, a second wait would only keep Codex longer.
	err := settleErr
	if err == nil {
		// Not every release of Codex reports the end of a heredoc.
		err = h.agent.ExpectPatch(ctx, h.event.callKey(), expected, call.heredoc == nil)
	}
	h.answer.tellFailure("this patch will not be recorded", err)
}

// announce puts a verdict into answer.
func (call patchCall) announce(judged verdict.Verdict, answer *CodexAnswer) {
	switch judged.Kind {
	case verdict.Agree:
	case verdict.Rewrite:
		command := judged.Text
		if call.heredoc != nil {
			command = call.heredoc.With(judged.Text)
		}
		answer.ForModel = &CodexDecision{Event: beforeTool, Permission: "allow", Input: &CodexInput{Command: command}, Context: explainRewrite(judged)}
	case verdict.Deny:
		answer.ForModel = call.refuse(judged.Failures)
	case verdict.NoRewrite:
		if len(judged.Misplaced) > 0 {
			answer.tellUser("Codex will not place this patch as it should, and it cannot be corrected; check " + listPaths(judged.Misplaced))
		}
	case verdict.CannotJudge:
		answer.tellFailure("this patch was not checked", judged.Failures)
	}
}

func (call patchCall) refuse(failures patch.Errors) *CodexDecision {
	// Older releases of Codex name the wrong folder for a command with a workdir, so the files may be there after all. If not, Codex fails.
	isMissing := func(failure *patch.Error) bool { return failure.Code == patch.CodeMissingFile }
	if call.heredoc != nil && slices.ContainsFunc(failures, isMissing) {
		return &CodexDecision{Event: beforeTool, Context: speaker + "if this patch fails, here is why.\n" + diagnose(failures)}
	}
	reason := speaker + "the patch was refused, and no file was changed.\n" + diagnose(failures) + "\nCorrect it and send the whole patch again"
	return &CodexDecision{Event: beforeTool, Permission: "deny", Reason: reason}
}

// diagnose words failures as the command does, but leaves the file's lines as they are, for the model to copy.
func diagnose(failures patch.Errors) string {
	const mostFailures = 10
	var lines []string
	for _, failure := range failures[:min(len(failures), mostFailures)] {
		headline, details := quote.Failure(failure)
		lines = append(lines, "error: "+headline)
		for _, detail := range details {
			lines = append(lines, "  "+detail)
		}
		hint := failure.Hint
		if failure.Code == patch.CodeAlreadyApplied {
			hint = "leave the chunk out" // the model has no way to force it
		}
		if hint != "" {
			lines = append(lines, "hint: "+hint)
		}
	}
	if len(failures) > mostFailures {
		lines = append(lines, "There are more errors.")
	}
	return strings.Join(lines, "\n")
}

// explainRewrite tells the model what has become of its patch. A long one is not repeated.
func explainRewrite(judged verdict.Verdict) string {
	const longestRepeated = 4000
	why := "apply_patch would have rejected it"
	if len(judged.Misplaced) > 0 {
		why = "apply_patch would have changed " + listPaths(judged.Misplaced) + " in another place or with other indentation than it asks for"
	}
	lines := []string{speaker + "your patch was rewritten before it was applied, since " + why + "."}
	for _, note := range judged.Notes {
		lines = append(lines, "note: "+note.String())
	}
	if len(judged.Text) > longestRepeated {
		return strings.Join(append(lines, "Read the files again before you edit them further."), "\n")
	}
	return strings.Join(append(lines, "This went to apply_patch in its place:", judged.Text), "\n")
}

func listPaths(paths []string) string { return quote.List(quote.Paths(paths)) }
