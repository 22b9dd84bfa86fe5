package main

import (
	"fmt"
	"time"

	"github.com/urfave/cli/v2"

	"git-codex-patch/gitfs"
)

func (p *program) logCommand() *cli.Command {
	return &cli.Command{
		Name:   "log",
		Usage:  "list the recorded applications, newest first",
		Before: noArguments,
		Action: p.log,
		Flags:  reportFlags()[:1],
	}
}

func (p *program) log(c *cli.Context) error {
	repo, err := p.open()
	if err != nil {
		return err
	}
	applications, err := repo.Log(c.Context)
	if err != nil {
		return err
	}
	if p.json {
		p.report = newReport(nil, nil)
		p.report.Applications = &applications
		return nil
	}
	if len(applications) == 0 {
		p.say("note", "no application is recorded in this worktree")
	}
	for _, a := range applications {
		state := string(a.State)
		if a.Undoes != 0 {
			state = fmt.Sprintf("undo of %d", a.Undoes)
			if a.State == gitfs.Undone {
				state += ", undone"
			}
		}
		for _, id := range a.Commits {
			state += " " + id[:min(shortID, len(id))]
		}
		p.printf("%s  %s  %s\n", p.stdout.paint(yellow, fmt.Sprint(a.ID)), a.Time.Local().Format(time.DateTime), state)
		for _, c := range a.Changes {
			p.printf("    %s\n", p.describe(c.Op, c.From, c.Path))
		}
	}
	return nil
}
