package hooks

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"git-codex-patch/gitfs"
	"git-codex-patch/patch"
	"git-codex-patch/patch/folders"
)

// Codex's names for its events.
const (
	onPrompt    = "UserPromptSubmit"
	beforeTool  = "PreToolUse"
	afterTool   = "PostToolUse"
	onStop      = "Stop"
	onInterrupt = "Interrupt"
)

// Codex's names for the tools that change files. Every shell command is Bash, whichever shell runs it.
const (
	patchTool = "apply_patch"
	shellTool = "Bash"
)

// maxEventSize allows for JSON's escapes, which can make a patch several times its size.
const maxEventSize = 4 * patch.MaxPatchSize

// codexEvent is what Codex sends to a hook.
type codexEvent struct {
	Name    string `json:"hook_event_name"`
	Dir     string `json:"cwd"`        // where the tool runs, or else the conversation's folder
	Session string `json:"session_id"` // the same throughout a conversation
	Turn    string `json:"turn_id"`    // the same from one prompt to the next
	Helper  string `json:"agent_id"`   // set if a subagent makes the call
	Model   string `json:"model"`
	Prompt  string `json:"prompt"` // with onPrompt

	Tool      string          `json:"tool_name"`
	ToolUseID string          `json:"tool_use_id"`   // the same in both events of one call
	Input     json.RawMessage `json:"tool_input"`    // the patch or the command, wrapped in JSON
	Response  json.RawMessage `json:"tool_response"` // with afterTool

	// Newer releases of Codex follow a heredoc's event with the two of a call of apply_patch, whose parent it is.
	ParentID string `json:"parent_tool_use_id"`
	IsRemote bool   `json:"tool_target_is_remote"` // the tool changes files on another machine
}

func readCodexEvent(input io.Reader) (codexEvent, error) {
	var event codexEvent
	if err := json.NewDecoder(io.LimitReader(input, maxEventSize)).Decode(&event); err != nil {
		return codexEvent{}, fmt.Errorf("cannot read the event from Codex: %w", err)
	}
	if event.Name == "" {
		return codexEvent{}, errors.New("cannot read the event from Codex: it has no hook_event_name")
	}
	return event, nil
}

// folder returns Dir as an absolute path. A command may have removed the folder that it ran in, and then it is the nearest above.
func (e codexEvent) folder() (string, error) {
	dir, err := filepath.Abs(cmp.Or(e.Dir, "."))
	for err == nil && e.Name == afterTool && dir != filepath.Dir(dir) && !folders.Exists(os.Stat, dir) {
		dir = filepath.Dir(dir)
	}
	return dir, err
}

// command returns the patch, or the shell's script.
func (e codexEvent) command() (string, error) {
	var input struct {
		Command *string `json:"command"`
	}
	if json.Unmarshal(e.Input, &input) != nil || input.Command == nil {
		return "", errors.New("cannot read the event from Codex: its tool_input has no command")
	}
	return *input.Command, nil
}

// reportsSuccess reports whether Codex says that it has applied a patch.
func (e codexEvent) reportsSuccess() bool {
	return e.Tool == patchTool && strings.Contains(string(e.Response), "Success. Updated the following files")
}

// callKey ties the second event of a call to the first. Without an id, the input itself does.
func (e codexEvent) callKey() string {
	return e.Session + "\x00" + cmp.Or(e.ToolUseID, string(e.Input))
}

// parentKey is the callKey of the call that has made this one.
func (e codexEvent) parentKey() string {
	return codexEvent{Session: e.Session, ToolUseID: e.ParentID}.callKey()
}

// origin labels an application with its session. A turn's id may be unique only within that,
// and a call that has none is a turn of its own.
func (e codexEvent) origin() gitfs.Origin {
	origin := gitfs.Origin{Label: e.Session, Model: e.Model}
	// A subagent has turns of its own, but to the user its work is part of the turn that started it.
	if e.Helper == "" {
		origin.TurnKey = e.Session + "\x00" + cmp.Or(e.Turn, e.callKey())
	}
	return origin
}
