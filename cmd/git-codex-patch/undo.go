package main

import (
	"fmt"
	"strconv"

	"github.com/urfave/cli/v2"

	"git-codex-patch/gitfs"
	"git-codex-patch/patch"
)

func (p *program) undoCommand() *cli.Command {
	return &cli.Command{
		Name:      "undo",
		Usage:     "take an application back: the newest, or the one with this id",
		ArgsUsage: "[ID]",
		Before:    atMostOneArgument,
		Action:    p.undo,
		Flags:     append([]cli.Flag{forceFlag("give up later edits that overlap")}, reportFlags()...),
	}
}

func (p *program) undo(c *cli.Context) error {
	id, err := applicationID(c.Args())
	if err != nil {
		return err
	}
	repo, err := p.open()
	if err != nil {
		return err
	}

	opts := gitfs.UndoOptions{ID: id, Force: c.Bool("force"), Feedback: p.out.feedback()}
	result, err := repo.Undo(p.interruptible(), opts)
	outcome := newReport(&result.Result, nil)
	p.out.report = outcome
	if err != nil {
		return err
	}

	outcome.Undid = result.Undid
	outcome.TakenBack = result.TakenBack
	for _, commit := range result.TakenBack {
		outcome.summary = append(outcome.summary, "Took back commit "+abbreviate(commit)+".")
	}
	// An undo is an application too, so undoing it redoes the first.
	wayBack := fmt.Sprintf("Undid application %d; 'git codex-patch undo %d' brings it back.", result.Undid, result.ID)
	outcome.summary = append(outcome.summary, wayBack)
	return nil
}

// applicationID reads the argument. With none it returns 0, which stands for the newest application.
func applicationID(args cli.Args) (int, error) {
	if !args.Present() {
		return 0, nil
	}
	id, err := strconv.Atoi(args.First())
	if err != nil || id <= 0 {
		return 0, &patch.Error{
			Code:    gitfs.CodeNothingToUndo,
			Message: "there is no application '" + args.First() + "'",
			Hint:    "'git codex-patch log' lists their ids",
		}
	}
	return id, nil
}
