package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"runtime"
	"strings"
	"unicode/utf8"

	"git-codex-patch/gitfs/quote"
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

// ignoredKeys are Ctrl-S, Ctrl-Q, Ctrl-R, Ctrl-V and Ctrl-Z. They are not text:
// a terminal would have stopped, resumed, redrawn, quoted or suspended.
const ignoredKeys = "\x13\x11\x12\x16\x1a"

func endsInput(key byte) bool {
	if key == keySuspend {
		return runtime.GOOS == "windows"
	}
	return key == keyEnd || key == keyEarlyEnd
}

// lineEditor turns the keys from a raw terminal into text.
type lineEditor struct {
	text    []byte
	echoed  int           // how much of text has been shown
	echo    chan<- string // what the screen is to show
	lastKey byte
}

// read takes keys up to the end of the input. It returns context.Canceled for Ctrl-C.
func (e *lineEditor) read(keys *bufio.Reader) error {
	defer e.showNewText()
	for {
		// Show the text before waiting for more, unless a character has only half arrived.
		if keys.Buffered() == 0 && utf8.Valid(e.text[e.echoed:]) {
			e.showNewText()
		}
		key, err := keys.ReadByte()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return unreadable(stdinName, err)
		}

		switch {
		case key == keyInterrupt || key == keyQuit:
			e.showNewText()
			e.send("^C\r\n")
			return context.Canceled
		case endsInput(key):
			// As in any terminal, it takes a second Ctrl-D in the middle of a line.
			if len(e.currentLine()) == 0 || e.lastKey == key {
				return nil
			}
		default:
			e.press(key)
		}
		e.lastKey = key
		if err := patch.CheckSize(int64(len(e.text))); err != nil {
			return err
		}
	}
}

// press adds a key to the text, or does the editing that it stands for.
func (e *lineEditor) press(key byte) {
	switch key {
	case '\r', '\n':
		// The Enter key sends CR. Pasted lines end in CR, LF or both.
		endsCRLF := key == '\n' && e.lastKey == '\r'
		if !endsCRLF {
			e.text = append(e.text, '\n')
			e.showNewText()
		}
	case keyBackspace, keyDelete:
		_, size := utf8.DecodeLastRune(e.currentLine())
		e.erase(size)
	case keyKillLine:
		e.erase(len(e.currentLine()))
	case keyKillWord:
		const blanks = " \t"
		line := e.currentLine()
		wordStart := bytes.LastIndexAny(bytes.TrimRight(line, blanks), blanks) + 1
		e.erase(len(line) - wordStart)
	default:
		if strings.IndexByte(ignoredKeys, key) < 0 {
			e.text = append(e.text, key)
		}
	}
}

// currentLine is the part of the text after its last line break.
func (e *lineEditor) currentLine() []byte { return e.text[bytes.LastIndexByte(e.text, '\n')+1:] }

// erase takes the last size bytes off the text and off the screen.
func (e *lineEditor) erase(size int) {
	const eraseColumn = "\b \b"
	e.showNewText()
	kept := len(e.text) - size
	columns := utf8.RuneCountInString(quote.Text(string(e.text[kept:])))
	e.send(strings.Repeat(eraseColumn, columns))
	e.text = e.text[:kept]
	e.echoed = kept
}

// showNewText echoes what has not been shown yet. That is one line at most, since each line break is shown at once.
func (e *lineEditor) showNewText() {
	if e.echoed == len(e.text) {
		return
	}
	fresh, endsLine := strings.CutSuffix(string(e.text[e.echoed:]), "\n")
	e.echoed = len(e.text)
	shown := quote.Text(fresh)
	if endsLine {
		shown += "\r\n"
	}
	e.send(shown)
}

func (e *lineEditor) send(text string) {
	select {
	case e.echo <- text:
	default: // the screen cannot keep up, and would only scroll this away
	}
}
