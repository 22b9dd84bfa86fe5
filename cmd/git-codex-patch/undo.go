package main

import (
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/quote"
)

func (p *program) undoCommand() *cli.Command {
	return &cli.Command{
		Name:      "undo",
		Usage:     "take edits back; by default those of the newest application",
		ArgsUsage: selectionUsage,
		Action:    p.undo,
		Flags: slices.Concat([]cli.Flag{
			chooseFlag(),
			unsureFlag(),
			&cli.BoolFlag{Name: "dry-run", Usage: "report what would happen, and change nothing"},
			forceFlag("give up what has been written over the edits"),
		}, selectionFlags(), reportFlags()),
	}
}

func (p *program) undo(c *cli.Context) error {
	selection, err := readSelection(c, gitfs.CodeNothingToUndo)
	if err != nil {
		return err
	}
	repo, err := p.openRecord()
	if err != nil {
		return err
	}
	selection, proceed, err := p.choose(c, repo, selection, gitfs.ToUndo)
	if !proceed {
		return err
	}

	opts := gitfs.UndoOptions{Selection: selection, Force: c.Bool("force"), DryRun: c.Bool("dry-run"), Feedback: p.out.feedback()}
	result, err := repo.Undo(p.interruptible(), opts)
	outcome := newReport(&result.Result, nil)
	outcome.Check = opts.DryRun
	p.out.report = outcome
	if err != nil {
		return err
	}

	outcome.Undid = result.Undid
	outcome.Undone = result.Applications
	outcome.TakenBack = result.TakenBack
	if opts.DryRun {
		outcome.summary = summariseDryUndo(result, selection)
	} else {
		outcome.summary = append(outcome.summary, summariseUndo(result, selection)...)
	}
	return nil
}

func summariseUndo(result *gitfs.UndoResult, selection gitfs.Selection) []string {
	lines := aboutCommits("Took back", result.TakenBack)
	undone, pronoun := nameUndone(result, selection)
	// An undo is an application too, so undoing it redoes the first.
	return append(lines, fmt.Sprintf("Undid %s; 'git codex-patch undo %d' brings %s back.", undone, result.ID, pronoun))
}

func summariseDryUndo(result *gitfs.UndoResult, selection gitfs.Selection) []string {
	lines := slices.Concat(aboutCommits("Would bring back", result.Commits), aboutCommits("Would take back", result.TakenBack))
	undone, _ := nameUndone(result, selection)
	return append(lines, "Would undo "+undone+"; nothing was changed.")
}

func aboutCommits(verb string, commits []string) []string {
	var lines []string
	for _, commit := range commits {
		lines = append(lines, verb+" commit "+abbreviate(commit)+".")
	}
	return lines
}

// nameUndone says what an undo takes back, and gives the pronoun for that.
func nameUndone(result *gitfs.UndoResult, selection gitfs.Selection) (name, pronoun string) {
	name = quote.Applications(result.Applications)
	switch {
	case len(selection.Pathspecs) > 0 || selection.Edits != nil:
		return "the selected edits of " + name, "them"
	case len(result.Applications) > 1:
		return name, "them"
	default:
		return name, "it"
	}
}
