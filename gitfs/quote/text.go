package quote

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text escapes what a terminal would act on or hide: control and formatting
// characters, and bytes that are not UTF-8. Tabs stay, so that a line can be copied.
func Text(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		character, size := utf8.DecodeRuneInString(text)
		isPlainASCII := character >= ' ' && character <= '~'
		switch {
		case isPlainASCII || character == '\t':
			out.WriteByte(text[0])
		case size == 1: // an ASCII control, or a byte that is not UTF-8
			fmt.Fprintf(&out, `\x%02x`, text[0])
		case !unicode.IsGraphic(character):
			fmt.Fprintf(&out, `\u%04x`, character)
		default:
			out.WriteRune(character)
		}
		text = text[size:]
	}
	return out.String()
}

const ellipsis = "..."

// Clip cuts text down to so many characters, and shows that it has.
func Clip(text string, width int) string {
	if utf8.RuneCountInString(text) <= width {
		return text
	}
	return string([]rune(text)[:max(0, width-len(ellipsis))]) + ellipsis
}

// FirstLine is the start of a command, short enough to list.
func FirstLine(text string) string {
	const width = 100
	line, _, hasMore := strings.Cut(strings.TrimSpace(text), "\n")
	if hasMore {
		line += " " + ellipsis
	}
	return Clip(line, width)
}
