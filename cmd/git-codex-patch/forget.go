package main

import (
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/quote"
)

func (p *program) forgetCommand() *cli.Command {
	return &cli.Command{
		Name:      "forget",
		Usage:     "count the selected edits as your own from now on; no file changes",
		ArgsUsage: selectionUsage,
		Action:    p.forget,
		Flags:     slices.Concat(selectionFlags(), reportFlags()),
	}
}

func (p *program) forget(c *cli.Context) error {
	selection, err := readSelection(c, codeUsage)
	if err != nil {
		return err
	}
	if selectsEverything(selection) {
		return usageError("forget needs a selection: ids, --turn, --label or -- PATHSPEC", "'git codex-patch status' lists the edits")
	}
	repo, err := p.openRecord()
	if err != nil {
		return err
	}
	edits, err := repo.Forget(p.interruptible(), selection)
	if err != nil {
		return err
	}

	p.out.report.Edits = new(append([]gitfs.Edit{}, edits...))
	if len(edits) == 0 {
		p.out.report.summary = []string{"Nothing to forget: no application claims what is selected."}
		return nil
	}
	forgotten := fmt.Sprintf("Forgot %s of %s.", plural(len(edits), "edit"), quote.Applications(applicationsOf(edits)))
	p.out.report.summary = []string{forgotten, "No file has changed; those lines count as yours now."}
	return nil
}
