package hooks

import (
	"cmp"
	"context"
	"io"

	"git-codex-patch/gitfs"
	"git-codex-patch/patch"
)

// Codex is for a program that wants each call of Codex's apply_patch tool staged at once, and gives Codex no
// answer. Before the tool runs, it notes what the patch will do; afterwards it stages that much, as an application
// that can be undone. The result is nil unless it is that second event. [AnswerCodex] is the whole hook.
func Codex(ctx context.Context, input io.Reader) (*gitfs.Result, error) {
	event, err := readCodexEvent(input)
	isCall := event.Name == beforeTool || event.Name == afterTool
	if err != nil || !isCall || event.Tool != patchTool {
		return nil, err
	}

	repo, err := openOnce(ctx, cmp.Or(event.Dir, "."))
	if err != nil {
		return nil, err
	}
	defer func() { _ = repo.Close() }()

	if event.Name == afterTool {
		return repo.AdoptFrom(ctx, event.callKey(), event.origin())
	}
	parsed, err := patch.Parse(event.Input)
	if err != nil {
		return nil, err
	}
	return nil, repo.Expect(ctx, event.callKey(), parsed)
}

// openOnce opens a repository for one event, during which the configuration need not be read again.
func openOnce(ctx context.Context, dir string) (*gitfs.Repository, error) {
	repo, err := gitfs.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	repo.Freeze()
	return repo, nil
}
