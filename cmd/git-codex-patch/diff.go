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
		Flags:     slices.Concat(diffFlags(), placementFlags(), reportFlags()),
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
	if err := p.out.report.addDiff(c, repo, &result.Delta); err != nil {
		return err
	}
	p.out.page(repo.Config)
	return patchErr
}

// addDiff makes the report print delta as a diff, in place of the list of changes.
func (r *report) addDiff(c *cli.Context, repo *gitfs.Repository, delta *patch.Delta) error {
	text, err := requestedDiff(c, repo, delta)
	if err != nil {
		return err
	}
	r.Diff = &text
	return nil
}

// requestedDiff shows delta as diffFlags ask: as a summary, or with so many lines of context.
// A command without those flags gets the plain diff.
func requestedDiff(c *cli.Context, repo *gitfs.Repository, delta *patch.Delta) (string, error) {
	if c.Bool("stat") {
		return diffStat(gitfs.DiffChanges(delta)), nil
	}
	contextLines := defaultContextLines
	if c.IsSet("unified") {
		// No file has more lines than this, and a larger number could overflow an int.
		contextLines = int(min(c.Uint("unified"), patch.MaxFileSize))
	}
	var text strings.Builder
	err := repo.WriteDiff(&text, delta, contextLines)
	return text.String(), err
}
