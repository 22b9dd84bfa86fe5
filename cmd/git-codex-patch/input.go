package main

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"git-codex-patch/patch"
)

// stdinName stands for standard input wherever a file can be named.
const stdinName = "-"

// readPatchArgument parses the patch that a command's argument names or holds.
func (p *program) readPatchArgument(c *cli.Context) (*patch.Patch, error) {
	input, err := p.readTextOrFile(cmp.Or(c.Args().First(), stdinName))
	if err != nil {
		return nil, err
	}
	if c.Bool("strict") {
		return patch.ParseStrict(input)
	}
	return patch.Parse(input)
}

func (p *program) readTextOrFile(arg string) ([]byte, error) {
	if isPatchText(arg) {
		return []byte(arg), nil
	}
	return p.readInput(arg, "patch")
}

// isPatchText tells a patch given as an argument from the name of a file.
// A file that exists wins, however odd its name is.
func isPatchText(arg string) bool {
	looksLikePatch := strings.Contains(arg, "\n") || strings.Contains(arg, "*** Begin Patch")
	looksLikeJSON := strings.HasPrefix(arg, "{") || strings.HasPrefix(arg, "[")
	if !looksLikePatch && !looksLikeJSON {
		return false
	}
	_, err := os.Lstat(arg)
	return err != nil
}

// readInput reads a file, or standard input for "-", and stops just past the limit for a patch.
// what names the text, for asking at a terminal.
func (p *program) readInput(name, what string) ([]byte, error) {
	file := os.Stdin
	if name != stdinName {
		opened, err := os.Open(name)
		if err != nil {
			return nil, unreadable(name, err)
		}
		defer func() { _ = opened.Close() }()
		file = opened
	}
	if isTerminal(file) {
		return p.readPaste(file, what)
	}
	info, err := file.Stat()
	if err == nil && info.Mode().IsRegular() {
		return readRegularFile(name, file, info.Size())
	}
	return readStream(name, file)
}

// readRegularFile knows the size, so it refuses a huge file unread and reads any other into one allocation.
func readRegularFile(name string, file io.Reader, size int64) ([]byte, error) {
	if err := patch.CheckSize(size); err != nil {
		return nil, err
	}
	var content bytes.Buffer
	content.Grow(int(size) + bytes.MinRead)
	// The file may grow meanwhile.
	if _, err := content.ReadFrom(io.LimitReader(file, patch.MaxPatchSize+1)); err != nil {
		return nil, unreadable(name, err)
	}
	return content.Bytes(), nil
}

// readStream keeps a pipe's bytes in pieces until it has ended, so an endless one costs the limit and no more.
// One buffer that doubled as it grew would need the old and the new copy at once.
func readStream(name string, source io.Reader) ([]byte, error) {
	const (
		firstPieceSize   = 16 << 10
		largestPieceSize = 4 << 20
	)
	var pieces [][]byte
	var total int64
	for size := firstPieceSize; ; size = min(2*size, largestPieceSize) {
		piece := make([]byte, size)
		count, readErr := io.ReadFull(source, piece)
		pieces = append(pieces, piece[:count])
		total += int64(count)
		if err := patch.CheckSize(total); err != nil {
			return nil, err
		}
		if errors.Is(readErr, io.EOF) || errors.Is(readErr, io.ErrUnexpectedEOF) {
			return bytes.Join(pieces, nil), nil
		}
		if readErr != nil {
			return nil, unreadable(name, readErr)
		}
	}
}

// unreadable reports err under name, without the second copy of the name that a PathError holds.
func unreadable(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return &patch.Error{Code: patch.CodeIO, Path: name, Message: "cannot read: " + err.Error(), Err: err}
}
