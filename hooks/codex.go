package hooks

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"

	"git-codex-patch/gitfs"
	"git-codex-patch/patch"
)

const (
	beforeTool = "PreToolUse"
	afterTool  = "PostToolUse"
	patchTool  = "apply_patch"
)

// codexEvent is what Codex sends before and after a tool runs.
type codexEvent struct {
	Name      string          `json:"hook_event_name"`
	Tool      string          `json:"tool_name"`
	ToolUseID string          `json:"tool_use_id"`
	Dir       string          `json:"cwd"`
	Input     json.RawMessage `json:"tool_input"`
}

// Codex handles one event from Codex. Before its apply_patch runs, it notes what
// the patch will do; afterwards it stages that much, as an application that can
// be undone. The result is nil unless it is that second event.
func Codex(ctx context.Context, input io.Reader) (*gitfs.Result, error) {
	var event codexEvent
	// JSON escapes can make a patch several times its size.
	if err := json.NewDecoder(io.LimitReader(input, 4*patch.MaxPatchSize)).Decode(&event); err != nil {
		return nil, fmt.Errorf("cannot read the event from Codex: %w", err)
	}
	if event.Tool != patchTool || event.Name != beforeTool && event.Name != afterTool {
		return nil, nil
	}
	repo, err := gitfs.Open(ctx, cmp.Or(event.Dir, "."))
	if err != nil {
		return nil, err
	}
	defer func() { _ = repo.Close() }()
	repo.Freeze()
	key := cmp.Or(event.ToolUseID, string(event.Input))
	if event.Name == afterTool {
		return repo.Adopt(ctx, key)
	}
	p, err := patch.Parse(event.Input)
	if err != nil {
		return nil, err
	}
	return nil, repo.Expect(ctx, key, p)
}
