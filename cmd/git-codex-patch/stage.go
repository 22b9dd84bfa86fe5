package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"git-codex-patch/gitfs"
)

func (p *program) stageCommand() *cli.Command {
	return &cli.Command{
		Name:      "stage",
		Usage:     "put the uncommitted edits into the index, and nothing else",
		ArgsUsage: selectionUsage,
		Action:    p.stage,
		Flags: slices.Concat([]cli.Flag{
			chooseFlag(),
			unsureFlag(),
			forceFlag("stage an application that stopped halfway too"),
		}, selectionFlags(), rewriteFlags(), stageFlags(), reportFlags()),
	}
}

func (p *program) stage(c *cli.Context) error {
	selection, rewrites, err := readEditsToTake(c)
	if err != nil {
		return err
	}
	repo, err := p.openRecord()
	if err != nil {
		return err
	}
	selection, proceed, err := p.choose(c, repo, selection, gitfs.ToStage)
	if !proceed {
		return err
	}

	opts := gitfs.StageEditsOptions{
		Selection:      selection,
		RewriteOptions: rewrites,
		StageOptions:   stageOptions(c),
		Feedback:       p.out.feedback(),
		Force:          c.Bool("force"),
	}
	result, err := repo.Stage(p.interruptible(), opts)
	p.out.report = newReport(result, nil)
	return err
}
