// Package shell reads what an agent's shell command will do, as far as its text shows. Nothing is run.
//
//	heredoc.go                  a script that is only a patch
//	readers.go                  scripts that change no file
//	walk.go, launchers.go       from a script to its commands, each with its folder and its arguments
//	writers.go, formatters.go,
//	packages.go, inline.go      the files that each kind of command writes
//
// Every doubt is settled the safe way: the script is no reader, and the file is not plainly written.
package shell

import (
	"path"
	"slices"
	"strings"

	"git-codex-patch/patch/shelltext"

	"mvdan.cc/sh/v3/syntax"
)

// unknown stands for an argument that only the shell could work out. No real one can hold a NUL.
const unknown = "\x00"

// literal returns word without its quotes, or unknown if it has a variable or a substitution in it.
func literal(word *syntax.Word) string {
	if text, ok := shelltext.Literal(word); ok {
		return text
	}
	return unknown
}

// arguments are those of a command, without its name.
type arguments []string

// programName is how the tables know a program, whichever folder it is started from.
func programName(word string) string { return strings.TrimSuffix(path.Base(word), ".exe") }

// isFlag is false for "-", which stands for standard input.
func isFlag(argument string) bool { return len(argument) > 1 && argument[0] == '-' }

// has reports whether one of flags is given, alone or with =VALUE.
func (args arguments) has(flags ...string) bool {
	return slices.ContainsFunc(args, func(argument string) bool {
		name, _, _ := strings.Cut(argument, "=")
		return slices.Contains(flags, name)
	})
}

// hasLetter reports whether a short flag is given, alone or run together with others, as i is in -Ei.bak.
func (args arguments) hasLetter(letter byte) bool {
	return slices.ContainsFunc(args, func(argument string) bool {
		letters, _, _ := strings.Cut(argument, ".")
		return isFlag(argument) && argument[1] != '-' && strings.IndexByte(letters, letter) > 0
	})
}

// valuesOf returns what is given for flags that take a value.
func (args arguments) valuesOf(flags ...string) (values []string) {
	for i, argument := range args {
		name, value, isJoined := strings.Cut(argument, "=")
		switch {
		case !slices.Contains(flags, name):
		case isJoined:
			values = append(values, value)
		case i+1 < len(args):
			values = append(values, args[i+1])
		}
	}
	return values
}

// operands returns the arguments that are neither flags nor the values of the flags in withValue.
func (args arguments) operands(withValue ...string) (operands arguments) {
	for rest := args.afterFlags(withValue...); len(rest) > 0; rest = rest[1:].afterFlags(withValue...) {
		if rest[0] == "--" {
			return append(operands, rest[1:]...)
		}
		operands = append(operands, rest[0])
	}
	return operands
}

// afterFlags returns the arguments from the first operand on, or from "--".
func (args arguments) afterFlags(withValue ...string) arguments {
	for len(args) > 0 && isFlag(args[0]) && args[0] != "--" {
		if slices.Contains(withValue, args[0]) && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	return args
}

// first is empty if there is no argument.
func (args arguments) first() string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}

// rest is all but the first.
func (args arguments) rest() arguments { return args[min(1, len(args)):] }

// gitOptionsWithValue can come before git's command.
var gitOptionsWithValue = []string{"-C", "-c", "--git-dir", "--work-tree", "--namespace"}
