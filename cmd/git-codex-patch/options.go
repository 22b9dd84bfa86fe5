package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"git-codex-patch/gitfs"
	"git-codex-patch/patch"
	"git-codex-patch/patch/bom"
)

// patchOptions turns the placement flags into options. A flag that is not given falls back on its setting.
func patchOptions(c *cli.Context, defaults settings) (patch.Options, error) {
	opts := patch.Options{
		Atomic:      defaults.atomic,
		Force:       c.Bool("force"),
		Compat:      c.Bool("compat"),
		StripPrefix: c.String("strip-prefix"),
	}
	if c.IsSet("atomic") {
		opts.Atomic = c.Bool("atomic")
	}
	var err error
	if c.IsSet("eol") {
		opts.EOL, err = parseEOL("--eol", c.String("eol"))
	} else {
		opts.EOL, err = parseEOL(eolSetting, defaults.eol)
	}
	return opts, err
}

// parseEOL reads a mode for line endings. source is the flag or setting to blame for a bad one.
func parseEOL(source, mode string) (patch.EOL, error) {
	switch patch.EOL(strings.ToLower(mode)) {
	case "", patch.Preserve:
		return patch.Preserve, nil
	case patch.LF:
		return patch.LF, nil
	default:
		return "", usageError(source+" is '"+mode+"', not preserve or lf", "")
	}
}

func stageOptions(c *cli.Context) gitfs.StageOptions {
	return gitfs.StageOptions{
		WholeFiles:     c.Bool("whole-files"),
		IncludeIgnored: c.Bool("include-ignored"),
	}
}

// readEditsToTake reads what show, stage and commit have in common: which edits, and in which form.
func readEditsToTake(c *cli.Context) (gitfs.Selection, gitfs.RewriteOptions, error) {
	rewrites := gitfs.RewriteOptions{AsApplied: c.Bool("as-applied"), WithEdits: c.Bool("with-edits")}
	// The last two take a file as a whole, and so would take the edits that were turned down.
	for _, pair := range [][2]string{{"as-applied", "with-edits"}, {"patch", "with-edits"}, {"patch", "whole-files"}} {
		if c.Bool(pair[0]) && c.Bool(pair[1]) {
			return gitfs.Selection{}, rewrites, usageError("--"+pair[0]+" and --"+pair[1]+" cannot be used together", "")
		}
	}
	selection, err := readSelection(c, codeUsage)
	return selection, rewrites, err
}

func (p *program) commitOptions(c *cli.Context) (gitfs.CommitOptions, error) {
	message, err := p.commitMessage(c)
	if err != nil {
		return gitfs.CommitOptions{}, err
	}
	return gitfs.CommitOptions{
		Message:    message,
		Author:     c.String("author"),
		Trailers:   repeatedValues(c, "trailer"),
		Signoff:    c.Bool("signoff"),
		Sign:       c.IsSet(signFlag),
		SignKey:    c.String(signFlag),
		NoSign:     c.Bool("no-gpg-sign"),
		NoVerify:   !c.Bool("verify"),
		SplitMoves: c.Bool("split-moves"),
	}, nil
}

// commitMessage returns the text of -m or -F. With neither it returns "", which asks for a summary of the changes.
func (p *program) commitMessage(c *cli.Context) (string, error) {
	paragraphs := repeatedValues(c, "message")
	fromFlags := len(paragraphs) > 0
	fromFile := c.IsSet("file")
	switch {
	case fromFlags && fromFile:
		return "", usageError("-m and -F cannot be used together", "")
	case fromFlags:
		return nonEmptyMessage(strings.Join(paragraphs, "\n\n"))
	case fromFile:
		return p.readMessageFile(c.String("file"))
	default:
		return "", nil
	}
}

func (p *program) readMessageFile(name string) (string, error) {
	content, err := p.readInput(name, "message")
	if err != nil {
		return "", err
	}
	message, err := bom.Decode(content)
	if err != nil {
		return "", err
	}
	return nonEmptyMessage(message)
}

// nonEmptyMessage refuses -m "", which would otherwise be taken for no message and get the summary.
func nonEmptyMessage(message string) (string, error) {
	if message == "" {
		return "", &patch.Error{Code: gitfs.CodeMessage, Message: "the commit message is empty"}
	}
	return message, nil
}
