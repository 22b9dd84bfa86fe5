package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/quote"
)

func (p *program) logCommand() *cli.Command {
	return &cli.Command{
		Name:   "log",
		Usage:  "list the recorded applications, newest first",
		Before: noArguments,
		Action: p.log,
		Flags: []cli.Flag{
			&cli.UintFlag{Name: "max-count", Aliases: []string{"n"}, Usage: "list the newest `N` only"},
			&cli.BoolFlag{Name: "patch", Aliases: []string{"p"}, Usage: "show each as a diff, as it was applied"},
			jsonFlag(),
		},
	}
}

func (p *program) log(c *cli.Context) error {
	repo, err := p.openRecord()
	if err != nil {
		return err
	}
	opts := gitfs.LogOptions{Most: int(min(c.Uint("max-count"), math.MaxInt32)), Deltas: c.Bool("patch")}
	// As in git, -n 0 lists none. To the library, 0 means all.
	if c.IsSet("max-count") && opts.Most == 0 {
		p.out.report.listed = []listedApplication{}
		return repo.RequireGit("the log")
	}
	applications, err := repo.LogWith(c.Context, opts)
	if err != nil {
		return err
	}
	if len(applications) == 0 && !p.out.json {
		p.out.say(labelNote, "no application is recorded in this worktree")
	}
	p.out.page(repo.Config)
	p.out.report.listed, err = listApplications(c, repo, applications)
	return err
}

// listedApplication is an entry of log, or of show where that shows applications one by one.
type listedApplication struct {
	gitfs.Application
	Diff *string `json:"diff,omitempty"` // nil unless it was asked for
}

// listApplications makes a diff of each application that comes with its delta.
func listApplications(c *cli.Context, repo *gitfs.Repository, applications []gitfs.Application) ([]listedApplication, error) {
	listed := make([]listedApplication, len(applications))
	for i, application := range applications {
		listed[i].Application = application
		if application.Delta == nil {
			continue
		}
		text, err := requestedDiff(c, repo, application.Delta)
		if err != nil {
			return nil, err
		}
		listed[i].Diff = &text
	}
	return listed, nil
}

// printApplications gives each a heading, and then its diff or else a line for each file.
// A heading starts with a digit and its label stays on one line, so git apply skips it whatever it says.
func (o *output) printApplications(applications []listedApplication) {
	for i, application := range applications {
		if i > 0 && application.Diff != nil {
			o.printf("\n")
		}
		id := o.stdout.paint(yellow, strconv.Itoa(application.ID))
		when := application.Time.Local().Format(time.DateTime)
		o.printf("%s  %s  %s\n", id, when, describeState(application.Application))
		origin := describeOrigin(application.Application)
		if origin != "" {
			o.printf("    %s\n", origin)
		}
		if application.Prompt != "" {
			o.printf("    prompt: %s\n", quote.Text(application.Prompt))
		}
		if application.Source == gitfs.FromShell {
			o.printf("    %s\n", describeCommand(application.Application))
		}
		if application.Diff != nil {
			o.printDiff(*application.Diff)
			continue
		}
		for _, change := range application.Changes {
			o.printf("    %s\n", o.describeChange(change.Op, change.From, change.Path))
		}
	}
}

// describeState gives, for example, "committed 1a2b3c4" or "undo of 3, undone".
func describeState(application gitfs.Application) string {
	state := string(application.State)
	if application.Undoes != 0 {
		state = fmt.Sprintf("undo of %d", application.Undoes)
		if len(application.Undone) > 0 {
			state = "undo of " + quote.Applications(application.Undone)
		}
		if application.State == gitfs.Undone {
			state += ", undone"
		}
	}
	for _, commit := range application.Commits {
		state += " " + abbreviate(commit)
	}
	return state
}

// describeOrigin gives "turn 2, label login, model gpt-5", or as much of that as is recorded.
func describeOrigin(application gitfs.Application) string {
	var parts []string
	if application.Turn != 0 {
		parts = append(parts, fmt.Sprint("turn ", application.Turn))
	}
	if application.Label != "" {
		parts = append(parts, "label "+quote.Text(application.Label))
	}
	if application.Model != "" {
		parts = append(parts, "model "+quote.Text(application.Model))
	}
	return strings.Join(parts, ", ")
}

// describeCommand is for an application that a shell command has made.
func describeCommand(application gitfs.Application) string {
	command := quote.Text(quote.FirstLine(application.Command))
	if application.Unsure {
		return "unsure, made during: " + command
	}
	return "command: " + command
}
