package main

import (
	"bufio"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/quote"
)

// unsureChoice goes by --unsure and --no-unsure, and then by the setting.
func unsureChoice(c *cli.Context, config gitfs.Config) (gitfs.UnsureChoice, error) {
	switch {
	case c.Bool("unsure"):
		return gitfs.TakeUnsure, nil
	case isTurnedOff(c, "unsure"):
		return gitfs.LeaveUnsure, nil
	}
	choice, valid := config.Unsure()
	if !valid {
		return choice, notBoolean(config, gitfs.UnsureSetting)
	}
	return choice, nil
}

// askAboutUnsure shows the selected changes that may be the user's own, and asks once about them all. Its results are those
// of choose. Where nobody can be asked it leaves the question open, and the operation refuses.
func (p *program) askAboutUnsure(
	c *cli.Context, repo *gitfs.Repository, selection gitfs.Selection, purpose gitfs.Purpose,
) (answered gitfs.Selection, proceed bool, err error) {
	screen := p.out.questionStream()
	canAsk := isTerminal(os.Stdin) && screen.terminal && c.String("file") != stdinName
	if selection.Unsure != gitfs.AskAboutUnsure || !canAsk || repo.AgentLastRan().IsZero() {
		return selection, true, nil
	}
	edits, _ := repo.Edits(c.Context, selection, purpose) // the operation fails in the same way, and says more
	edits = slices.DeleteFunc(edits, func(edit gitfs.Edit) bool { return !edit.Unsure })
	if len(edits) == 0 {
		return selection, true, nil
	}

	applications, _ := repo.Log(c.Context) // it only adds the commands
	questions := interview{screen: screen, answers: bufio.NewReader(os.Stdin), typed: true, verb: c.Command.Name, origins: originsByID(applications)}
	switch questions.askAboutAll(edits) {
	case answerYes:
		selection.Unsure = gitfs.TakeUnsure
	case answerNo:
		selection.Unsure = gitfs.LeaveUnsure
	default:
		p.out.report.summary = []string{"Nothing was changed."}
		return selection, false, nil
	}
	return selection, true, nil
}

// unsureHelp is a format for the command's name.
const unsureHelp = `y - %[1]s them too, as --unsure does
n - go on without them, as --no-unsure does
q - change nothing; %[1]s -p asks about each edit
? - print this help
`

// askAboutAll shows as much of edits as a screen or two can hold.
func (v *interview) askAboutAll(edits []gitfs.Edit) answer {
	const mostEdits, mostLines = 5, 8
	defer func() { _ = v.screen.buffer.Flush() }()
	for _, edit := range edits[:min(len(edits), mostEdits)] {
		edit.Removed = firstLines(edit.Removed, mostLines)
		edit.Added = firstLines(edit.Added, mostLines)
		v.present(edit)
		v.screen.printf("\n")
	}
	if len(edits) > mostEdits {
		var paths []string
		for _, edit := range edits[mostEdits:] {
			paths = append(paths, quote.Path(edit.Path))
		}
		v.screen.printf("And %s in %s\n\n", plural(len(edits)-mostEdits, "more edit"), quote.List(slices.Compact(paths)))
	}
	v.screen.printf("These changes were made while a command of the agent's ran, and may be your own.\n")
	return v.ask(capitalise(v.verb)+" them too", []answer{answerYes, answerNo, answerQuit}, unsureHelp)
}

func firstLines(text string, count int) string {
	lines := slices.Collect(strings.Lines(text))
	if len(lines) <= count {
		return text
	}
	return strings.Join(lines[:count], "") + ellipsis + " and " + plural(len(lines)-count, "more line") + "\n"
}
