package shell

import (
	"strings"

	"git-codex-patch/patch/shelltext"

	"mvdan.cc/sh/v3/syntax"
)

// Heredoc is a script that does nothing but hand a patch to apply_patch. Codex applies that itself, and starts no shell.
type Heredoc struct {
	// Dir is the folder that the script changes to first, if any.
	Dir string
	// Patch is the body as it stands. Codex expands nothing in it, whether the terminator is quoted or not.
	Patch string

	commands string // all that comes before the "<<"
}

func isApplyPatch(name string) bool { return name == "apply_patch" || name == "applypatch" }

// ReadHeredoc recognises the two forms that Codex does: "apply_patch <<EOF", and the same after "cd DIR &&".
func ReadHeredoc(script string) (heredoc Heredoc, ok bool) {
	commands, rest, found := strings.Cut(script, "<<")
	if !found || !strings.Contains(commands, "patch") {
		return Heredoc{}, false
	}
	// A shell would look for substitutions in the body, so the parser gets only the first line, with the heredoc as a plain input.
	opening, body, _ := strings.Cut(strings.TrimPrefix(rest, "-"), "\n")
	parsed, err := shelltext.Parse(commands + "<" + opening)
	if err != nil || len(parsed.Stmts) != 1 || strings.HasPrefix(strings.TrimSpace(commands), "#") {
		return Heredoc{}, false
	}
	dir, applying := cutChangeOfFolder(parsed.Stmts[0])
	words := plainCall(applying)
	hasOnlyItsInput := len(applying.Redirs) == 1 && applying.Redirs[0].Op == syntax.RdrIn
	if len(words) != 1 || !isApplyPatch(words[0]) || !hasOnlyItsInput || dir == unknown {
		return Heredoc{}, false
	}
	patch, ok := bodyBefore(literal(applying.Redirs[0].Word), body)
	return Heredoc{Dir: dir, Patch: patch, commands: commands}, ok
}

// cutChangeOfFolder splits "cd DIR && REST". Any other statement is returned whole.
func cutChangeOfFolder(statement *syntax.Stmt) (dir string, rest *syntax.Stmt) {
	both, ok := statement.Cmd.(*syntax.BinaryCmd)
	if !ok || both.Op != syntax.AndStmt || statement.Background {
		return "", statement
	}
	words := plainCall(both.X)
	if len(words) != 2 || words[0] != "cd" || len(both.X.Redirs) > 0 {
		return "", statement
	}
	return words[1], both.Y
}

// plainCall returns the words of a statement that is one command in the foreground, and otherwise nil.
func plainCall(statement *syntax.Stmt) (words []string) {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Assigns) > 0 || statement.Background || statement.Negated {
		return nil
	}
	for _, word := range call.Args {
		words = append(words, literal(word))
	}
	return words
}

// bodyBefore fails if another command follows the terminator. Like Codex, it lets the end of the script stand in for that.
func bodyBefore(terminator, text string) (body string, ok bool) {
	end := 0
	for line := range strings.Lines(text) {
		if strings.Trim(line, "\t\r\n") == terminator {
			return text[:end], strings.TrimSpace(text[end+len(line):]) == ""
		}
		end += len(line)
	}
	return text, true
}

// With returns the same script with another patch, which must end in a line break.
func (h Heredoc) With(patch string) string {
	terminator := "EOF"
	for strings.Contains(patch, terminator) {
		terminator += "_PATCH"
	}
	return h.commands + "<<'" + terminator + "'\n" + patch + terminator + "\n"
}
