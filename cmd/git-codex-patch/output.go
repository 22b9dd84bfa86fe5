package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"unicode"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/quote"
	"git-codex-patch/patch"
)

const shortID = 7

// output owns all that the program prints. The delta goes to standard output;
// errors, notes and hints go to standard error.
type output struct {
	stdout, stderr stream
	json, quiet    bool
	report         *report
	progress       *progress
}

func newOutput() *output {
	o := &output{
		stdout: stream{Writer: bufio.NewWriter(os.Stdout), terminal: isTerminal(os.Stdout)},
		stderr: stream{Writer: bufio.NewWriter(os.Stderr), terminal: isTerminal(os.Stderr)},
	}
	o.configure(gitfs.Config{})
	return o
}

func (o *output) configure(config gitfs.Config) {
	o.stdout.chooseColour(config)
	o.stderr.chooseColour(config)
}

// Write errors stay in the buffered writer until finish asks for them.
func (o *output) printf(format string, args ...any) { _, _ = fmt.Fprintf(o.stdout, format, args...) }

// say writes a labelled message, each line of it escaped, to standard error.
func (o *output) say(label, message string) {
	if label != "" {
		label = o.stderr.paint(map[string]colour{"error": red, "warning": yellow, "hint": yellow}[label], label+":") + " "
	}
	for line := range strings.SplitSeq(message, "\n") {
		_, _ = o.stderr.WriteString(label + printable(line) + "\n")
	}
}

// echo shows text, which is escaped already, on the terminal that it was typed at.
func (o *output) echo(text string) {
	switch {
	case o.stderr.terminal:
		_, _ = os.Stderr.WriteString(text)
	case isTerminal(os.Stdin): // which most systems open for writing too
		_, _ = os.Stdin.WriteString(text)
	}
}

// finish prints the outcome and returns the exit status.
func (o *output) finish(err error) int {
	o.stopProgress()
	r := o.report
	if r == nil {
		r = newReport(nil, nil)
	}
	r.conclude(err)
	switch {
	case o.json:
		o.printJSON(r)
	case r.Diff != nil:
		o.printDiff(*r.Diff)
	case !o.quiet || err != nil:
		o.printChanges(r)
	}
	// A reader that has closed the pipe has seen enough.
	if writeErr := o.stdout.Flush(); writeErr != nil && !errors.Is(writeErr, syscall.EPIPE) {
		if o.say("error", "cannot write the output: "+writeErr.Error()); r.Diff != nil || r.ID == 0 {
			err = errors.Join(err, writeErr)
		}
	}
	o.printMessages(r)
	_ = o.stderr.Flush() // there is nowhere left to report it
	switch {
	case slices.ContainsFunc(r.Errors, func(e *patch.Error) bool { return e.Code == codeUsage }):
		return exitUsage
	case err != nil:
		return exitFailed
	}
	return 0
}

func (o *output) printJSON(r *report) {
	r.countLines()
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(r) // a report always encodes
	for _, c := range text.String() {
		// The encoder lets DEL and the C1 controls through to the terminal.
		if c != '\n' && unicode.IsControl(c) {
			o.printf(`\u%04x`, c)
		} else {
			_, _ = o.stdout.WriteRune(c)
		}
	}
}

// printDiff escapes only for a terminal; elsewhere the bytes must reach git apply as they are.
func (o *output) printDiff(text string) {
	if !o.stdout.terminal && !o.stdout.coloured {
		_, _ = o.stdout.WriteString(text)
		return
	}
	inHeader := false
	for line := range strings.Lines(text) {
		inHeader = strings.HasPrefix(line, "diff ") || inHeader && line[0] != '@'
		shade := map[byte]colour{'+': green, '-': red, '@': cyan}[line[0]]
		if inHeader {
			shade = bold
		}
		if line = strings.TrimSuffix(line, "\n"); o.stdout.terminal {
			line = printable(strings.TrimSuffix(line, "\r"))
		}
		o.printf("%s\n", o.stdout.paint(shade, line))
	}
}

func (o *output) describe(op patch.Op, from, path string) string {
	letter := map[patch.Op]string{patch.Add: "A", patch.Update: "M", patch.Delete: "D", patch.Move: "R"}[op]
	line := o.stdout.paint(map[patch.Op]colour{patch.Add: green, patch.Update: yellow, patch.Delete: red, patch.Move: cyan}[op], letter) + " "
	if from != "" {
		line += quote.Path(from) + " -> "
	}
	return line + quote.Path(path)
}

func (o *output) printChanges(r *report) {
	r.countLines()
	for _, c := range r.Changes {
		details := o.stdout.paint(green, fmt.Sprint("+", c.Added)) + " " + o.stdout.paint(red, fmt.Sprint("-", c.Removed))
		if c.Binary {
			details = "binary"
		}
		if c.Overwritten {
			details += ", overwrites a file"
		}
		if !c.Staged && c.Reason != gitfs.NoStage {
			details += ", not staged"
		}
		o.printf("%s (%s)\n", o.describe(c.Op, c.From, c.Path), details)
	}
}

func plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}
