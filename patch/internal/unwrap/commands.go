package unwrap

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"git-codex-patch/patch/internal/fault"
	"git-codex-patch/patch/internal/pathtext"
	"git-codex-patch/patch/shelltext"
)

// This file finds the folder that the commands before a patch change to. They stand among prose, so each line is parsed alone.

// changesFolder reports whether a command of that name does, in a POSIX shell, in PowerShell or in cmd.exe.
func changesFolder(name string) bool {
	switch strings.ToLower(name) {
	case "cd", "chdir", "pushd", "popd", "set-location", "sl", "push-location", "pop-location":
		return true
	}
	return false
}

// mayChangeFolder spares most lines the parser.
func mayChangeFolder(line string) bool {
	words := strings.FieldsFunc(line, func(char rune) bool { return strings.ContainsRune(" \t;&|(){}>", char) })
	return slices.ContainsFunc(words, func(word string) bool { return changesFolder(word) || word == "-C" })
}

// withoutPrompt drops what a terminal shows before a command, such as "$ ", "me@host:~$ " or "PS C:\app> ".
func withoutPrompt(line string) string {
	line = strings.TrimSpace(line)
	if _, command, found := strings.Cut(line, "> "); found && strings.HasPrefix(line, "PS ") {
		return command
	}
	words := strings.SplitAfterN(line, " ", 5)
	for i, word := range words[:len(words)-1] {
		if changesFolder(strings.TrimSpace(word)) {
			break
		}
		// "# cd x" could be root's prompt, but is more often a comment.
		if word != "# " && slices.ContainsFunc([]string{"$ ", "% ", "> ", "# ", "❯ "}, func(end string) bool { return strings.HasSuffix(word, end) }) {
			return strings.TrimSpace(strings.Join(words[i+1:], ""))
		}
	}
	return line
}

// folderAfter returns the folder that lines of commands change to, or "" if they do not. The last line is cut off where the patch starts.
func folderAfter(lines []string) (string, *fault.Fault) {
	var trail folderTrail
	for i, line := range lines {
		if !mayChangeFolder(line) {
			continue
		}
		command := strings.TrimSuffix(withoutPrompt(line), `\`)
		if !trail.follow(command, i == len(lines)-1) {
			return "", fault.New(fault.Syntax, "cannot tell which folder "+fault.Excerpt(line)+" changes to").
				WithHint("name the folder literally, as in: cd DIR && apply_patch <<'EOF'")
		}
	}
	return trail.dir, nil
}

// folderTrail follows the changes of folder. Its methods report false where only a shell could tell.
type folderTrail struct {
	dir    string
	pushed []string
}

func (t *folderTrail) follow(line string, takesPatch bool) bool {
	const mostLeftOpen = 4 // such as a subshell, or an && with the patch's command after it
	name, _, _ := strings.Cut(line, " ")
	// Outside a POSIX shell, a backslash parts folders. Within one, it hardly ever comes before a letter.
	if changesFolder(name) && !strings.Contains(line, `\ `) {
		line = strings.ReplaceAll(line, `\`, "/")
	}
	parsed, err := shelltext.Parse(line, syntax.RecoverErrors(mostLeftOpen))
	if err != nil {
		return !changesFolder(name) && !takesPatch // any other is prose
	}
	return t.statements(parsed.Stmts, takesPatch)
}

// statements is told whether the last of list is the command that gets the patch.
func (t *folderTrail) statements(list []*syntax.Stmt, takesPatch bool) bool {
	for i, statement := range list {
		if statement != nil && !t.command(statement.Cmd, takesPatch && i == len(list)-1) {
			return false
		}
	}
	return true
}

func (t *folderTrail) command(command syntax.Command, takesPatch bool) bool {
	switch command := command.(type) {
	case nil:
		return true
	case *syntax.CallExpr:
		return t.call(command.Args, takesPatch)
	case *syntax.Block:
		return t.statements(command.Stmts, takesPatch)
	case *syntax.Subshell:
		return !command.Rparen.IsRecovered() || t.statements(command.Stmts, takesPatch)
	case *syntax.BinaryCmd:
		switch command.Op {
		case syntax.AndStmt:
			return t.statements([]*syntax.Stmt{command.X, command.Y}, takesPatch)
		case syntax.OrStmt: // as in "cd x || exit"
			return t.statements([]*syntax.Stmt{command.X}, false) && !hasChangeOfFolder(command.Y)
		}
	}
	return !hasChangeOfFolder(command)
}

func hasChangeOfFolder(node syntax.Node) bool {
	for inner := range syntax.Preorder(node) {
		if call, ok := inner.(*syntax.CallExpr); ok && len(call.Args) > 0 && changesFolder(call.Args[0].Lit()) {
			return true
		}
	}
	return false
}

func (t *folderTrail) call(words []*syntax.Word, takesPatch bool) bool {
	if len(words) == 0 {
		return true
	}
	name := strings.ToLower(words[0].Lit())
	switch {
	case takesPatch && (name == "git" || name == "env") && len(words) > 2 && words[1].Lit() == "-C":
		return t.enter(words[2])
	case !changesFolder(name):
		return true
	case strings.HasPrefix(name, "pop"):
		if len(t.pushed) == 0 {
			return false
		}
		t.dir = t.pushed[len(t.pushed)-1]
		t.pushed = t.pushed[:len(t.pushed)-1]
		return true
	case strings.HasPrefix(name, "push"):
		t.pushed = append(t.pushed, t.dir)
	}
	operands := slices.DeleteFunc(slices.Clone(words[1:]), func(word *syntax.Word) bool {
		return slices.Contains([]string{"--", "-l", "-p", "-path", "-literalpath", "/d"}, strings.ToLower(word.Lit()))
	})
	return len(operands) == 1 && t.enter(operands[0])
}

func (t *folderTrail) enter(word *syntax.Word) bool {
	target, ok := shelltext.Literal(word)
	isWildcard := strings.ContainsAny(word.Lit(), "*?")
	if !ok || isWildcard || target == "" || target == "-" || target[0] == '~' {
		return false
	}
	t.dir = pathtext.Join(t.dir, target)
	return true
}
