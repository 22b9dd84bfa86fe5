package hooks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/quote"
)

// beginTurn notes the prompt, and tells the model which of its edits the user has undone.
func beginTurn(ctx context.Context, h *handling) {
	const longestPrompt = 200
	firstLine, _, _ := strings.Cut(strings.TrimSpace(h.event.Prompt), "\n")
	reversals, err := h.agent.Begin(ctx, quote.Clip(strings.TrimSpace(firstLine), longestPrompt))
	if len(reversals) > 0 {
		h.answer.ForModel = &CodexDecision{Event: onPrompt, Context: describeReversals(reversals)}
	}
	h.answer.tellFailure("the start of this turn was not noted", err)
}

// describeReversals gives a line to each turn. The model knows a turn by its prompt, and not by our number for it.
func describeReversals(reversals []gitfs.Reversal) string {
	lines := []string{speaker + "since your last turn the user has run undo, so these files are not as you left them."}
	for len(reversals) > 0 {
		first := reversals[0]
		var paths []string
		for len(reversals) > 0 && reversals[0].Turn == first.Turn && reversals[0].IsRedo == first.IsRedo {
			paths = append(paths, reversals[0].Paths...)
			reversals = reversals[1:]
		}
		line := "Undone: your edits"
		if first.IsRedo {
			line = "Brought back: your edits"
		}
		if first.Prompt != "" {
			line += fmt.Sprintf(" for the prompt %q", first.Prompt)
		}
		slices.Sort(paths)
		if len(paths) > 0 {
			line += ", in " + listPaths(slices.Compact(paths))
		}
		lines = append(lines, line)
	}
	return strings.Join(append(lines, "Read them again before you edit them, and do not redo what was undone unless you are asked to."), "\n")
}

// endTurn stages the turn's edits, and speaks only if something is left for the user to decide.
func endTurn(ctx context.Context, h *handling) {
	const advice = "; see 'git codex-patch status'"
	ended, err := h.agent.End(ctx, h.settings.end)
	h.answer.tellFailure("the turn's edits were not staged", err)
	if len(ended.Unstaged) > 0 {
		h.answer.tellUser("not staged, as the edits cannot be told apart from other work there: " + listPaths(ended.Unstaged) + advice)
	}
	if len(ended.Unsure) > 0 {
		h.answer.tellUser("not staged, as you may have made these changes while a command ran: " + listPaths(ended.Unsure) + advice)
	}
}
