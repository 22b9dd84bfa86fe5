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

// Codex's names for its two events, and for the tool that they are about.
const (
	beforeTool = "PreToolUse"
	afterTool  = "PostToolUse"
	patchTool  = "apply_patch"
)

// maxEventSize allows for JSON's escapes, which can make a patch several times its size.
const maxEventSize = 4 * patch.MaxPatchSize

// codexEvent is what Codex sends before and after a tool runs.
type codexEvent struct {
	Name      string          `json:"hook_event_name"` // beforeTool, afterTool, or one that is not for us
	Tool      string          `json:"tool_name"`       // the tool that Codex runs
	ToolUseID string          `json:"tool_use_id"`     // the same in both events of one call
	Dir       string          `json:"cwd"`             // where the tool runs
	Input     json.RawMessage `json:"tool_input"`      // the patch, wrapped in JSON
	Session   string          `json:"session_id"`      // the same throughout a conversation
	Turn      string          `json:"turn_id"`         // the same from one prompt to the next
	Model     string          `json:"model"`           // the one that wrote the patch
}

func (e codexEvent) isAboutPatch() bool {
	return e.Tool == patchTool && (e.Name == beforeTool || e.Name == afterTool)
}

// callKey ties the second event to the first. Without an id, the patch itself does.
func (e codexEvent) callKey() string { return cmp.Or(e.ToolUseID, string(e.Input)) }

// origin labels an application with its session. A turn's id may be unique only within that.
func (e codexEvent) origin() gitfs.Origin {
	origin := gitfs.Origin{Label: e.Session, Model: e.Model}
	if e.Turn != "" {
		origin.TurnKey = e.Session + "\x00" + e.Turn
	}
	return origin
}

// Codex handles one event from Codex. Before its apply_patch runs, it notes what
// the patch will do; afterwards it stages that much, as an application that can
// be undone. The result is nil unless it is that second event.
func Codex(ctx context.Context, input io.Reader) (*gitfs.Result, error) {
	var event codexEvent
	if err := json.NewDecoder(io.LimitReader(input, maxEventSize)).Decode(&event); err != nil {
		return nil, fmt.Errorf("cannot read the event from Codex: %w", err)
	}
	if !event.isAboutPatch() {
		return nil, nil
	}

	repo, err := gitfs.Open(ctx, cmp.Or(event.Dir, "."))
	if err != nil {
		return nil, err
	}
	defer func() { _ = repo.Close() }()
	repo.Freeze() // an event is one operation, so the configuration need not be read again

	if event.Name == afterTool {
		return repo.AdoptFrom(ctx, event.callKey(), event.origin())
	}
	parsed, err := patch.Parse(event.Input)
	if err != nil {
		return nil, err
	}
	return nil, repo.Expect(ctx, event.callKey(), parsed)
}
