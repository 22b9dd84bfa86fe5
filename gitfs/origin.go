package gitfs

// Origin says where a patch came from. Every field may be empty.
type Origin struct {
	// Label is any text by which to select the application later, such as a task's name.
	Label string
	// TurnKey is the agent's own name for its turn. Applications with the same one share a turn's number.
	TurnKey string
	// Model names the model that wrote the patch.
	Model string
	// Prompt is a line that says what the turn was for. It is listed, and never enters a commit.
	Prompt string
}

// Source is what made a change.
type Source string

// The sources of a change.
const (
	FromPatch Source = "patch"
	FromShell Source = "shell" // it was made while an agent's shell command ran
)
