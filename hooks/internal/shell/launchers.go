package shell

import (
	"slices"
	"strings"
)

var xargsFlagsWithValue = []string{"-a", "-d", "-E", "-I", "-L", "-n", "-P", "-s"}

// run notes what one command writes. Its name is the first of words, and input is its standard input where that is known.
func (s *scope) run(words arguments, input string) {
	if len(words) == 0 {
		return
	}
	name, args := programName(words[0]), words.rest()
	if inner, isLauncher := launched(name, args); isLauncher {
		s.in(args[:len(args)-len(inner)].valuesOf("-C", "--chdir", "--dir", "--directory")...).run(inner, input)
		return
	}
	s.runFileTool(name, args)
	s.runFormatter(name, args)
	s.runPackageManager(name, args)
	s.runInlineScript(name, args, input)
}

// launched returns the command that a program such as env or npx is only there to start. It is the end of args.
func launched(name string, args arguments) (inner arguments, isLauncher bool) {
	switch name {
	case "env":
		inner = args.afterFlags("-u", "-C")
		for strings.Contains(inner.first(), "=") {
			inner = inner.rest()
		}
	case "command", "exec", "nice", "nohup", "sudo", "time", "npx", "bunx", "pnpx", "uvx":
		inner = args.afterFlags("-n", "-u", "-p", "--package", "--from", "--with")
	case "timeout":
		inner = args.afterFlags("-k", "-s").rest()
	case "xargs":
		inner = args.afterFlags(xargsFlagsWithValue...)
	case "find":
		start := slices.IndexFunc(args, func(argument string) bool { return argument == "-exec" })
		inner, isLauncher = args[start+1:], start >= 0
		return inner, isLauncher
	case "python", "python3":
		return args.rest(), args.first() == "-m"
	default:
		return launchedByManager(name, args.afterFlags("-C", "--dir", "--directory"))
	}
	if inner.first() == "--" {
		inner = inner.rest()
	}
	return inner, true
}

// launchedByManager is for such as "uv run black". words start with the manager's own command.
func launchedByManager(name string, words arguments) (inner arguments, isLauncher bool) {
	switch name + " " + words.first() {
	case "npm exec", "pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx", "bun x", "bundle exec",
		"uv run", "poetry run", "pipenv run", "pdm run", "pipx run", "go tool":
		inner = words.rest().afterFlags("--with", "--extra", "--group", "--python", "--package")
		if inner.first() == "--" {
			inner = inner.rest()
		}
		return inner, true
	}
	// These two also start a package's program by its name alone.
	_, isFormatter := formatterCalled(words.first(), words.rest())
	return words, (name == "pnpm" || name == "yarn") && isFormatter
}
