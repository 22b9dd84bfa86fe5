package unwrap

import (
	"encoding/json"
	"strings"

	"git-codex-patch/patch/internal/lex"
)

// isEscapedPatch reports whether line is a whole patch, or a heredoc with one, that has \n for its line breaks.
func isEscapedPatch(line string) bool {
	firstLine, _, escaped := strings.Cut(line, `\n`)
	if !escaped || !strings.Contains(line, lex.EndMarker) {
		return false
	}
	if isBeginMarker(strings.TrimSuffix(firstLine, `\r`)) {
		return true
	}
	return strings.Contains(firstLine, "<<") && strings.Contains(line, `\n`+lex.BeginMarker)
}

// unescape undoes one level of backslash escapes. A line that is not a valid
// JSON string, such as one with bare quotes, still has its common escapes undone.
func unescape(line string) string {
	if strings.Contains(line, `\u`) {
		var text string
		if err := json.Unmarshal([]byte(`"`+line+`"`), &text); err == nil {
			return text
		}
	}
	return strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\r`, "\r", `\t`, "\t", `\"`, `"`).Replace(line)
}
