package patch

import (
	"strings"
	"unicode"
)

// lineReader walks a patch. It is a value, so a copy looks ahead for free.
type lineReader struct {
	rest   string
	indent string // taken off every line
	number int    // of the line last returned
}

func (r *lineReader) next() (line string, ok bool) {
	if r.rest == "" {
		return "", false
	}
	line, r.rest, _ = strings.Cut(r.rest, "\n")
	r.number++
	line, indented := strings.CutPrefix(strings.TrimRight(line, "\r"), r.indent)
	if !indented && isBlank(line) {
		line = ""
	}
	return line, true
}

func (r *lineReader) nextFilled() (line string, ok bool) {
	for {
		if line, ok = r.next(); !ok || !isBlank(line) {
			return line, ok
		}
	}
}

// run returns the lines ahead that start with one of the bytes in starts, to size a buffer by.
func (r *lineReader) run(starts string) string {
	end := 0
	for line := range strings.Lines(r.rest) {
		if len(line) > len(r.indent) && strings.IndexByte(starts, line[len(r.indent)]) < 0 {
			break
		}
		end += len(line)
	}
	return r.rest[:end]
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

func trimEnd(line string) string { return strings.TrimRightFunc(line, unicode.IsSpace) }

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }
