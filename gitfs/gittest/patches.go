package gittest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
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

// Edit puts Lines in the place of Count lines from Start.
type Edit struct {
	Start, Count int
	Lines        []string
}

// Edited returns the text that sorted edits make of lines.
func Edited(lines []string, edits []Edit) string {
	var parts []string
	next := 0
	for _, edit := range edits {
		parts = append(append(parts, lines[next:edit.Start]...), edit.Lines...)
		next = edit.Start + edit.Count
	}
	return strings.Join(append(parts, lines[next:]...), "")
}

// Chunks writes sorted edits as a careful author would: with three lines of
// context, and more wherever those would fit another place first.
func Chunks(lines []string, edits []Edit) string {
	text := "\n" + strings.Join(lines, "")
	offsets := make([]int, len(lines)+1)
	for i, line := range lines {
		offsets[i+1] = offsets[i] + len(line)
	}
	radius := slices.Repeat([]int{3}, len(edits))
	for {
		var out strings.Builder
		cursor, certain := 0, true
		for first, last := 0, 0; first < len(edits); first = last + 1 {
			from := max(cursor, edits[first].Start-radius[first])
			out.WriteString("@@\n")
			at, to := from, 0
			for last = first; ; last++ {
				edit := edits[last]
				out.WriteString(prefixed(" ", lines[at:edit.Start]) + prefixed("-", lines[edit.Start:edit.Start+edit.Count]) + prefixed("+", edit.Lines))
				at = edit.Start + edit.Count
				if to = min(len(lines), at+radius[last]); last+1 == len(edits) || edits[last+1].Start-radius[last+1] > to {
					break
				}
			}
			out.WriteString(prefixed(" ", lines[at:to]))
			old := text[offsets[from] : offsets[to]+1]
			if strings.Index(text[offsets[cursor]:], old) != offsets[from]-offsets[cursor] || first == 0 && strings.Contains(text[offsets[from]+1:], old) {
				radius[first], radius[last], certain = min(2*radius[first], len(lines)), min(2*radius[last], len(lines)), false
			}
			cursor = to
		}
		if certain {
			return out.String()
		}
	}
}

// SpreadEdits changes count lines, one in each equal stretch of lines.
func SpreadEdits(random *rand.Rand, lines []string, count int) []Edit {
	edits := make([]Edit, count)
	for i := range edits {
		stretch := len(lines) / count
		start := i*stretch + stretch/4 + random.IntN(max(stretch/2, 1))
		edits[i] = Edit{start, 1, []string{strings.TrimRight(lines[start], " \n") + " // edited\n", "// added\n"}}
	}
	return edits
}

// CodexEvent is the JSON that Codex sends a hook about a patch.
func CodexEvent(name, dir, patch string) string {
	quote := func(text string) []byte {
		quoted, _ := json.Marshal(text)
		return quoted
	}
	return fmt.Sprintf(`{"hook_event_name": %s, "tool_name": "apply_patch", "tool_use_id": "call_1", "cwd": %s, "tool_input": {"command": %s}}`,
		quote(name), quote(dir), quote(patch))
}

// Parse reads a patch, which must be valid.
func Parse(t testing.TB, text string) *patch.Patch {
	t.Helper()
	p, err := patch.Parse([]byte(text))
	Must(t, err)
	return p
}
