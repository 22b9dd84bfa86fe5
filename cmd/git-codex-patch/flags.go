package main

import "github.com/urfave/cli/v2"

// negatable lists the flags that can be turned off with --no-, to override a setting or git's default.
var negatable = []string{"stage", "atomic", "verify", "edit", "unsure"}

// signFlag is the one flag whose value is optional, as in git.
const signFlag = "gpg-sign"

func jsonFlag() cli.Flag {
	return &cli.BoolFlag{Name: "json", Usage: "print the result as one JSON object"}
}

// forceFlag is -f, which overrides a different refusal in each command.
func forceFlag(usage string) cli.Flag {
	return &cli.BoolFlag{Name: "force", Aliases: []string{"f"}, Usage: usage}
}

// reportFlags choose the form of the output. normalise reads them.
func reportFlags() []cli.Flag {
	return []cli.Flag{
		jsonFlag(),
		&cli.BoolFlag{Name: "quiet", Aliases: []string{"q"}, Usage: "print only what went wrong"},
	}
}

// placementFlags say how a patch is read and fitted to the files. See patchOptions and readPatchArgument.
func placementFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "eol", Usage: "line endings of updated files: `MODE` is preserve (the default) or lf"},
		forceFlag("allow overwrites, and chunks whose new lines are already there"),
		&cli.StringFlag{Name: "strip-prefix", Usage: "read paths under `DIR` as relative to the top of the worktree"},
		&cli.BoolFlag{Name: "strict", Usage: "accept the bare grammar only: no wrappers, no repairs"},
		&cli.BoolFlag{Name: "compat", Usage: "use Codex's own placement and bytes"},
	}
}

// stageFlags widen what is staged. See stageOptions.
func stageFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Name: "whole-files", Usage: "take the touched files as they are, your own edits included"},
		&cli.BoolFlag{Name: "include-ignored", Usage: "take ignored paths too"},
	}
}

// diffFlags shape a diff. See requestedDiff.
func diffFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Name: "stat", Usage: "show a summary instead"},
		&cli.UintFlag{Name: "unified", Aliases: []string{"U"}, Usage: "show `N` lines of context"},
	}
}

// selectionFlags pick edits, together with the arguments. See readSelection.
func selectionFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "turn", Usage: "select turn `N`, or the newest with 'last'"},
		&cli.StringFlag{Name: "label", Usage: "select the labels that start with `PREFIX`"},
	}
}

// rewriteFlags say what to take where something else has been written over an edit. See readEditsToTake.
func rewriteFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Name: "as-applied", Usage: "take a rewritten edit as the patch wrote it"},
		&cli.BoolFlag{Name: "with-edits", Usage: "take all that has happened to the files since"},
	}
}

// unsureFlag settles the changes that may be the user's own. See unsureChoice.
func unsureFlag() cli.Flag {
	return &cli.BoolFlag{Name: "unsure", Usage: "also take the changes that you may have made while a command of the agent's ran"}
}

// chooseFlag is -p. See choose.
func chooseFlag() cli.Flag {
	return &cli.BoolFlag{Name: "patch", Aliases: []string{"p"}, Usage: "ask about each edit"}
}

// commitFlags shape a commit, and are spelled as in git commit. See commitOptions.
func commitFlags() []cli.Flag {
	return []cli.Flag{
		&cli.GenericFlag{
			Name:    "message",
			Aliases: []string{"m"},
			Value:   &repeated{},
			Usage:   "commit with `MESSAGE`; repeat for more paragraphs",
		},
		&cli.StringFlag{Name: "file", Aliases: []string{"F"}, Usage: "commit with the message in `FILE`"},
		&cli.StringFlag{Name: "author", Usage: "name `AUTHOR` as the commit's author"},
		&cli.GenericFlag{Name: "trailer", Value: &repeated{}, Usage: "add `TRAILER` to the message"},
		&cli.BoolFlag{Name: "signoff", Aliases: []string{"s"}, Usage: "add a Signed-off-by trailer"},
		&cli.StringFlag{Name: signFlag, Aliases: []string{"S"}, Usage: "sign the commit, with `KEY` if given"},
		&cli.BoolFlag{Name: "no-gpg-sign", Usage: "do not sign, whatever commit.gpgSign says"},
		&cli.BoolFlag{Name: "verify", Value: true, Usage: "run the pre-commit and commit-msg hooks (the default)"},
		&cli.BoolFlag{Name: "split-moves", Usage: "commit the bare moves first, so that git log --follow survives"},
	}
}

// longName is a flag's name without its dashes. Any further name is its one-letter alias.
func longName(flag cli.Flag) string { return flag.Names()[0] }

// isTurnedOff reports whether a negatable flag was given as --no-NAME.
func isTurnedOff(c *cli.Context, name string) bool { return c.IsSet(name) && !c.Bool(name) }

// repeated collects the values of a flag as they were typed; urfave's own slices split and trim them.
type repeated []string

// Set adds one more value.
func (r *repeated) Set(value string) error {
	*r = append(*r, value)
	return nil
}

// String is the default that the help would show, and there is none.
func (r *repeated) String() string { return "" }

func repeatedValues(c *cli.Context, name string) []string { return *c.Generic(name).(*repeated) }
