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
		Flags: append([]cli.Flag{
			&cli.BoolFlag{Name: "force", Aliases: []string{"f"}, Usage: "give up later edits that overlap"},
		}, reportFlags()...),
	}
}

func (p *program) undo(c *cli.Context) (err error) {
	opts := gitfs.UndoOptions{Force: c.Bool("force")}
	if c.NArg() > 0 {
		if opts.ID, err = strconv.Atoi(c.Args().First()); err != nil || opts.ID <= 0 {
			return &patch.Error{Code: gitfs.CodeNothingToUndo, Message: "there is no application '" + c.Args().First() + "'", Hint: "'git codex-patch log' lists their ids"}
		}
	}
	repo, err := p.open()
	if err != nil {
		return err
	}
	opts.Feedback = p.feedback()
	result, err := repo.Undo(p.interruptible(), opts)
	if p.report = newReport(&result.Result, nil); err == nil {
		p.report.Undid, p.report.TakenBack = result.Undid, result.TakenBack
		for _, id := range result.TakenBack {
			p.report.summary = append(p.report.summary, "Took back commit "+id[:shortID]+".")
		}
		p.report.summary = append(p.report.summary, fmt.Sprintf("Undid application %d; 'git codex-patch undo %d' brings it back.", result.Undid, result.ID))
	}
	return err
}
