package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/quote"
)

const (
	mostDecisionsInFull = 3 // later ones get their first line only
	mostDecisions       = 8
	mostRewritesShown   = 2 // in one file
	mostLinesShown      = 2 // of each text of a rewritten edit

	decisionIndent = "    "
)

// obstacle is what a decision means for a commit of everything.
type obstacle int

const (
	noObstacle         obstacle = iota // the commit goes ahead
	unsureObstacle                     // --unsure or --no-unsure gets past it
	rewriteObstacle                    // --as-applied or --with-edits gets past it
	fileObstacle                       // leaving the file out gets past it
	applicationStopped                 // the application must be finished, undone or forced
)

// decision is something that waits for the user, with the ways to settle it.
type decision struct {
	obstacle obstacle
	problem  string
	details  []string // escaped and coloured already
	steps    []step
}

// isRefused reports whether a plain commit would be refused because of file.
func isRefused(file gitfs.FileStatus) bool {
	return file.Problem != "" || len(file.Rewritten) > 0 || hasRefusingReason(file)
}

func hasRefusingReason(file gitfs.FileStatus) bool {
	return file.Reason != "" && file.Reason != gitfs.Ignored
}

// findDecisions puts those that hold up a commit first.
func (s *statusScreen) findDecisions(pending *gitfs.Status) []decision {
	var blocking, others []decision
	for _, application := range pending.Applications {
		if len(application.NotReached) > 0 {
			blocking = append(blocking, s.aboutStopped(application))
		}
	}
	for _, file := range pending.Files {
		switch {
		case file.Reason == gitfs.Ignored: // left out, whatever has become of its lines
		case file.Problem != "":
			blocking = append(blocking, s.aboutUnreadable(file))
		case hasRefusingReason(file):
			blocking = append(blocking, s.aboutReason(file))
		case len(file.Rewritten) > 0:
			blocking = append(blocking, s.aboutRewritten(file))
		}
		// Until the file's other decision is made, stage would refuse to unstage those lines.
		if len(file.OnlyStaged) > 0 && !isRefused(file) {
			others = append(others, s.aboutOnlyStaged(file))
		}
	}
	return append(blocking, others...)
}

// aboutUnsure makes one decision of all the changes that may be the user's, or none if there are none or the setting has made it.
func (s *statusScreen) aboutUnsure(applications []gitfs.PendingApplication) []decision {
	const mostCommands = 3
	var unsure group
	for _, application := range applications {
		if application.Unsure && len(application.Paths) > 0 {
			unsure = append(unsure, application)
		}
	}
	if len(unsure) == 0 || s.unsure != gitfs.AskAboutUnsure {
		return nil
	}

	about := decision{obstacle: unsureObstacle, problem: "unsure: changed while a command of the agent's ran, perhaps by you"}
	for _, application := range unsure[:min(len(unsure), mostCommands)] {
		command := fmt.Sprint(application.ID, ", during: ", quote.Text(quote.FirstLine(application.Command)))
		files := fitFiles(s.here.names(application.Paths), s.width-len(decisionIndent+columnGap))
		about.details = append(about.details, quote.Clip(command, s.width-len(decisionIndent)), columnGap+files)
	}
	if hidden := len(unsure) - mostCommands; hidden > 0 {
		about.details = append(about.details, "and "+plural(hidden, "more command"))
	}
	ids := quote.IDs(unsure.ids())
	about.steps = []step{
		{"see them", toolCommandLine(append([]string{"show"}, ids...))},
		{"commit them too", toolCommandLine([]string{"commit", "--unsure"})},
		{"commit the rest", toolCommandLine([]string{"commit", "--no-unsure"})},
		{"make them yours", toolCommandLine(append([]string{"forget"}, ids...))},
	}
	return []decision{about}
}

func (s *statusScreen) aboutStopped(application gitfs.PendingApplication) decision {
	id := strconv.Itoa(application.ID)
	problem := "application " + id + " stopped before it reached "
	return decision{
		obstacle: applicationStopped,
		problem:  problem + fitFiles(s.here.names(application.NotReached), s.width-len(columnGap+problem)),
		details:  []string{"To finish it, apply the corrected patch, whole or only the rest."},
		steps: []step{
			{"take it back", toolCommandLine([]string{"undo", id})},
			{"commit it as it is", toolCommandLine([]string{"commit", "--force", id})},
		},
	}
}

func (s *statusScreen) aboutUnreadable(file gitfs.FileStatus) decision {
	return decision{
		obstacle: fileObstacle,
		problem:  s.here.name(file.Path) + ": its edits cannot be read",
		details:  []string{quote.Text(file.Problem)},
		steps:    []step{s.forgetStep(file, file.Applications)},
	}
}

