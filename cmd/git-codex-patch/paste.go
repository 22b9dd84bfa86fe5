package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"
	"unicode/utf8"

	"golang.org/x/term"

	"git-codex-patch/patch"
)

// The keys that a terminal would have acted on itself.
const (
	keyInterrupt = 0x03 // Ctrl-C
	keyEnd       = 0x04 // Ctrl-D
	keyBackspace = 0x08
	keyKillLine  = 0x15 // Ctrl-U
	keyKillWord  = 0x17 // Ctrl-W
	keyDelete    = 0x7f
	keyQuit      = 0x1c // Ctrl-\
	keySuspend   = 0x1a // Ctrl-Z, which ends the input on Windows
	// Linux hands on a Ctrl-D that was pressed before the program was ready as this.
	keyEarlyEnd = 0x00
)

// These would have stopped, resumed, redrawn, quoted or suspended: Ctrl-S, Ctrl-Q, Ctrl-R, Ctrl-V and Ctrl-Z. They are not text.
const idleKeys = "\x13\x11\x12\x16\x1a"

func endsInput(key byte) bool {
	return key == keyEnd || key == keyEarlyEnd || key == keySuspend && runtime.GOOS == "windows"
}

// readPaste reads a terminal up to Ctrl-D. A terminal's
// own line editing drops whatever passes 4,095 bytes in a line (1,023 on macOS), and
// says nothing. So that is turned off, and the little editing that a paste needs is done here.
func (p *program) readPaste(terminal *os.File, what string) ([]byte, error) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer signal.Stop(signals)
	usual, err := term.MakeRaw(int(terminal.Fd()))
	if err != nil {
		return nil, unreadable("-", err)
	}
	defer func() { _ = term.Restore(int(terminal.Fd()), usual) }()
	p.echo("Paste the " + what + ", then press Ctrl-D on a line of its own.\r\n")

	// The echo may fall behind, but must not hold up the reading, or the terminal may drop input.
	echo := make(chan string, 1<<12)
	pasted := paste{echo: echo}
	ended := make(chan error, 1)
	go func() {
		ended <- pasted.read(bufio.NewReader(terminal))
		close(echo)
	}()
	for {
		select {
		case received := <-signals:
			number, _ := received.(syscall.Signal)
			p.signal.Store(int32(number))
			return nil, context.Canceled
		case text, more := <-echo:
			if more {
				p.echo(text)
				continue
			}
		}
		err := <-ended
		if errors.Is(err, context.Canceled) {
			p.signal.Store(int32(syscall.SIGINT))
		}
		return pasted.text, err
	}
}

// paste is the text that has come from a terminal so far.
type paste struct {
	text    []byte
	echoed  int // how much of text has been shown
	echo    chan<- string
	lastKey byte
}

func (p *paste) read(keys *bufio.Reader) error {
	defer p.show()
	for {
		// A character that has only half arrived is shown with its other half.
		if keys.Buffered() == 0 && utf8.Valid(p.text[p.echoed:]) {
			p.show()
		}
		key, err := keys.ReadByte()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return unreadable("-", err)
		}
		switch {
		case key == keyInterrupt || key == keyQuit:
			p.show()
			p.send("^C\r\n")
			return context.Canceled
		case !endsInput(key):
			p.press(key)
		// As ever, in the middle of a line it takes two.
		case len(p.line()) == 0 || p.lastKey == key:
			return nil
		}
		p.lastKey = key
		if err := patch.CheckSize(int64(len(p.text))); err != nil {
			return err
		}
	}
}

func (p *paste) press(key byte) {
	switch key {
	case '\r', '\n':
		// The Enter key sends CR. Pasted lines end in CR, LF or both.
		if key == '\r' || p.lastKey != '\r' {
			p.text = append(p.text, '\n')
			p.show()
		}
	case keyBackspace, keyDelete:
		_, size := utf8.DecodeLastRune(p.line())
		p.erase(size)
	case keyKillLine:
		p.erase(len(p.line()))
	case keyKillWord:
		wordStart := bytes.LastIndexAny(bytes.TrimRight(p.line(), " \t"), " \t") + 1
		p.erase(len(p.line()) - wordStart)
	default:
		if strings.IndexByte(idleKeys, key) < 0 {
			p.text = append(p.text, key)
		}
	}
}

// line is the part of the text after its last line break.
func (p *paste) line() []byte { return p.text[bytes.LastIndexByte(p.text, '\n')+1:] }

func (p *paste) erase(size int) {
	p.show()
	kept := len(p.text) - size
	p.send(strings.Repeat("\b \b", utf8.RuneCountInString(printable(string(p.text[kept:])))))
	p.text, p.echoed = p.text[:kept], kept
}

func (p *paste) show() {
	if p.echoed == len(p.text) {
		return
	}
	fresh, endsLine := strings.CutSuffix(string(p.text[p.echoed:]), "\n")
	p.echoed = len(p.text)
	if fresh = printable(fresh); endsLine {
		fresh += "\r\n"
	}
	p.send(fresh)
}

func (p *paste) send(text string) {
	select {
	case p.echo <- text:
	default: // the screen cannot keep up, and would only scroll this away
	}
}
