package gittest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"git-codex-patch/patch"
)

// Envelope wraps hunks in the Begin and End markers.
func Envelope(hunks ...string) string {
	return "*** Begin Patch\n" + strings.Join(hunks, "") + "*** End Patch\n"
}

// Add is the hunk that makes a file.
func Add(path, content string) string {
	hunk := "*** Add File: " + path + "\n" + prefixed("+", Lines(content))
	if content != "" && !strings.HasSuffix(content, "\n") {
		hunk += "\n\\ No newline at end of file\n"
	}
	return hunk
}

// Delete is the hunk that removes a file.
func Delete(path string) string { return "*** Delete File: " + path + "\n" }

// Update is the hunk that applies chunks to a file, and moves it unless to is empty.
func Update(path, to, chunks string) string {
	if to != "" {
		chunks = "*** Move to: " + to + "\n" + chunks
	}
	return "*** Update File: " + path + "\n" + chunks
}

// Replace is the hunk that replaces one line.
func Replace(path, old, updated string) string {
	return Update(path, "", "@@\n-"+old+"\n+"+updated+"\n")
}

// Lines splits text after each LF.
func Lines(text string) []string { return slices.Collect(strings.Lines(text)) }

func prefixed(prefix string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return prefix + strings.Join(lines, prefix)
}

// CodexEvent is the JSON that Codex sends a hook about a patch.
func CodexEvent(name, dir, patch string) string {
	quote := func(text string) []byte {
		quoted, _ := json.Marshal(text)
		return quoted
	}
	const event = `{"hook_event_name": %s, "tool_name": "apply_patch", "tool_use_id": "call_1", ` +
		`"cwd": %s, "tool_input": {"command": %s}}`
	return fmt.Sprintf(event, quote(name), quote(dir), quote(patch))
}

// Parse reads a patch, which must be valid.
func Parse(t testing.TB, text string) *patch.Patch {
	t.Helper()
	parsed, err := patch.Parse([]byte(text))
	Must(t, err)
	return parsed
}