// aboutReason is for a file whose edits cannot be committed apart from something else, such as the user's own lines.
func (s *statusScreen) aboutReason(file gitfs.FileStatus) decision {
	about := decision{obstacle: fileObstacle, problem: s.here.name(file.Path) + ": " + file.Reason.Explain()}
	switch {
	case file.Reason.Remedy() != "":
		about.steps = []step{s.fileStep("take it whole", file, "commit", file.Reason.Remedy())}
	case file.Reason == gitfs.Unmerged:
		about.steps = []step{{"once resolved", "git add -- " + quote.Word(s.here.pathspec(file.Path))}}
	case file.Reason == gitfs.SkipWorktree:
		about.steps = []step{{"unmark it", "git update-index --no-skip-worktree -- " + quote.Word(s.here.relative(file.Path))}}
	}
	about.steps = append(about.steps, s.forgetStep(file, file.Applications))
	return about
}

func (s *statusScreen) aboutRewritten(file gitfs.FileStatus) decision {
	ids := applicationsOf(file.Rewritten)
	var details []string
	for _, edit := range file.Rewritten[:min(len(file.Rewritten), mostRewritesShown)] {
		details = append(details, s.excerpt("the patch", green, edit.Added)...)
		details = append(details, s.excerpt(titleOfRewrite(edit), yellow, edit.Now)...)
	}
	if hidden := len(file.Rewritten) - mostRewritesShown; hidden > 0 {
		details = append(details, "and "+plural(hidden, "more edit"))
	}
	return decision{
		obstacle: rewriteObstacle,
		problem:  s.here.name(file.Path) + ": lines of " + quote.Applications(ids) + " have been rewritten",
		details:  details,
		steps: []step{
			s.fileStep("take the patch's", file, "commit", "--as-applied"),
			s.fileStep("take the file's", file, "commit", "--with-edits"),
			s.forgetStep(file, ids),
		},
	}
}

// titleOfRewrite names no line where none is left, as in a file that has been deleted.
func titleOfRewrite(edit gitfs.Edit) string {
	if edit.Now == "" {
		return "now"
	}
	return fmt.Sprint("now, line ", edit.Line)
}

func (s *statusScreen) aboutOnlyStaged(file gitfs.FileStatus) decision {
	return decision{
		obstacle: noObstacle,
		problem:  s.here.name(file.Path) + ": lines of " + quote.Applications(file.OnlyStaged) + " are only in the index",
		details:  []string{"They are gone from the file, but 'git commit' would still take them."},
		steps:    []step{s.fileStep("unstage them", file, append([]string{"stage"}, quote.IDs(file.OnlyStaged)...)...)},
	}
}

func (s *statusScreen) forgetStep(file gitfs.FileStatus, ids []int) step {
	return s.fileStep("make it yours", file, append([]string{"forget"}, quote.IDs(ids)...)...)
}

func (s *statusScreen) fileStep(purpose string, file gitfs.FileStatus, words ...string) step {
	return step{purpose, toolCommandLine(words, s.here.pathspec(file.Path))}
}

// excerpt gives the start of text, with title before its first line.
func (s *statusScreen) excerpt(title string, shade colour, text string) []string {
	const titleWidth = len("now, line 1000")
	lines := slices.Collect(strings.Lines(text))
	if len(lines) == 0 {
		return []string{title + padding(title, titleWidth) + " (nothing)"}
	}
	var excerpt []string
	for i, line := range lines[:min(len(lines), mostLinesShown)] {
		var more string
		if i == mostLinesShown-1 && len(lines) > mostLinesShown {
			more = fmt.Sprintf("  (and %d more)", len(lines)-mostLinesShown)
		}
		start := title + padding(title, titleWidth) + " | "
		// Indentation is dropped, and a tab within the line would be wider than it counts.
		line = strings.ReplaceAll(strings.TrimSpace(printableLine(line)), "\t", " ")
		excerpt = append(excerpt, start+s.paint(shade, quote.Clip(line, s.width-len(decisionIndent+start+more)))+more)
		title = ""
	}
	return excerpt
}

func (s *statusScreen) printDecisions(decisions []decision) {
	if len(decisions) == 0 {
		return
	}
	s.printf("\n%s\n", s.paint(boldRed, plural(len(decisions), "decision")+" to make"))
	for i, decision := range decisions[:min(len(decisions), mostDecisions)] {
		if i > 0 && i <= mostDecisionsInFull {
			s.printf("\n")
		}
		s.printf("  %s\n", s.paint(red, decision.problem))
		if i >= mostDecisionsInFull {
			continue
		}
		for _, detail := range decision.details {
			s.printf("%s%s\n", decisionIndent, detail)
		}
		s.printSteps(decisionIndent, decision.steps)
	}
	if hidden := len(decisions) - mostDecisions; hidden > 0 {
		s.printf("  and %d more\n", hidden)
	}
	if len(decisions) > mostDecisionsInFull {
		s.printf("  Their commands are shown here as the first ones are settled.\n")
	}
}
