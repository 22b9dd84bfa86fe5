package quote

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Word returns text in a form that a shell reads back as one word, and that a terminal shows as it is.
func Word(text string) string {
	const harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./:,@"
	isUnprintable := func(r rune) bool { return r == utf8.RuneError || !unicode.IsPrint(r) }
	switch {
	case text != "" && strings.Trim(text, harmless) == "":
		return text
	case strings.ContainsFunc(text, isUnprintable):
		return escapeForShell(text)
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// escapeForShell uses $'...', the only form in which a control character survives being shown and copied.
func escapeForShell(text string) string {
	var escaped []byte
	for _, character := range []byte(text) {
		isPlain := character >= ' ' && character <= '~'
		if isPlain && !strings.ContainsRune(`'\!`, rune(character)) {
			escaped = append(escaped, character)
		} else {
			escaped = fmt.Appendf(escaped, `\%03o`, character)
		}
	}
	return "$'" + string(escaped) + "'"
}

// Relative returns the way from the folder dir to path. Both start at the top of the worktree.
func Relative(dir, path string) string {
	relative, err := filepath.Rel(filepath.Clean(dir), path)
	if err != nil {
		return path
	}
	return filepath.ToSlash(relative)
}

// Pathspec returns one that matches path, and no other, when it is typed in the folder dir.
func Pathspec(dir, path string) string {
	relative := Relative(dir, path)
	if strings.ContainsAny(relative, `*?[\`) || strings.HasPrefix(relative, ":") {
		return ":(literal)" + relative
	}
	return relative
}
