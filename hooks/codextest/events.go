package codextest

import "encoding/json"

// Event is what Codex sends to a hook, for a test that stands in for Codex.
type Event struct {
	// Name is such as PreToolUse, and Dir is where the tool runs.
	Name string `json:"hook_event_name"`
	Dir  string `json:"cwd"`
	// Session, Turn, Model and Helper say who is at work.
	Session string `json:"session_id,omitempty"`
	Turn    string `json:"turn_id,omitempty"`
	Model   string `json:"model,omitempty"`
	Helper  string `json:"agent_id,omitempty"`
	// Prompt comes with UserPromptSubmit.
	Prompt string `json:"prompt,omitempty"`
	// Tool, Call, Input and Response come with the two events of a call.
	Tool     string `json:"tool_name,omitempty"`
	Call     string `json:"tool_use_id,omitempty"`
	Input    Input  `json:"tool_input,omitzero"`
	Response string `json:"tool_response,omitempty"`
	// Parent is the Call that has made this one, and IsRemote is set if its files are on another machine.
	Parent   string `json:"parent_tool_use_id,omitempty"`
	IsRemote bool   `json:"tool_target_is_remote,omitempty"`
}

// Input is that of a tool.
type Input struct {
	// Command is a patch, or a script.
	Command string `json:"command"`
}

// PatchSucceeded is the start of Codex's response to a patch.
const PatchSucceeded = "Success. Updated the following files:\n"

// As returns the same event under another name, as the second of a call is.
func (e Event) As(name string) Event {
	e.Name = name
	return e
}

// JSON is the event as a hook reads it.
func (e Event) JSON() string {
	text, _ := json.Marshal(e) // it has only strings
	return string(text)
}
