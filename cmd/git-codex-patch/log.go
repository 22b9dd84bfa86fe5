package main

import (
	"fmt"
	"strconv"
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
		Flags:  []cli.Flag{jsonFlag()},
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

	if p.out.json {
		p.out.report = emptyReport()
		p.out.report.Applications = &applications
		return nil
	}
	if len(applications) == 0 {
		p.out.say(labelNote, "no application is recorded in this worktree")
	}
	for _, application := range applications {
		p.out.printApplication(application)
	}
	return nil
}

// printApplication prints a heading with the id, the time and the state, and then a line for each file.
func (o *output) printApplication(application gitfs.Application) {
	id := o.stdout.paint(yellow, strconv.Itoa(application.ID))
	when := application.Time.Local().Format(time.DateTime)
	o.printf("%s  %s  %s\n", id, when, describeState(application))
	for _, change := range application.Changes {
		o.printf("    %s\n", o.describeChange(change.Op, change.From, change.Path))
	}
}

// describeState gives, for example, "committed 1a2b3c4" or "undo of 3, undone".
func describeState(application gitfs.Application) string {
	state := string(application.State)
	if application.Undoes != 0 {
		state = fmt.Sprintf("undo of %d", application.Undoes)
		if application.State == gitfs.Undone {
			state += ", undone"
		}
	}
	for _, commit := range application.Commits {
		state += " " + abbreviate(commit)
	}
	return state
}
