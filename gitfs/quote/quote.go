// Package quote words paths, text and failures for people to read. It serves this module and is not part of the public API.
package quote

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// Each of these characters is written as a backslash and the letter at the same position below.
	namedCharacters = "\a\b\t\n\v\f\r\"\\"
	escapeLetters   = `abtnvfr"\`

	// A longer list is cut short.
	maxListed = 20
)

// Path puts a name in git's C-style quotes if it holds anything but printable text.
func Path(name string) string {
	var escaped []byte
	for rest := name; rest != ""; {
		character, size := utf8.DecodeRuneInString(rest)
		named := strings.IndexRune(namedCharacters, character)
		switch {
		case named >= 0:
			escaped = append(escaped, '\\', escapeLetters[named])
		case character == utf8.RuneError || !unicode.IsPrint(character):
			for _, part := range []byte(rest[:size]) {
				escaped = fmt.Appendf(escaped, `\%03o`, part)
			}
		default:
			escaped = append(escaped, rest[:size]...)
		}
		rest = rest[size:]
	}
	if string(escaped) == name {
		return name
	}
	return `"` + string(escaped) + `"`
}

// Paths is [Path] for each of names.
func Paths(names []string) []string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = Path(name)
	}
	return quoted
}

// List joins paths with commas. Of a long list it names the first few, and counts the rest.
func List(paths []string) string {
	if len(paths) <= maxListed {
		return strings.Join(paths, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(paths[:maxListed], ", "), len(paths)-maxListed)
}
