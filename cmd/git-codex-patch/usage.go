package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"git-codex-patch/gitfs/quote"
	"git-codex-patch/patch"
)

// codeUsage marks a mistake in the command line or the settings. It makes the exit status exitUsage.
const codeUsage patch.Code = "usage"

const (
	noCommandMessage = "no command given, so nothing was applied"
	commandsHint     = "to apply a patch, run: git codex-patch apply [FILE]\n" +
		"to see what patches have left uncommitted, run: git codex-patch status\n" +
		"'git codex-patch -h' lists all commands"
)

func usageError(message, hint string) error {
	return &patch.Error{Code: codeUsage, Message: message, Hint: hint}
}

// unknownCommand explains a first argument that is no command. If that is a file, a flag or
// a patch, the user has most likely left out "apply", so the hint is the whole corrected command.
func unknownCommand(app *cli.App, args []string) error {
	first := args[0]
	isCommand := func(arg string) bool { return app.Command(arg) != nil }
	if at := slices.IndexFunc(args, isCommand); at > 0 && looksLikeFlag(first) {
		corrected := slices.Concat([]string{"git", "codex-patch", args[at]}, args[:at], args[at+1:])
		// That one is git's own, and goes further forward.
		if first == "-C" && at == 2 {
			corrected = slices.Concat([]string{"git"}, args[:at], []string{"codex-patch"}, args[at:])
		}
		return usageError("'"+first+"' comes before the command", "run: "+commandLineOf(corrected))
	}

	_, err := os.Stat(first)
	isFile := err == nil
	meantForApply := isFile || strings.HasPrefix(first, "-") || isPatchText(first)
	if !meantForApply {
		return usageError("'"+first+"' is not a command", commandsHint)
	}

	return usageError(noCommandMessage, "to apply it, run: git codex-patch apply "+commandLineOf(args))
}

// commandLineOf spells args for a shell, with a name in the place of a whole patch.
func commandLineOf(args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		if isPatchText(arg) {
			words[i] = "PATCH-TEXT"
		} else {
			words[i] = quote.Word(arg)
		}
	}
	return strings.Join(words, " ")
}

func atMostOneArgument(c *cli.Context) error {
	if c.NArg() > 1 {
		return usageError(fmt.Sprintf("%s takes one argument at most, not %d", c.Command.Name, c.NArg()), "")
	}
	return nil
}

func noArguments(c *cli.Context) error {
	if c.NArg() > 0 {
		return usageError(c.Command.Name+" takes no arguments", "")
	}
	return nil
}
