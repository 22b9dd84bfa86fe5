package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/quote"
	"git-codex-patch/patch"
)

const defaultContext = 3

func (p *program) diffCommand() *cli.Command {
	return &cli.Command{
		Name:      "diff",
		Usage:     "show a patch as a git diff, and change nothing",
		ArgsUsage: "[FILE | - | PATCH-TEXT]",
		Before:    atMostOneArgument,
		Action:    p.diff,
		Flags: slices.Concat([]cli.Flag{
			&cli.BoolFlag{Name: "stat", Usage: "show a summary instead"},
			&cli.UintFlag{Name: "unified", Aliases: []string{"U"}, Value: defaultContext, Usage: "show `N` lines of context"},
		}, placementFlags(), reportFlags()),
	}
}

func (p *program) diff(c *cli.Context) error {
	j, err := p.loadArgument(c)
	if err != nil {
		return err
	}
	opts, err := j.settings.patchOptions(c)
	if err != nil {
		return err
	}
	result, err := j.repo.Preview(c.Context, j.patch, opts)
	p.report = newReport(result, j.patch)
	p.report.Check = true
	var text string
	var diffErr error
	if c.Bool("stat") {
		text = diffStat(gitfs.DiffChanges(&result.Delta))
	} else if text, diffErr = diffText(j.repo, &result.Delta, int(min(c.Uint("unified"), patch.MaxFileSize))); diffErr != nil {
		return diffErr
	}
	p.report.Diff = &text
	return err
}

func diffText(repo *gitfs.Repository, delta *patch.Delta, radius int) (string, error) {
	var text strings.Builder
	err := repo.WriteDiff(&text, delta, radius)
	return text.String(), err
}

// diffStat is laid out as git diff --stat is.
func diffStat(changes []patch.Change) string {
	const graphWidth = 40
	if len(changes) == 0 {
		return ""
	}
	rows := make([]change, len(changes))
	var nameWidth, most, added, removed int
	for i, c := range changes {
		var row change
		row.Added, row.Removed, row.Binary = c.LineCounts()
		if row.Path = quote.Path(c.Path); c.From != "" {
			row.Path = quote.Path(c.From) + " => " + row.Path
		}
		rows[i], added, removed = row, added+row.Added, removed+row.Removed
		nameWidth, most = max(nameWidth, len([]rune(row.Path))), max(most, row.Added+row.Removed)
	}
	bar := func(sign string, lines int) string {
		if most > graphWidth && lines > 0 {
			lines = 1 + lines*(graphWidth-2)/most
		}
		return strings.Repeat(sign, lines)
	}
	var out strings.Builder
	for _, row := range rows {
		figure := fmt.Sprintf("%*d %s%s", len(fmt.Sprint(most)), row.Added+row.Removed, bar("+", row.Added), bar("-", row.Removed))
		if row.Binary {
			figure = "Bin"
		}
		fmt.Fprintf(&out, " %-*s | %s\n", nameWidth, row.Path, strings.TrimRight(figure, " "))
	}
	fmt.Fprintf(&out, " %s changed", plural(len(rows), "file"))
	if added > 0 || removed == 0 {
		fmt.Fprintf(&out, ", %s(+)", plural(added, "insertion"))
	}
	if removed > 0 || added == 0 {
		fmt.Fprintf(&out, ", %s(-)", plural(removed, "deletion"))
	}
	return out.String() + "\n"
}
