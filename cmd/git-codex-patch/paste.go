package main

import (
	"bufio"
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/term"
)

// echoBacklog is how many pieces of text may wait for the screen before more are dropped.
const echoBacklog = 4096

// readPaste reads a terminal up to Ctrl-D. A terminal's own line editing drops whatever
// passes 4,095 bytes in a line (1,023 on macOS), and says nothing. So that is turned
// off, and lineEditor does the little editing that a paste needs.
func (p *program) readPaste(terminal *os.File, what string) ([]byte, error) {
	// A signal must not end the process while the terminal is raw, or the shell would be left with it.
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer signal.Stop(signals)

	descriptor := int(terminal.Fd())
	usualMode, err := term.MakeRaw(descriptor)
	if err != nil {
		return nil, unreadable(stdinName, err)
	}
	defer func() { _ = term.Restore(descriptor, usualMode) }()
	p.out.echo("Paste the " + what + ", then press Ctrl-D on a line of its own.\r\n")

	// The echo may fall behind, but must not hold up the reading, or the terminal may drop input.
	echo := make(chan string, echoBacklog)
	editor := lineEditor{echo: echo}
	ended := make(chan error, 1)
	go func() {
		ended <- editor.read(bufio.NewReader(terminal))
		close(echo)
	}()
	if err := p.echoUntilClosed(echo, signals); err != nil {
		return nil, err
	}

	err = <-ended
	if errors.Is(err, context.Canceled) {
		p.noteSignal(syscall.SIGINT) // a raw terminal hands on Ctrl-C as a key, and sends no signal
	}
	return editor.text, err
}

// echoUntilClosed shows what is typed. It returns context.Canceled if a signal comes first.
func (p *program) echoUntilClosed(echo <-chan string, signals <-chan os.Signal) error {
	for {
		select {
		case received := <-signals:
			p.noteSignal(received)
			return context.Canceled
		case text, open := <-echo:
			if !open {
				return nil
			}
			p.out.echo(text)
		}
	}
}
