// Package quote words paths for people to read. It serves this module and is not part of the public API.
package quote

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Path puts a name in git's C-style quotes if it holds anything but printable text.
func Path(name string) string {
	var escaped []byte
	for rest := name; rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		if i := strings.IndexRune("\a\b\t\n\v\f\r\"\\", r); i >= 0 {
			escaped = append(escaped, '\\', `abtnvfr"\`[i])
		} else if r == utf8.RuneError || !unicode.IsPrint(r) {
			escaped, size = fmt.Appendf(escaped, `\%03o`, rest[0]), 1
		} else {
			escaped = append(escaped, rest[:size]...)
		}
		rest = rest[size:]
	}
	if len(escaped) == len(name) {
		return name
	}
	return `"` + string(escaped) + `"`
}

// List names the first few of a list that may be long.
func List(paths []string) string {
	const most = 20
	if len(paths) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(paths[:most], ", "), len(paths)-most)
	}
	return strings.Join(paths, ", ")
}
