package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"git-codex-patch/gitfs"
)

func (p *program) commitCommand() *cli.Command {
	return &cli.Command{
		Name:      "commit",
		Usage:     "commit the uncommitted edits, and nothing else",
		ArgsUsage: selectionUsage,
		Action:    p.commit,
		Flags: slices.Concat([]cli.Flag{
			chooseFlag(),
			unsureFlag(),
			&cli.BoolFlag{Name: "dry-run", Usage: "print the commit as a diff, and change nothing"},
			forceFlag("commit an application that stopped halfway too"),
			&cli.BoolFlag{Name: "amend", Usage: "replace the last commit"},
			&cli.BoolFlag{Name: "edit", Aliases: []string{"e"}, Usage: "open the message in git's editor"},
			&cli.BoolFlag{Name: "assisted-by", Usage: "add an Assisted-by trailer for each recorded model"},
		}, selectionFlags(), rewriteFlags(), commitFlags(), stageFlags(), reportFlags()),
	}
}

func (p *program) commit(c *cli.Context) error {
	opts, err := p.reviewOptions(c)
	if err != nil {
		return err
	}
	repo, err := p.openRecord()
	if err != nil {
		return err
	}
	selection, proceed, err := p.choose(c, repo, opts.Selection, gitfs.ToCommit)
	if !proceed {
		return err
	}

	opts.Selection = selection
	opts.Feedback = p.out.feedback()
	result, err := repo.Commit(p.interruptible(), opts)
	p.out.report = newReport(result, nil)
	if err != nil || !opts.DryRun {
		return err
	}

	p.out.report.Check = true
	p.out.page(repo.Config)
	return p.out.report.addDiff(c, repo, &result.Delta)
}

func (p *program) reviewOptions(c *cli.Context) (gitfs.ReviewOptions, error) {
	selection, rewrites, err := readEditsToTake(c)
	if err != nil {
		return gitfs.ReviewOptions{}, err
	}
	if c.Bool("patch") && c.String("file") == stdinName {
		return gitfs.ReviewOptions{}, usageError("the message and the answers to -p cannot both come from standard input", "")
	}
	commit, err := p.commitOptions(c)
	if err != nil {
		return gitfs.ReviewOptions{}, err
	}
	commit.Amend = c.Bool("amend")
	commit.EditMessage = c.Bool("edit")
	return gitfs.ReviewOptions{
		CommitOptions:  commit,
		StageOptions:   stageOptions(c),
		Selection:      selection,
		RewriteOptions: rewrites,
		DryRun:         c.Bool("dry-run"),
		Force:          c.Bool("force"),
		AssistedBy:     c.Bool("assisted-by"),
	}, nil
}
