package main

import (
	"bufio"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/quote"
	"git-codex-patch/patch"
)

// choose completes selection with the user's answers: about the unsure changes, and about each edit if -p is given.
// proceed is false on an error and when nothing is picked; the command then returns err and does no more.
//
// It comes before interruptible, so Ctrl-C at a question ends a process that has only read.
func (p *program) choose(
	c *cli.Context, repo *gitfs.Repository, selection gitfs.Selection, purpose gitfs.Purpose,
) (narrowed gitfs.Selection, proceed bool, err error) {
	selection.Unsure, err = unsureChoice(c, repo.Config)
	if err != nil {
		return selection, false, err
	}
	if !c.Bool("patch") {
		return p.askAboutUnsure(c, repo, selection, purpose)
	}
	edits, err := repo.Edits(c.Context, selection, purpose)
	if err != nil {
		return selection, false, err
	}
	if len(edits) == 0 {
		return selection, false, p.nothingToChoose(c.Command.Name, purpose)
	}
	// The log only adds labels. If another record is damaged, it is for the operation to say whether that matters.
	applications, _ := repo.Log(c.Context)

	questions := interview{
		screen:     p.out.questionStream(),
		answers:    bufio.NewReader(os.Stdin),
		typed:      isTerminal(os.Stdin),
		verb:       c.Command.Name,
		origins:    originsByID(applications),
		rewriteTip: rewriteTip(c, purpose),
	}
	for _, edit := range questions.pick(edits) {
		selection.Edits = append(selection.Edits, edit.ID)
	}
	if len(selection.Edits) == 0 {
		p.out.report.summary = []string{"No edit was chosen; nothing was changed."}
	}
	return selection, len(selection.Edits) > 0, nil
}

// nothingToChoose ends as the command does without -p when there is nothing to do: only undo fails.
func (p *program) nothingToChoose(verb string, purpose gitfs.Purpose) error {
	if purpose == gitfs.ToUndo {
		return &patch.Error{
			Code:    gitfs.CodeNothingToUndo,
			Message: "there is no edit to choose from",
			Hint:    "'git codex-patch log' lists the applications and their states",
		}
	}
	p.out.report.summary = []string{"There is no edit to " + verb + "; nothing was changed."}
	return nil
}

func originsByID(applications []gitfs.Application) map[int]string {
	origins := make(map[int]string, len(applications))
	for _, application := range applications {
		origins[application.ID] = describeOrigin(application)
		if application.Unsure {
			origins[application.ID] += "\n" + describeCommand(application)
		}
	}
	return origins
}

// rewriteTip says what a yes to a rewritten edit would do, so that nobody learns it after the last question.
func rewriteTip(c *cli.Context, purpose gitfs.Purpose) string {
	switch {
	case purpose == gitfs.ToUndo && c.Bool("force"):
		return "Undoing it gives up what stands there now."
	case purpose == gitfs.ToUndo:
		return "Without --force, choosing it makes the whole undo fail."
	case c.Bool("as-applied"):
		return "It would be taken as the patch wrote it."
	default:
		return "Without --as-applied, choosing it makes the whole " + c.Command.Name + " fail."
	}
}

// answer is a reply to a question about an edit. The letters are those of git add -p.
type answer string

const (
	answerYes      answer = "y"
	answerNo       answer = "n"
	answerQuit     answer = "q"
	answerAllFile  answer = "a"
	answerSkipFile answer = "d"
)

var answers = []answer{answerYes, answerNo, answerQuit, answerAllFile, answerSkipFile}

// answersHelp is a format for the command's name.
const answersHelp = `y - %[1]s this edit
n - leave this edit
q - leave this edit and all later ones; %[1]s those chosen so far
a - %[1]s this edit and the later ones in this file
d - leave this edit and the later ones in this file
? - print this help
`

// interview asks about edits one by one.
type interview struct {
	screen     *stream
	answers    *bufio.Reader
	typed      bool           // the answers come from a terminal, which shows them itself
	verb       string         // the command's name
	origins    map[int]string // from describeOrigin, by application
	rewriteTip string
}

// pick returns the edits that are chosen. Those of one file must follow one another.
func (v *interview) pick(edits []gitfs.Edit) []gitfs.Edit {
	defer func() { _ = v.screen.buffer.Flush() }()
	var chosen []gitfs.Edit
	for next := 0; next < len(edits); {
		v.present(edits[next])
		reply := v.ask(fmt.Sprintf("(%d/%d) %s this edit", next+1, len(edits), capitalise(v.verb)), answers, answersHelp)
		if reply == answerQuit {
			break
		}
		settled := edits[next : next+1]
		if reply == answerAllFile || reply == answerSkipFile {
			settled = inFirstFile(edits[next:])
		}
		if reply == answerYes || reply == answerAllFile {
			chosen = append(chosen, settled...)
		}
		next += len(settled)
	}
	return chosen
}

// inFirstFile returns the leading edits that share a file.
func inFirstFile(edits []gitfs.Edit) []gitfs.Edit {
	end := slices.IndexFunc(edits, func(edit gitfs.Edit) bool { return edit.Path != edits[0].Path })
	if end < 0 {
		return edits
	}
	return edits[:end]
}

// ask repeats the question until it has one of the offered answers. The end of the input means q. help is a format for the command's name.
func (v *interview) ask(question string, offered []answer, help string) answer {
	question += " ["
	for _, letter := range offered {
		question += string(letter) + ","
	}
	question += "?]?"
	for {
		v.screen.printf("%s ", v.screen.paint(boldBlue, question))
		_ = v.screen.buffer.Flush() // a failure shows when the result is printed
		line, err := v.answers.ReadString('\n')
		word := strings.ToLower(strings.TrimSpace(line))
		if !v.typed {
			v.screen.printf("%s", quote.Text(word))
		}
		if !v.typed || err != nil {
			v.screen.printf("\n")
		}

		// As in git, only the first letter counts, so "yes" will do.
		reply := answer(word[:min(1, len(word))])
		switch {
		case slices.Contains(offered, reply):
			v.screen.printf("\n")
			return reply
		case err != nil:
			return answerQuit
		case word != "":
			v.screen.printf(help, v.verb)
		}
	}
}

// capitalise is for the program's own words, which start with an ASCII letter.
func capitalise(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
