package hooks

import (
	"context"
	"errors"
	"io"
	"time"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/quote"
	"git-codex-patch/hooks/internal/shell"
	"git-codex-patch/patch"
)

// handling is one event, with all that it takes to act on it.
type handling struct {
	event    codexEvent
	dir      string // the event's folder, as an absolute path
	repo     *gitfs.Repository
	agent    *gitfs.Agent
	settings hookSettings
	answer   *CodexAnswer
}

// repeatsHeredoc reports whether the event is about a patch that has been judged and noted already, as a heredoc.
func (h *handling) repeatsHeredoc() bool {
	return h.event.ParentID != "" && h.event.Tool == patchTool && h.agent.ExpectsPatch(h.event.parentKey())
}

// step is what an event calls for.
type step func(ctx context.Context, h *handling)

// handle fills in answer. It moves timer, which cancels ctx, once it knows how long the event may take.
func handle(ctx context.Context, input io.Reader, timer *time.Timer, answer *CodexAnswer) error {
	began := time.Now()
	event, err := readCodexEvent(input)
	if err != nil {
		return err
	}
	dir, err := event.folder()
	if err != nil {
		return err
	}
	act, onlySettles, err := stepFor(event)
	if err != nil || onlySettles && gitfs.AgentIsIdle(dir, event.callKey()) {
		return err
	}

	repo, err := openOnce(ctx, dir)
	if err != nil {
		return err
	}
	defer func() { _ = repo.Close() }()
	agent, err := repo.Agent(ctx, event.origin())
	if failure, ok := errors.AsType[*patch.Error](err); ok && failure.Code == gitfs.CodeNoRepository {
		return nil // a hook that is installed for the user runs in every folder
	}
	if err != nil {
		return err
	}

	h := &handling{event: event, dir: dir, repo: repo, agent: agent, settings: readHookSettings(repo.Config, answer), answer: answer}
	timer.Reset(h.settings.limitFor(event.Name) - time.Since(began))
	act(ctx, h)
	return nil
}

// stepFor goes by the event alone. onlySettles is set if the step has work only where an earlier event has left some.
func stepFor(event codexEvent) (act step, onlySettles bool, err error) {
	switch {
	case event.Name == onPrompt && event.Helper == "":
		return beginTurn, false, nil
	case event.Name == onStop || event.Name == onInterrupt:
		return endTurn, false, nil
	case event.Name == afterTool:
		return finishCall, true, nil
	case event.Name != beforeTool, event.IsRemote, event.Tool != patchTool && event.Tool != shellTool:
		return settle, true, nil
	}

	text, err := event.command()
	if err != nil {
		return nil, false, err
	}
	if event.Tool == patchTool {
		return patchCall{text: text}.before, false, nil
	}
	if heredoc, ok := shell.ReadHeredoc(text); ok {
		return patchCall{text: heredoc.Patch, heredoc: &heredoc}.before, false, nil
	}
	if shell.IsReader(text) {
		return settle, true, nil
	}
	return shellCall(text).before, false, nil
}

func settle(ctx context.Context, h *handling) {
	h.answer.tellFailure("the last patch is not recorded yet", h.agent.Settle(ctx))
}

func finishCall(ctx context.Context, h *handling) {
	key := h.event.callKey()
	if h.repeatsHeredoc() {
		key = h.event.parentKey()
	}
	notes, err := h.agent.Finish(ctx, key, h.event.reportsSuccess())
	for _, note := range notes {
		h.answer.tellUser(note)
	}
	h.answer.tellFailure("this call's changes are not recorded yet", err)
	// Where the end of the turn will never be reported, this is the last chance to stage.
	if err == nil && (h.event.Turn == "" || StateOfCodex(h.repo).Outdated) {
		endTurn(ctx, h)
	}
}

// shellCall is a script that may change files.
type shellCall string

func (script shellCall) before(ctx context.Context, h *handling) {
	const longestListed = 1000
	settle(ctx, h)
	read := shell.Read(string(script), h.dir)
	if read.Patches && h.settings.guards {
		h.answer.tellUser("a patch inside a longer script cannot be checked; what it changes is still recorded")
	}
	read.Text = quote.Clip(string(script), longestListed)
	h.answer.tellFailure("this command's changes will not be recorded", h.agent.ExpectCommand(ctx, h.event.callKey(), read.Command))
}
