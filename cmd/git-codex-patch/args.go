package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"git-codex-patch/patch"
)

const codeUsage patch.Code = "usage"

const commandsHint = "to apply a patch, run: git codex-patch apply [FILE]\nthe other commands are diff, commit, undo, log and hook; see 'git codex-patch -h'"

func usageError(message, hint string) error {
	return &patch.Error{Code: codeUsage, Message: message, Hint: hint}
}

// Flags that can be turned off with --no-, to override a setting or git's default.
var negatable = []string{"stage", "atomic", "verify"}

// signFlag is the one flag whose value is optional, as in git.
const signFlag = "gpg-sign"

// normalise rewrites a git-style command line into what urfave/cli reads without
// surprises: every flag first, in its long form, then "--" and the arguments.
func (p *program) normalise(app *cli.App, args []string) ([]string, error) {
	if len(args) == 0 {
		return nil, usageError("no command given, so nothing was applied", commandsHint)
	}
	switch args[0] {
	case "-h", "--help", "help":
		if len(args) > 1 && app.Command(args[1]) != nil {
			return []string{args[1], "--help"}, nil
		}
		return []string{"--help"}, nil
	case "-v", "--version", "version":
		return []string{"--version"}, nil
	}
	p.json = slices.Contains(args, "--json") // so that a usage error is an object too
	command := app.Command(args[0])
	if command == nil {
		return nil, unknownCommand(args)
	}
	command.HideHelpCommand = true
	command.OnUsageError = func(_ *cli.Context, err error, _ bool) error { return usageError(err.Error(), "") }

	flags, positional := []string{args[0]}, []string{"--"}
	for rest := args[1:]; len(rest) > 0; {
		arg := rest[0]
		rest = rest[1:]
		switch {
		case arg == "--":
			positional, rest = append(positional, rest...), nil
		case arg == "-h" || arg == "--help":
			return []string{args[0], "--help"}, nil
		case len(arg) < 2 || arg[0] != '-' || strings.HasPrefix(arg, "--- ") || strings.HasPrefix(arg, "- "):
			positional = append(positional, arg)
		default:
			long, used, err := longForms(command, arg, rest)
			if err != nil {
				return nil, err
			}
			flags, rest = append(flags, long...), rest[used:]
		}
	}
	flags = keepLastSigning(flags)
	command.Flags = slices.DeleteFunc(command.Flags, func(flag cli.Flag) bool { return isIdle(flag, flags) })
	p.json, p.quiet = slices.Contains(flags, "--json"), slices.Contains(flags, "--quiet")
	return append(flags, positional...), nil
}

// keepLastSigning drops all but the last of --gpg-sign and --no-gpg-sign, which is the one that counts in git.
func keepLastSigning(flags []string) []string {
	var others, signing []string
	for _, flag := range flags {
		if flag == "--no-"+signFlag || strings.HasPrefix(flag, "--"+signFlag+"=") {
			signing = []string{flag}
		} else {
			others = append(others, flag)
		}
	}
	return append(others, signing...)
}

// longForms expands one argument, such as -sm or --eol, and says how many of rest it used as a value.
func longForms(command *cli.Command, arg string, rest []string) (long []string, used int, err error) {
	name, value, attached := arg[1:2], arg[2:], len(arg) > 2
	isLong := strings.HasPrefix(arg, "--")
	if isLong {
		name, value, attached = strings.Cut(arg[2:], "=")
	}
	if on, negated := strings.CutPrefix(name, "no-"); negated && !attached && slices.Contains(negatable, on) && findFlag(command, on) != nil {
		return []string{"--" + on + "=false"}, 0, nil
	}
	flag := findFlag(command, name)
	if flag == nil {
		return nil, 0, usageError("unknown option '"+arg+"'", "see 'git codex-patch "+command.Name+" -h'")
	}
	full := "--" + flag.Names()[0]
	switch {
	case !flag.TakesValue() && attached && isLong:
		return nil, 0, usageError(full+" takes no value", "")
	case !flag.TakesValue() && attached:
		long, used, err = longForms(command, "-"+value, rest)
		return append([]string{full}, long...), used, err
	case !flag.TakesValue():
		return []string{full}, 0, nil
	case attached || full == "--"+signFlag:
		return []string{full + "=" + value}, 0, nil
	case len(rest) == 0:
		return nil, 0, usageError(full+" needs a value", "")
	}
	return []string{full + "=" + rest[0]}, 1, nil
}

// isIdle reports whether flag is not among those given and has the zero value. urfave
// answers the same without it, and sooner: it runs a regular expression on every flag at each lookup.
func isIdle(flag cli.Flag, given []string) bool {
	name, zero := "", false
	switch flag := flag.(type) {
	case *cli.BoolFlag:
		name, zero = flag.Name, !flag.Value
	case *cli.StringFlag:
		name, zero = flag.Name, flag.Value == ""
	}
	return zero && !slices.ContainsFunc(given, func(arg string) bool { return strings.HasPrefix(arg, "--"+name) })
}

func findFlag(command *cli.Command, name string) cli.DocGenerationFlag {
	for _, flag := range command.Flags {
		if slices.Contains(flag.Names(), name) {
			return flag.(cli.DocGenerationFlag)
		}
	}
	return nil
}

func unknownCommand(args []string) error {
	if _, err := os.Stat(args[0]); err != nil && args[0][:min(1, len(args[0]))] != "-" && !isPatchText(args[0]) {
		return usageError("'"+args[0]+"' is not a command", commandsHint)
	}
	words := make([]string, len(args))
	for i, arg := range args {
		if words[i] = shellQuote(arg); isPatchText(arg) {
			words[i] = "PATCH-TEXT"
		}
	}
	return usageError("no command given, so nothing was applied", "to apply it, run: git codex-patch apply "+strings.Join(words, " "))
}

func shellQuote(word string) string {
	if word != "" && strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./:,@") == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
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

// describeFlag is a flag's line in the help. A word in backquotes in its usage names its value.
func describeFlag(flag cli.Flag) string {
	names, usage := flag.Names(), flag.(cli.DocGenerationFlag).GetUsage()
	spelling := "--" + names[0]
	if slices.Contains(negatable, names[0]) {
		spelling = "--[no-]" + names[0]
	}
	if len(names) > 1 {
		spelling = "-" + names[1] + ", " + spelling
	}
	if parts := strings.Split(usage, "`"); len(parts) == 3 && names[0] == signFlag {
		spelling += "[=" + parts[1] + "]"
	} else if len(parts) == 3 {
		spelling += " " + parts[1]
	}
	return spelling + "\t" + strings.ReplaceAll(usage, "`", "")
}

// repeated collects the values of a flag as they were typed; urfave's own slices split and trim them.
type repeated []string

func (r *repeated) Set(value string) error {
	*r = append(*r, value)
	return nil
}

func (r *repeated) String() string { return "" }
