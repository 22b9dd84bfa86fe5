package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"git-codex-patch/gitfs"
	"git-codex-patch/patch"
)

// defaultContextLines is the same as in git diff.
const defaultContextLines = 3

func (p *program) diffCommand() *cli.Command {
	return &cli.Command{
		Name:      "diff",
		Usage:     "show a patch as a git diff, and change nothing",
		ArgsUsage: "[FILE | - | PATCH-TEXT]",
		Before:    atMostOneArgument,
		Action:    p.diff,
		Flags: slices.Concat([]cli.Flag{
			&cli.BoolFlag{Name: "stat", Usage: "show a summary instead"},
			&cli.UintFlag{
				Name:    "unified",
				Aliases: []string{"U"},
				Value:   defaultContextLines,
				Usage:   "show `N` lines of context",
			},
		}, placementFlags(), reportFlags()),
	}
}

func (p *program) diff(c *cli.Context) error {
	parsed, err := p.readPatchArgument(c)
	if err != nil {
		return err
	}
	repo, defaults, err := p.openWithSettings()
	if err != nil {
		return err
	}
	opts, err := patchOptions(c, defaults)
	if err != nil {
		return err
	}

	// A patch that would stop halfway is still shown as far as it gets.
	result, patchErr := repo.Preview(c.Context, parsed, opts)
	p.out.report = newReport(result, parsed)
	p.out.report.Check = true
	text, err := requestedDiff(c, repo, &result.Delta)
	if err != nil {
		return err
	}
	p.out.report.Diff = &text
	return patchErr
}

// requestedDiff shows delta as the flags ask: as a summary, or with so many lines of context.
func requestedDiff(c *cli.Context, repo *gitfs.Repository, delta *patch.Delta) (string, error) {
	if c.Bool("stat") {
		return diffStat(gitfs.DiffChanges(delta)), nil
	}
	// No file has more lines than this, and a larger number could overflow an int.
	contextLines := min(c.Uint("unified"), patch.MaxFileSize)
	return diffText(repo, delta, int(contextLines))
}

func diffText(repo *gitfs.Repository, delta *patch.Delta, contextLines int) (string, error) {
	var text strings.Builder
	err := repo.WriteDiff(&text, delta, contextLines)
	return text.String(), err
}
