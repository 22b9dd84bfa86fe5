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

	"git-codex-patch/gitfs"
	"git-codex-patch/patch"
)

// isPatchText tells a patch given as an argument from the name of a file.
func isPatchText(arg string) bool {
	if !strings.Contains(arg, "\n") && !strings.Contains(arg, "*** Begin Patch") && !strings.HasPrefix(arg, "{") && !strings.HasPrefix(arg, "[") {
		return false
	}
	_, err := os.Lstat(arg)
	return err != nil
}

// readInput reads a file, or standard input for "-", and stops just past the limit for a patch.
// what names the text, for asking at a terminal.
func (p *program) readInput(name, what string) ([]byte, error) {
	file := os.Stdin
	if name != "-" {
		var err error
		if file, err = os.Open(name); err != nil {
			return nil, unreadable(name, err)
		}
		defer func() { _ = file.Close() }()
	}
	if isTerminal(file) {
		return p.readPaste(file, what)
	}
	var content bytes.Buffer
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		if err := patch.CheckSize(info.Size()); err != nil {
			return nil, err
		}
		content.Grow(int(info.Size()) + bytes.MinRead)
		if _, err := content.ReadFrom(io.LimitReader(file, patch.MaxPatchSize+1)); err != nil {
			return nil, unreadable(name, err)
		}
		return content.Bytes(), nil
	}
	// A stream is kept in pieces until it has ended, so an endless one costs the limit and no more.
	var pieces [][]byte
	for size, total := 16<<10, 0; ; size = min(2*size, 4<<20) {
		piece := make([]byte, size)
		n, err := io.ReadFull(file, piece)
		pieces, total = append(pieces, piece[:n]), total+n
		if err := patch.CheckSize(int64(total)); err != nil {
			return nil, err
		}
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return bytes.Join(pieces, nil), nil
		} else if err != nil {
			return nil, unreadable(name, err)
		}
	}
}

func unreadable(name string, err error) error {
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		err = pathErr.Err
	}
	return &patch.Error{Code: patch.CodeIO, Path: name, Message: "cannot read: " + err.Error(), Err: err}
}

// job is a parsed patch and the repository to apply it to.
type job struct {
	patch    *patch.Patch
	repo     *gitfs.Repository
	settings settings
}

func (p *program) load(read func() (*patch.Patch, error)) (j job, err error) {
	if j.patch, err = read(); err != nil {
		return j, err
	}
	if j.repo, err = p.open(); err != nil {
		return j, err
	}
	j.settings, err = readSettings(j.repo.Config)
	return j, err
}

// loadArgument loads the patch that a command's argument names or holds.
func (p *program) loadArgument(c *cli.Context) (job, error) {
	arg := cmp.Or(c.Args().First(), "-")
	return p.load(func() (_ *patch.Patch, err error) {
		input := []byte(arg)
		if !isPatchText(arg) {
			if input, err = p.readInput(arg, "patch"); err != nil {
				return nil, err
			}
		}
		if c.Bool("strict") {
			return patch.ParseStrict(input)
		}
		return patch.Parse(input)
	})
}
