package unwrap

import (
	"strconv"
	"strings"
	"unicode/utf16"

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

// unescape undoes one level of the escapes that JSON, JavaScript, Python and printf have in common.
// Before any other character, JavaScript drops the backslash and the rest keep it.
func unescape(text string, isJavaScript bool) string {
	var decoded strings.Builder
	for {
		plain, escaped, found := strings.Cut(text, `\`)
		decoded.WriteString(plain)
		if !found || escaped == "" {
			return decoded.String() + text[len(plain):]
		}
		value, length := escapeAt(escaped)
		if length == 0 && !isJavaScript {
			value = `\`
		}
		decoded.WriteString(value)
		text = escaped[length:]
	}
}

// escapeAt reads what follows a backslash. The length is 0 if that is no escape.
func escapeAt(text string) (value string, length int) {
	const letters, controls = "nrtbfv", "\n\r\t\b\f\v"
	if i := strings.IndexByte(letters, text[0]); i >= 0 {
		return controls[i : i+1], 1
	}
	switch text[0] {
	case '\\', '"', '\'', '`', '/':
		return text[:1], 1
	case '\n':
		return "", 1
	}
	char, length := codePointAt(text)
	if low, isEscape := strings.CutPrefix(text[length:], `\`); isEscape && utf16.IsSurrogate(char) {
		second, secondLength := codePointAt(low)
		return string(utf16.DecodeRune(char, second)), length + 1 + secondLength
	}
	if length == 0 {
		return "", 0
	}
	return string(char), length
}

// codePointAt reads xHH, uHHHH or u{H...}. The length is 0 if text starts with none of them.
func codePointAt(text string) (char rune, length int) {
	var digits string
	switch {
	case strings.HasPrefix(text, "u{"):
		digits, _, _ = strings.Cut(text[2:min(len(text), len("u{10FFFF}"))], "}")
		length = len("u{}") + len(digits)
	case strings.HasPrefix(text, "u") && len(text) >= len("uHHHH"):
		digits, length = text[1:5], len("uHHHH")
	case strings.HasPrefix(text, "x") && len(text) >= len("xHH"):
		digits, length = text[1:3], len("xHH")
	}
	number, err := strconv.ParseUint(digits, 16, 21)
	if err != nil || length > len(text) {
		return 0, 0
	}
	return rune(number), length
}
