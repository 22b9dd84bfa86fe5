package main

import (
	"errors"
	"os"
	"strings"
	"syscall"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/quote"
)

// output owns all that the program prints. The result goes to standard output (results.go);
// errors, notes and hints go to standard error (messages.go).
type output struct {
	stdout, stderr stream
	json, quiet    bool      // the flags of the same names
	report         *report   // what finish prints; a command replaces the empty one
	progress       *progress // nil unless a terminal shows it
	pager          *pager    // nil unless this program pages standard output
}

func newOutput() *output {
	o := &output{stdout: newStream(os.Stdout), stderr: newStream(os.Stderr), report: emptyReport()}
	o.stdout.paged = isPagedByGit()
	o.chooseColours(gitfs.Config{})
	return o
}

func (o *output) chooseColours(config gitfs.Config) {
	o.stdout.chooseColour(config)
	o.stderr.chooseColour(config)
}

// printf writes to standard output. An error stays in the buffer until finish asks for it.
func (o *output) printf(format string, args ...any) { o.stdout.printf(format, args...) }

// questionStream is where questions go. With --json, standard output is for the one object.
func (o *output) questionStream() *stream {
	if o.json {
		return &o.stderr
	}
	return &o.stdout
}

// label is the word before a message, as in git's "hint: ".
type label string

const (
	noLabel      label = ""
	labelError   label = "error"
	labelWarning label = "warning"
	labelHint    label = "hint"
	labelNote    label = "note"
)

func (l label) colour() colour {
	switch l {
	case labelError:
		return red
	case labelWarning, labelHint:
		return yellow
	default:
		return noColour
	}
}

// say writes a message to standard error, with each line of it labelled and escaped.
func (o *output) say(kind label, message string) {
	prefix := ""
	if kind != noLabel {
		prefix = o.stderr.paint(kind.colour(), string(kind)+":") + " "
	}
	for line := range strings.SplitSeq(message, "\n") {
		_, _ = o.stderr.buffer.WriteString(prefix + quote.Text(line) + "\n")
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

// finish prints the report together with the command's error, and returns the exit status.
func (o *output) finish(commandErr error) int {
	o.stopProgress()
	r := o.report
	r.conclude(commandErr)
	switch {
	case o.json:
		o.printJSON(r)
	case r.listed != nil:
		o.printApplications(r.listed)
	case r.Diff != nil:
		o.printDiff(*r.Diff)
	case !o.quiet || commandErr != nil:
		o.printChanges(r)
	}
	writeErr := o.flushStdout()
	if writeErr != nil {
		o.say(labelError, "cannot write the output: "+writeErr.Error())
	}
	o.printMessages(r)
	_ = o.stderr.buffer.Flush() // there is nowhere left to report it

	// A patch that is applied and recorded has succeeded even if its list of changes is lost.
	outputWasTheJob := r.Diff != nil || r.ID == 0
	switch {
	case r.hasUsageError():
		return exitUsage
	case commandErr != nil, writeErr != nil && outputWasTheJob:
		return exitFailed
	default:
		return exitOK
	}
}

// flushStdout returns once the user has left the pager, so that the messages that follow stay on the screen.
// It takes a closed pipe for success: a reader such as head has seen enough.
func (o *output) flushStdout() error {
	err := o.stdout.buffer.Flush()
	if o.pager != nil {
		err = o.pager.show()
	}
	if errors.Is(err, syscall.EPIPE) {
		return nil
	}
	return err
}
