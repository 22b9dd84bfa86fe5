package gitfs

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// QuotePath puts a name in git's C-style quotes if it holds anything but printable text.
func QuotePath(name string) string {
	if utf8.ValidString(name) && !strings.ContainsFunc(name, func(r rune) bool { return r == '"' || r == '\\' || !unicode.IsPrint(r) }) {
		return name
	}
	quoted := []byte{'"'}
	for _, c := range []byte(name) {
		if i := strings.IndexByte("\a\b\t\n\v\f\r\"\\", c); i >= 0 {
			quoted = append(quoted, '\\', `abtnvfr"\`[i])
		} else if c < ' ' || c > '~' {
			quoted = fmt.Appendf(quoted, `\%03o`, c)
		} else {
			quoted = append(quoted, c)
		}
	}
	return string(append(quoted, '"'))
}

// ListPaths names the first few of a list that may be long.
func ListPaths(paths []string) string {
	const most = 20
	if len(paths) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(paths[:most], ", "), len(paths)-most)
	}
	return strings.Join(paths, ", ")
}
