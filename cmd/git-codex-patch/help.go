package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// describeFlag is a flag's line in the help, spelled as git spells its own: "-m, --message MESSAGE".
func describeFlag(flag cli.Flag) string {
	name := longName(flag)
	spelling := "--" + name
	if slices.Contains(negatable, name) {
		spelling = "--[no-]" + name
	}
	aliases := flag.Names()[1:]
	if len(aliases) > 0 {
		spelling = "-" + aliases[0] + ", " + spelling
	}

	usage := flag.(cli.DocGenerationFlag).GetUsage()
	value := valueName(usage)
	if name == signFlag {
		spelling += "[=" + value + "]"
	} else if value != "" {
		spelling += " " + value
	}
	return spelling + "\t" + strings.ReplaceAll(usage, "`", "")
}

// valueName returns the word in backquotes in a flag's usage, or "" if there is none.
func valueName(usage string) string {
	_, rest, _ := strings.Cut(usage, "`")
	name, _, _ := strings.Cut(rest, "`")
	return name
}
