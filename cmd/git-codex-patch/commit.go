package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"git-codex-patch/gitfs"
)

func (p *program) commitCommand() *cli.Command {
	return &cli.Command{
		Name:   "commit",
		Usage:  "make one commit of the applications not yet committed",
		Before: noArguments,
		Action: p.commit,
		Flags: slices.Concat([]cli.Flag{
			&cli.BoolFlag{Name: "dry-run", Usage: "print the commit as a diff, and change nothing"},
			forceFlag("commit an application that stopped halfway too"),
		}, commitFlags(), stageFlags(), reportFlags()),
	}
}

func (p *program) commit(c *cli.Context) error {
	commit, err := p.commitOptions(c)
	if err != nil {
		return err
	}
	repo, err := p.open()
	if err != nil {
		return err
	}

	opts := gitfs.ReviewOptions{
		CommitOptions: commit,
		StageOptions:  stageOptions(c),
		Feedback:      p.out.feedback(),
		DryRun:        c.Bool("dry-run"),
		Force:         c.Bool("force"),
	}
	result, err := repo.Commit(p.interruptible(), opts)
	p.out.report = newReport(result, nil)
	if err != nil || !opts.DryRun {
		return err
	}

	text, err := diffText(repo, &result.Delta, defaultContextLines)
	p.out.report.Check = true
	p.out.report.Diff = &text
	return err
}
