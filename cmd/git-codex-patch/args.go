package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// normalise rewrites a git-style command line into what urfave/cli reads without
// surprises: the command, every flag in its long form, then "--" and the arguments.
// Left alone, urfave takes a flag after an argument for an argument, and cannot read -mMESSAGE.
func (p *program) normalise(app *cli.App, args []string) ([]string, error) {
	if len(args) == 0 {
		return nil, usageError(noCommandMessage, commandsHint)
	}
	name := args[0]
	switch name {
	case "-h", "--help", "help":
		if len(args) > 1 && app.Command(args[1]) != nil {
			return []string{args[1], "--help"}, nil
		}
		return []string{"--help"}, nil
	case "-v", "--version", "version":
		return []string{"--version"}, nil
	}

	// This is a guess until the flags are read, so that a mistake in them is reported as JSON too.
	p.out.json = slices.Contains(args, "--json")
	command := app.Command(name)
	if command == nil {
		return nil, unknownCommand(app, args)
	}
	command.HideHelpCommand = true // or a patch in a file named "help" would print the help
	command.OnUsageError = func(_ *cli.Context, err error, _ bool) error { return usageError(err.Error(), "") }

	line, err := sortArguments(command, args[1:])
	if err != nil {
		return nil, err
	}
	if line.wantsHelp {
		return []string{name, "--help"}, nil
	}
	flags := keepLastSigning(line.flags)
	p.out.json = slices.Contains(flags, "--json")
	p.out.quiet = slices.Contains(flags, "--quiet")
	return slices.Concat([]string{name}, flags, []string{endOfOptions}, line.arguments), nil
}

// commandLine is what follows the name of a command, sorted into flags and arguments.
type commandLine struct {
	flags     []string // each as --name or --name=value
	arguments []string
	wantsHelp bool // if so, the rest is empty
}

func sortArguments(command *cli.Command, args []string) (commandLine, error) {
	var line commandLine
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		switch {
		case arg == endOfOptions:
			// A selection keeps it, since "3" is an id before it and a file after it.
			if takesSelection(command) {
				line.arguments = append(line.arguments, endOfOptions)
			}
			line.arguments = append(line.arguments, args...)
			return line, nil
		case arg == "-h" || arg == "--help":
			return commandLine{wantsHelp: true}, nil
		case looksLikeFlag(arg):
			flags, rest, err := longForms(command, arg, args)
			if err != nil {
				return commandLine{}, err
			}
			line.flags = append(line.flags, flags...)
			args = rest
		default:
			line.arguments = append(line.arguments, arg)
		}
	}
	return line, nil
}

// looksLikeFlag is false for "-", and for pasted text that opens with a diff's "--- " or a list's "- ".
func looksLikeFlag(arg string) bool {
	isText := strings.HasPrefix(arg, "--- ") || strings.HasPrefix(arg, "- ")
	return strings.HasPrefix(arg, "-") && arg != stdinName && !isText
}

// typedFlag is an argument that starts with a dash, taken apart.
type typedFlag struct {
	name        string // "eol" in --eol=lf, and "s" in -sm
	attached    string // "lf" in --eol=lf, and "m" in -sm
	hasAttached bool   // also for --eol=, whose value is empty
	isLong      bool
}

func splitFlag(arg string) typedFlag {
	if long, ok := strings.CutPrefix(arg, "--"); ok {
		name, value, hasValue := strings.Cut(long, "=")
		return typedFlag{name: name, attached: value, hasAttached: hasValue, isLong: true}
	}
	attached := arg[2:]
	return typedFlag{name: arg[1:2], attached: attached, hasAttached: attached != ""}
}

// longForms expands one argument, such as -sm or --eol, into flags in their long form.
// The last of them may take its value from following; rest is what remains of that.
func longForms(command *cli.Command, arg string, following []string) (flags, rest []string, err error) {
	typed := splitFlag(arg)
	if name, ok := negatedFlag(command, typed); ok {
		return []string{"--" + name + "=false"}, following, nil
	}
	flag := findFlag(command, typed.name)
	if flag == nil {
		return nil, nil, usageError("unknown option '"+arg+"'", "see 'git codex-patch "+command.Name+" -h'")
	}
	long := "--" + longName(flag)

	if flag.TakesValue() {
		// The key of --gpg-sign is optional, so the next argument is never taken for it.
		if typed.hasAttached || longName(flag) == signFlag {
			return []string{long + "=" + typed.attached}, following, nil
		}
		if len(following) == 0 {
			return nil, nil, usageError(long+" needs a value", "")
		}
		return []string{long + "=" + following[0]}, following[1:], nil
	}

	if !typed.hasAttached {
		return []string{long}, following, nil
	}
	if typed.isLong {
		return nil, nil, usageError(long+" takes no value", "")
	}
	// In a bundle such as -sm, more short flags follow the first.
	others, rest, err := longForms(command, "-"+typed.attached, following)
	if err != nil {
		return nil, nil, err
	}
	return append([]string{long}, others...), rest, nil
}

// negatedFlag returns "stage" for --no-stage, if the command has that flag and it can be turned off.
func negatedFlag(command *cli.Command, typed typedFlag) (name string, ok bool) {
	name, hasPrefix := strings.CutPrefix(typed.name, "no-")
	if !hasPrefix || typed.hasAttached {
		return "", false
	}
	return name, slices.Contains(negatable, name) && findFlag(command, name) != nil
}

// findFlag returns the command's flag with this long or short name, or nil.
func findFlag(command *cli.Command, name string) cli.DocGenerationFlag {
	for _, flag := range command.Flags {
		if slices.Contains(flag.Names(), name) {
			return flag.(cli.DocGenerationFlag)
		}
	}
	return nil
}

// keepLastSigning drops all but the last of --gpg-sign and --no-gpg-sign, which is the one that counts in git.
func keepLastSigning(flags []string) []string {
	var others, lastSigning []string
	for _, flag := range flags {
		if flag == "--no-"+signFlag || strings.HasPrefix(flag, "--"+signFlag+"=") {
			lastSigning = []string{flag}
		} else {
			others = append(others, flag)
		}
	}
	return append(others, lastSigning...)
}
