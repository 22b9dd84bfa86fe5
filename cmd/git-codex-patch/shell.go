package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-codex-patch/gitfs/quote"
)

// shellQuote makes word safe to paste into a shell, and leaves it bare where it already is.
func shellQuote(word string) string {
	const harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./:,@"
	switch {
	case word != "" && strings.Trim(word, harmless) == "":
		return word
	case printable(word) != word, strings.Contains(word, "\t"):
		return escapeForShell(word)
	default:
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
}

// escapeForShell uses $'...', the only form in which a control character survives being shown and copied.
func escapeForShell(word string) string {
	var escaped []byte
	for _, character := range []byte(word) {
		isPlain := character >= ' ' && character <= '~'
		if isPlain && !strings.ContainsRune(`'\!`, rune(character)) {
			escaped = append(escaped, character)
		} else {
			escaped = fmt.Appendf(escaped, `\%03o`, character)
		}
	}
	return "$'" + string(escaped) + "'"
}

// toolCommandLine is a command line of this program, ready to paste. words are quoted already.
func toolCommandLine(words []string, pathspecs ...string) string {
	line := slices.Concat([]string{"git", "codex-patch"}, words)
	if len(pathspecs) > 0 {
		line = append(line, endOfOptions)
	}
	for _, pathspec := range pathspecs {
		line = append(line, shellQuote(pathspec))
	}
	return strings.Join(line, " ")
}

// folder is where the user is, as a path from the top of the worktree.
type folder string

const topFolder folder = "."

// currentFolder is the top for a user who is outside the worktree, since git starts pathspecs there too.
func currentFolder(root string) folder {
	dir, err := os.Getwd()
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err == nil {
		dir, err = filepath.Rel(root, dir)
	}
	if err != nil || !filepath.IsLocal(dir) {
		return topFolder
	}
	return folder(dir)
}

// relative turns a path from the top of the worktree into one from the folder.
func (f folder) relative(path string) string {
	relative, _ := filepath.Rel(string(f), filepath.FromSlash(path)) // both lie under the top
	relative = filepath.ToSlash(relative)
	if strings.HasSuffix(path, "/") { // as git status marks an untracked folder
		relative += "/"
	}
	return relative
}

// name is a path for reading.
func (f folder) name(path string) string { return quote.Path(f.relative(path)) }

func (f folder) names(paths []string) []string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = f.name(path)
	}
	return names
}

// pathspec matches path and no other, even if it is called [id].tsx or :memo.
func (f folder) pathspec(path string) string {
	relative := f.relative(path)
	if strings.ContainsAny(relative, `*?[\`) || strings.HasPrefix(relative, ":") {
		return ":(literal)" + relative
	}
	return relative
}

// excluding is a pathspec that leaves out path and no other.
func (f folder) excluding(path string) string {
	relative := f.relative(path)
	if f.pathspec(path) == relative && !strings.ContainsAny(relative[:1], "!^") {
		return ":!" + relative
	}
	return ":(exclude,literal)" + relative
}
