package unwrap

import (
	"strings"

	"git-codex-patch/patch/internal/fault"
	"git-codex-patch/patch/shelltext"
)

// heredoc is the one that is being read. The zero value stands for none.
type heredoc struct {
	terminator string // the word that ends it, such as EOF
	dir        string // the folder that it is handed over in
	expands    bool   // its terminator has no quotes, so that a shell would undo its escapes
}

// cutHeredoc splits a line such as "cd sub && apply_patch <<'EOF'" into the commands and the heredoc that it opens.
func cutHeredoc(line string) (commands string, opened heredoc, ok bool) {
	commands, rest, found := strings.Cut(line, "<<")
	if !found || strings.HasPrefix(rest, "<") {
		return "", heredoc{}, false
	}
	word := shelltext.FirstWord(strings.TrimPrefix(rest, "-"))
	if word == nil {
		return "", heredoc{}, false
	}
	terminator, ok := shelltext.Literal(word)
	// In apply_patch "$(cat <<EOF, the command that counts is the outer one.
	commands, _, _ = strings.Cut(commands, `"$(`)
	return commands, heredoc{terminator: terminator, expands: word.Lit() == terminator}, ok
}

// decodeHeredoc reads the body of one that expands. Codex takes it as it stands and a shell does not, so the text has to show which
// was meant: whoever writes for a shell escapes every $ and backquote, and whoever writes for Codex has no reason to escape any.
func decodeHeredoc(body string) (string, *fault.Fault) {
	if !strings.Contains(body, `\$`) && !strings.Contains(body, "\\`") {
		return body, nil
	}
	text, ok := shelltext.Document(body)
	if !ok {
		return "", fault.New(fault.Ambiguous, "the heredoc escapes some of its $ or backquotes and not others, so it has two readings").
			WithHint("put the terminator in quotes, as in <<'EOF', and write each line as the file is to have it")
	}
	return text, nil
}
