package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"git-codex-patch/gitfs"
	"git-codex-patch/patch"
	"git-codex-patch/patch/bom"
)

func reportFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Name: "json", Usage: "print the result as one JSON object"},
		&cli.BoolFlag{Name: "quiet", Aliases: []string{"q"}, Usage: "print only what went wrong"},
	}
}

func placementFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "eol", Usage: "line endings of updated files: `MODE` is preserve (the default) or lf"},
		&cli.BoolFlag{Name: "force", Aliases: []string{"f"}, Usage: "allow overwrites, and insertions that are already there"},
		&cli.StringFlag{Name: "strip-prefix", Usage: "read paths under `DIR` as relative to the top of the worktree"},
		&cli.BoolFlag{Name: "strict", Usage: "accept the bare grammar only: no wrappers, no repairs"},
		&cli.BoolFlag{Name: "compat", Usage: "use Codex's own placement and bytes"},
	}
}

func stageFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Name: "whole-files", Usage: "take the touched files as they are, your own edits included"},
		&cli.BoolFlag{Name: "include-ignored", Usage: "take ignored paths too"},
	}
}

func commitFlags() []cli.Flag {
	return []cli.Flag{
		&cli.GenericFlag{Name: "message", Aliases: []string{"m"}, Value: &repeated{}, Usage: "commit with `MESSAGE`; repeat for more paragraphs"},
		&cli.StringFlag{Name: "file", Aliases: []string{"F"}, Usage: "commit with the message in `FILE`"},
		&cli.StringFlag{Name: "author", Usage: "name `AUTHOR` as the commit's author"},
		&cli.GenericFlag{Name: "trailer", Value: &repeated{}, Usage: "add `TRAILER` to the message"},
		&cli.BoolFlag{Name: "signoff", Aliases: []string{"s"}, Usage: "add a Signed-off-by trailer"},
		&cli.StringFlag{Name: signFlag, Aliases: []string{"S"}, Usage: "sign the commit, with `KEY` if given"},
		&cli.BoolFlag{Name: "no-gpg-sign", Usage: "do not sign, whatever commit.gpgSign says"},
		&cli.BoolFlag{Name: "verify", Value: true, Usage: "run the pre-commit and commit-msg hooks (the default)"},
		&cli.BoolFlag{Name: "split-moves", Usage: "commit the bare moves first, so that git log --follow survives"},
	}
}

func stageOptions(c *cli.Context) gitfs.StageOptions {
	return gitfs.StageOptions{WholeFiles: c.Bool("whole-files"), IncludeIgnored: c.Bool("include-ignored")}
}

func (p *program) commitOptions(c *cli.Context) (gitfs.CommitOptions, error) {
	paragraphs := *c.Generic("message").(*repeated)
	opts := gitfs.CommitOptions{
		Message: strings.Join(paragraphs, "\n\n"), Author: c.String("author"), Trailers: *c.Generic("trailer").(*repeated),
		Signoff: c.Bool("signoff"), Sign: c.IsSet(signFlag), SignKey: c.String(signFlag), NoSign: c.Bool("no-gpg-sign"),
		NoVerify: !c.Bool("verify"), SplitMoves: c.Bool("split-moves"),
	}
	if c.IsSet("file") {
		if len(paragraphs) > 0 {
			return opts, usageError("-m and -F cannot be used together", "")
		}
		saved, err := p.readInput(c.String("file"), "message")
		if err != nil {
			return opts, err
		}
		if opts.Message, err = bom.Decode(saved); err != nil {
			return opts, err
		}
	}
	if opts.Message == "" && (c.IsSet("file") || len(paragraphs) > 0) {
		return opts, &patch.Error{Code: gitfs.CodeMessage, Message: "the commit message is empty"}
	}
	return opts, nil
}

// settings are the defaults from git's configuration, which flags override.
type settings struct {
	atomic, stage bool
	eol           string
}

func readSettings(config gitfs.Config) (s settings, err error) {
	for key, target := range map[string]*bool{"codexPatch.atomic": &s.atomic, "codexPatch.stage": &s.stage} {
		var valid bool
		if *target, valid = config.Bool(key, target == &s.stage); !valid {
			return s, usageError(key+" is '"+config.String(key)+"', not true or false", "")
		}
	}
	s.eol = config.String("codexPatch.eol")
	return s, nil
}

func parseEOL(source, mode string) (patch.EOL, error) {
	eol := cmp.Or(patch.EOL(strings.ToLower(mode)), patch.Preserve)
	if !slices.Contains([]patch.EOL{patch.Preserve, patch.LF}, eol) {
		return "", usageError(source+" is '"+mode+"', not preserve or lf", "")
	}
	return eol, nil
}

func (s settings) patchOptions(c *cli.Context) (opts patch.Options, err error) {
	opts = patch.Options{Atomic: s.atomic, Force: c.Bool("force"), Compat: c.Bool("compat"), StripPrefix: c.String("strip-prefix")}
	if c.IsSet("atomic") {
		opts.Atomic = c.Bool("atomic")
	}
	if c.IsSet("eol") {
		opts.EOL, err = parseEOL("--eol", c.String("eol"))
	} else {
		opts.EOL, err = parseEOL("codexPatch.eol", s.eol)
	}
	return opts, err
}
