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
			&cli.BoolFlag{Name: "force", Aliases: []string{"f"}, Usage: "commit an application that stopped halfway too"},
		}, commitFlags(), stageFlags(), reportFlags()),
	}
}

func (p *program) commit(c *cli.Context) (err error) {
	opts := gitfs.ReviewOptions{StageOptions: stageOptions(c), DryRun: c.Bool("dry-run"), Force: c.Bool("force")}
	if opts.CommitOptions, err = p.commitOptions(c); err != nil {
		return err
	}
	repo, err := p.open()
	if err != nil {
		return err
	}
	opts.Feedback = p.feedback()
	result, err := repo.Commit(p.interruptible(), opts)
	if p.report = newReport(result, nil); opts.DryRun && err == nil {
		var text string
		text, err = diffText(repo, &result.Delta, defaultContext)
		p.report.Check, p.report.Diff = true, &text
	}
	return err
}
