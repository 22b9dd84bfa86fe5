package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"

	"git-codex-patch/gitfs"
)

// stream is standard output or standard error.
type stream struct {
	*bufio.Writer
	terminal, coloured bool
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// colour is an SGR parameter; empty means none.
type colour string

const (
	bold   colour = "1"
	red    colour = "31"
	green  colour = "32"
	yellow colour = "33"
	cyan   colour = "36"
)

func (s *stream) chooseColour(config gitfs.Config) {
	setting := strings.ToLower(config.String("color.ui"))
	wanted, _ := config.Bool("color.ui", setting != "never")
	s.coloured = os.Getenv("NO_COLOR") == "" && (setting == "always" || wanted && s.terminal && os.Getenv("TERM") != "dumb")
}

func (s *stream) paint(c colour, text string) string {
	if !s.coloured || c == "" {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[m"
}

// printable escapes what a terminal would act on or hide: control and formatting
// characters, and bytes that are not UTF-8. Tabs stay, so that a line can be copied.
func printable(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '\t' || r >= ' ' && r <= '~':
			out.WriteByte(text[0])
		case size == 1:
			fmt.Fprintf(&out, `\x%02x`, text[0])
		case !unicode.IsGraphic(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
		text = text[size:]
	}
	return out.String()
}
