package record

import (
	"encoding/json"
	"os"
	"path/filepath"

	"git-codex-patch/gitfs/internal/home"
)

// Conversation is what is kept of an agent's latest prompt.
type Conversation struct {
	// TurnKey names the turn that the prompt started.
	TurnKey Path `json:"turnKey"`
	// Prompt is its first line.
	Prompt Path `json:"prompt"`
	// Follows is the id of the newest record when that turn began.
	Follows int `json:"follows"`
	// Told is the id of the newest record that the agent has been told of, if it was an undo of the agent's work.
	Told int `json:"told"`
}

func (j Journal) conversations() string { return filepath.Join(string(j), "conversations") }

// Conversation returns the zero value if nothing usable was saved under label.
func (j Journal) Conversation(label string) Conversation {
	var conversation Conversation
	data, err := os.ReadFile(filepath.Join(j.conversations(), NameFor(label)))
	if err != nil || json.Unmarshal(data, &conversation) != nil {
		return Conversation{}
	}
	return conversation
}

// SaveConversation also removes those that have been silent for as long as records are kept.
func (j Journal) SaveConversation(label string, conversation Conversation) error {
	removeOlderThan(retention, j.conversations())
	return home.SaveJSON(filepath.Join(j.conversations(), NameFor(label)), conversation)
}
