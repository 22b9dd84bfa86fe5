package main

import (
	"os"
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
			&cli.StringFlag{Name: "label", Usage: "record it under `LABEL`, to select it by later"},
		}, commitFlags(), stageFlags(), placementFlags(), reportFlags()),
	}
}

func (p *program) apply(c *cli.Context) error {
	// The flags are checked first, so that nobody pastes a patch only to learn of a typing mistake.
	commit, err := p.requestedCommit(c)
	if err != nil {
		return err
	}
	if _, err := parseEOL("--eol", c.String("eol")); err != nil {
		return err
	}

	parsed, err := p.readPatchArgument(c)
	if err != nil {
		return err
	}
	repo, defaults, err := p.openWithSettings()
	if err != nil {
		return err
	}
	placement, err := patchOptions(c, defaults)
	if err != nil {
		return err
	}

	// A commit stages whatever codexPatch.stage says, and the flag overrides both.
	stage := defaults.stage || commit != nil
	if c.IsSet("stage") {
		stage = c.Bool("stage")
	}
	opts := gitfs.ApplyOptions{
		Options:      placement,
		StageOptions: stageOptions(c),
		Feedback:     p.out.feedback(),
		Origin:       gitfs.Origin{Label: applicationLabel(c)},
		Check:        c.Bool("check"),
		NoStage:      !stage,
		Commit:       commit,
	}
	if !opts.Check {
		settleAgents(repo) // so that the record has this patch after the agent's
	}
	result, err := repo.Apply(p.interruptible(), parsed, opts)
	p.out.report = newReport(result, parsed)
	p.out.report.Check = opts.Check
	return err
}

// applicationLabel lets an empty --label override the environment too.
func applicationLabel(c *cli.Context) string {
	if c.IsSet("label") {
		return c.String("label")
	}
	return os.Getenv(labelVariable)
}

// requestedCommit returns nil unless the flags ask for a commit.
func (p *program) requestedCommit(c *cli.Context) (*gitfs.CommitOptions, error) {
	wantsCommit := c.Bool("commit") || c.IsSet("message") || c.IsSet("file")
	if !wantsCommit {
		return nil, refuseCommitFlags(c)
	}
	for _, needed := range []string{"stage", "atomic"} {
		if isTurnedOff(c, needed) {
			return nil, usageError("--no-"+needed+" cannot be used with a commit", "")
		}
	}
	patchOnStdin := c.NArg() == 0 || c.Args().First() == stdinName
	if patchOnStdin && c.String("file") == stdinName {
		return nil, usageError("the message and the patch cannot both come from standard input", "")
	}
	opts, err := p.commitOptions(c)
	if err != nil {
		return nil, err
	}
	return &opts, nil
}

// refuseCommitFlags fails on a flag such as --signoff, which would silently do nothing without a commit.
func refuseCommitFlags(c *cli.Context) error {
	for _, flag := range commitFlags() {
		name := longName(flag)
		if !c.IsSet(name) {
			continue
		}
		if name == "verify" && isTurnedOff(c, name) {
			name = "no-verify"
		}
		return usageError("--"+name+" only makes sense for a commit", "add --commit or -m MESSAGE")
	}
	return nil
}
