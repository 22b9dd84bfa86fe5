package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"git-codex-patch/gitfs"
)

func (p *program) applyCommand() *cli.Command {
	return &cli.Command{
		Name:      "apply",
		Usage:     "write a patch and stage its changes",
		ArgsUsage: "[FILE | - | PATCH-TEXT]",
		Before:    atMostOneArgument,
		Action:    p.apply,
		Flags: slices.Concat([]cli.Flag{
			&cli.BoolFlag{Name: "stage", Usage: "stage the patch's own changes (the default)"},
			&cli.BoolFlag{Name: "check", Usage: "report what would happen, and write nothing"},
			&cli.BoolFlag{Name: "atomic", Usage: "apply all of the patch or none of it"},
			&cli.BoolFlag{Name: "commit", Usage: "also commit, with a message made from the changes"},
		}, commitFlags(), stageFlags(), placementFlags(), reportFlags()),
	}
}

func (p *program) apply(c *cli.Context) error {
	commit, err := p.requestedCommit(c)
	if err != nil {
		return err
	}
	if _, err := parseEOL("--eol", c.String("eol")); err != nil {
		return err
	}
	j, err := p.loadArgument(c)
	if err != nil {
		return err
	}
	opts := gitfs.ApplyOptions{StageOptions: stageOptions(c), Feedback: p.feedback(), Check: c.Bool("check"), Commit: commit}
	if opts.NoStage = !j.settings.stage && commit == nil; c.IsSet("stage") {
		opts.NoStage = !c.Bool("stage")
	}
	if opts.Options, err = j.settings.patchOptions(c); err != nil {
		return err
	}
	result, err := j.repo.Apply(p.interruptible(), j.patch, opts)
	p.report = newReport(result, j.patch)
	p.report.Check = opts.Check
	return err
}

// requestedCommit returns nil unless the flags ask for a commit.
func (p *program) requestedCommit(c *cli.Context) (*gitfs.CommitOptions, error) {
	if !c.Bool("commit") && !c.IsSet("message") && !c.IsSet("file") {
		for _, flag := range commitFlags() {
			if name := flag.Names()[0]; c.IsSet(name) {
				if name == "verify" && !c.Bool(name) {
					name = "no-verify"
				}
				return nil, usageError("--"+name+" only makes sense for a commit", "add --commit or -m MESSAGE")
			}
		}
		return nil, nil
	}
	for _, needed := range []string{"stage", "atomic"} {
		if c.IsSet(needed) && !c.Bool(needed) {
			return nil, usageError("--no-"+needed+" cannot be used with a commit", "")
		}
	}
	if c.String("file") == "-" && (c.NArg() == 0 || c.Args().First() == "-") {
		return nil, usageError("the message and the patch cannot both come from standard input", "")
	}
	opts, err := p.commitOptions(c)
	return &opts, err
}
