package shell

import (
	"slices"
	"strings"

	"git-codex-patch/patch/shelltext"

	"mvdan.cc/sh/v3/syntax"
)

// IsReader reports whether script plainly changes no file.
func IsReader(script string) bool {
	parsed, err := shelltext.Parse(script)
	if err != nil {
		return false
	}
	for node := range syntax.Preorder(parsed) {
		switch node := node.(type) {
		case *syntax.Redirect:
			if opensForWriting(node) && !isDevice(literal(node.Word)) {
				return false
			}
		case *syntax.CallExpr:
			if !onlyReads(literals(node.Args)) {
				return false
			}
		}
	}
	return true
}

func literals(words []*syntax.Word) arguments {
	texts := make(arguments, len(words))
	for i, word := range words {
		texts[i] = literal(word)
	}
	return texts
}

func opensForWriting(redirect *syntax.Redirect) bool {
	switch redirect.Op {
	case syntax.RdrIn, syntax.DplIn, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		return false
	case syntax.DplOut: // ">&2" names a descriptor, and ">&log" a file
		return strings.Trim(literal(redirect.Word), "0123456789-") != ""
	default:
		return true
	}
}

func isDevice(name string) bool {
	return name == "/dev/null" || name == "/dev/stdout" || name == "/dev/stderr"
}

// onlyReads judges one command, whose name is its first word. With no word it only sets a variable.
func onlyReads(words arguments) bool {
	if len(words) == 0 {
		return true
	}
	name, args := words[0], words.rest()
	// A program of the project's own may have any name.
	if strings.HasPrefix(name, "/bin/") || strings.HasPrefix(name, "/usr/bin/") {
		name = programName(name)
	}
	switch name {
	case ":", "[", "basename", "cat", "cd", "cksum", "cmp", "column", "comm", "cut", "date", "df", "diff", "dirname", "du", "echo",
		"egrep", "false", "fgrep", "file", "grep", "head", "hexdump", "id", "jq", "ls", "md5sum", "nl", "od", "paste", "printenv",
		"printf", "ps", "pwd", "read", "readlink", "realpath", "rev", "seq", "set", "sha1sum", "sha256sum", "shasum", "stat", "strings",
		"tac", "tail", "test", "tr", "true", "type", "uname", "wc", "which", "whoami":
		return true
	case "command":
		return args.has("-v", "-V")
	case "rg":
		return !args.has("--pre")
	}
	// For the others, a flag in a variable could make the difference.
	return !slices.Contains(args, unknown) && onlyReadsWith(name, args)
}

func onlyReadsWith(name string, args arguments) bool {
	switch name {
	case "sed":
		return !sedEditsInPlace(args) && !args.has("-f", "--file") && !slices.ContainsFunc(sedScripts(args), sedScriptMayWrite)
	case "awk":
		mayWrite := func(text string) bool { return strings.Contains(text, "system") || printsElsewhere(text) }
		return !args.has("-f", "-i") && !slices.ContainsFunc(args, mayWrite)
	case "find":
		return !args.has("-delete", "-exec", "-execdir", "-ok", "-okdir", "-fls", "-fprint", "-fprint0", "-fprintf")
	case "fd":
		return !args.hasLetter('x') && !args.hasLetter('X') && !args.has("--exec", "--exec-batch")
	case "sort", "tree":
		return !args.hasLetter('o') && !args.has("--output")
	case "uniq":
		return len(args.operands()) <= 1 // a second is its output
	case "xargs":
		return onlyReads(append(slices.Clone(args.afterFlags(xargsFlagsWithValue...)), unknown))
	case "git":
		return gitOnlyReads(args.afterFlags(gitOptionsWithValue...))
	}
	return false
}

// printsElsewhere reports whether a program for awk may redirect what it prints. Before the first print, ">" only compares.
func printsElsewhere(program string) bool {
	_, printing, _ := strings.Cut(program, "print")
	return strings.ContainsAny(printing, ">|") || strings.Contains(program, "getline")
}

func gitOnlyReads(words arguments) bool {
	args := words.rest()
	switch words.first() {
	case "blame", "branch", "cat-file", "check-attr", "check-ignore", "describe", "diff", "diff-files", "diff-index", "diff-tree",
		"for-each-ref", "grep", "log", "ls-files", "ls-tree", "merge-base", "reflog", "remote", "rev-list", "rev-parse",
		"shortlog", "show", "show-ref", "status", "tag":
		return !args.has("--output")
	case "stash", "worktree":
		return args.first() == "list" || args.first() == "show"
	}
	return false
}
