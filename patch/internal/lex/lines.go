// Package lex reads the text of a patch a line at a time, and recognises its markers.
package lex

import (
	"strings"
	"unicode"
)

// Lines is a position in a text. It is a value, so a copy looks ahead for free.
type Lines struct {
	// Rest is the text that has not been read.
	Rest string
	// Indent is taken off every line, as for a patch that stands in a Markdown list.
	Indent string
	// Number is that of the line last read, from 1. The next line has Number+1.
	Number int
}

// Next reads a line and returns it without its indent and terminator. It reports false at the end.
func (l *Lines) Next() (line string, ok bool) {
	if l.Rest == "" {
		return "", false
	}
	line, l.Rest, _ = strings.Cut(l.Rest, "\n")
	l.Number++
	line = strings.TrimRight(line, "\r")
	line, indented := strings.CutPrefix(line, l.Indent)
	if !indented && IsBlank(line) {
		// Editors cut the indent of a line that has nothing else on it.
		return "", true
	}
	return line, true
}

// NextFilled is [Lines.Next] for the next line that is not blank.
func (l *Lines) NextFilled() (line string, ok bool) {
	for {
		line, ok = l.Next()
		if !ok || !IsBlank(line) {
			return line, ok
		}
	}
}

// Until returns the text from l up to later, a position further on in the same text.
func (l *Lines) Until(later Lines) string { return l.Rest[:len(l.Rest)-len(later.Rest)] }

// Run returns the lines ahead that start with one of the bytes in prefixes, to size a buffer by. It reads nothing.
func (l *Lines) Run(prefixes string) string {
	column := len(l.Indent)
	end := 0
	for line := range strings.Lines(l.Rest) {
		if len(line) > column && strings.IndexByte(prefixes, line[column]) < 0 {
			break
		}
		end += len(line)
	}
	return l.Rest[:end]
}

// IsBlank reports whether line has nothing but space.
func IsBlank(line string) bool { return strings.TrimSpace(line) == "" }

// TrimEnd drops the space at the end of line.
func TrimEnd(line string) string { return strings.TrimRightFunc(line, unicode.IsSpace) }

// IndentOf returns the spaces and tabs that line starts with.
func IndentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// NoBreakSpace is what a web page may hand out for a space.
const NoBreakSpace = "\u00a0"

// WithPlainSpaces puts a space in the place of each [NoBreakSpace].
func WithPlainSpaces(text string) string { return strings.ReplaceAll(text, NoBreakSpace, " ") }

// TrimInvisible drops space at both ends of text, and the characters without width that come along when text is copied.
func TrimInvisible(text string) string {
	return strings.TrimFunc(text, func(char rune) bool {
		return unicode.IsSpace(char) || strings.ContainsRune("\u200b\u200e\u200f\u2060\ufeff", char)
	})
}

// IsLetterOrDigit tells the characters of words from punctuation and space.
func IsLetterOrDigit(char rune) bool { return unicode.IsLetter(char) || unicode.IsDigit(char) }

// HasWord reports whether line is more than punctuation.
func HasWord(line string) bool { return strings.ContainsFunc(line, IsLetterOrDigit) }
