package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"git-codex-patch/gitfs"
)

func (p *program) showCommand() *cli.Command {
	return &cli.Command{
		Name:      "show",
		Usage:     "show the edits as a git diff; by default all that commit would take",
		ArgsUsage: selectionUsage,
		Action:    p.show,
		Flags:     slices.Concat(diffFlags(), selectionFlags(), []cli.Flag{unsureFlag()}, rewriteFlags(), stageFlags(), reportFlags()),
	}
}

func (p *program) show(c *cli.Context) error {
	selection, rewrites, err := readEditsToTake(c)
	if err != nil {
		return err
	}
	repo, err := p.openRecord()
	if err != nil {
		return err
	}
	selection.Unsure, err = unsureChoice(c, repo.Config)
	if err != nil {
		return err
	}
	opts := gitfs.ShowOptions{Selection: selection, RewriteOptions: rewrites, StageOptions: stageOptions(c)}
	shown, err := repo.Show(c.Context, opts)
	if err != nil {
		return err
	}

	var outcome *report
	if len(shown.AsApplied) > 0 {
		outcome, err = reportAsApplied(c, repo, shown.AsApplied)
	} else {
		outcome = newReport(&gitfs.Result{Delta: shown.Delta}, nil)
		err = outcome.addDiff(c, repo, &shown.Delta)
	}
	if err != nil {
		return err
	}
	outcome.Check = true
	outcome.Notes = append(outcome.Notes, shown.Notes...)
	if len(outcome.Changes) == 0 && len(outcome.Notes) == 0 {
		outcome.summary = []string{"Nothing to show: a commit of the selected edits would be empty."}
	}
	p.out.report = outcome
	p.out.page(repo.Config)
	return nil
}

// reportAsApplied shows each application on its own. Their diffs, one after another, still make one that git apply reads.
func reportAsApplied(c *cli.Context, repo *gitfs.Repository, applications []gitfs.Application) (*report, error) {
	listed, err := listApplications(c, repo, applications)
	if err != nil {
		return nil, err
	}
	outcome := emptyReport()
	outcome.listed = listed
	var whole strings.Builder
	for _, application := range listed {
		outcome.Changes = append(outcome.Changes, reportedChanges(&gitfs.Result{Delta: *application.Delta})...)
		whole.WriteString(*application.Diff)
	}
	outcome.Diff = new(whole.String())
	return outcome, nil
}
