package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/quote"
)

// stream is standard output or standard error.
type stream struct {
	buffer   *bufio.Writer
	terminal bool
	paged    bool // it leads to a pager, git's or this program's
	coloured bool
}

func newStream(file *os.File) stream {
	return stream{buffer: bufio.NewWriter(file), terminal: isTerminal(file)}
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// printf leaves an error in the buffer until that is flushed.
func (s *stream) printf(format string, args ...any) { _, _ = fmt.Fprintf(s.buffer, format, args...) }

// reachesScreen reports whether a terminal will act on what is written, at once or through a pager.
func (s *stream) reachesScreen() bool { return s.terminal || s.paged }

// understandsEscapes reports whether the stream is a terminal that can show colours and redraw a line.
func (s *stream) understandsEscapes() bool { return s.terminal && !isDumbTerminal() }

func isDumbTerminal() bool { return os.Getenv("TERM") == "dumb" }

// colour is a parameter of the escape sequence that styles text.
type colour string

const (
	noColour colour = ""
	bold     colour = "1"
	red      colour = "31"
	green    colour = "32"
	yellow   colour = "33"
	cyan     colour = "36"
	boldRed  colour = "1;31"
	boldBlue colour = "1;34"
)

// chooseColour follows git's color.ui and color.pager, unless NO_COLOR is set.
func (s *stream) chooseColour(config gitfs.Config) {
	setting := strings.ToLower(config.String("color.ui"))
	switch {
	case os.Getenv("NO_COLOR") != "", setting == "never":
		s.coloured = false
	case setting == "always":
		s.coloured = true
	default:
		// As in git, "true" means the same as "auto".
		wanted, _ := config.Bool("color.ui", true)
		if wanted && s.paged {
			wanted, _ = config.Bool("color.pager", true)
		}
		s.coloured = wanted && s.reachesScreen() && !isDumbTerminal()
	}
}

func (s *stream) paint(shade colour, text string) string {
	if !s.coloured || shade == noColour {
		return text
	}
	return "\x1b[" + string(shade) + "m" + text + "\x1b[m"
}

// printableLine is quote.Text for a line of a file, less its line ending.
func printableLine(line string) string {
	return quote.Text(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
}
