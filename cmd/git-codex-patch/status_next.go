package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/quote"
)

// mostArguments is how many ids, ranges or files a command names before it is too long to read.
const mostArguments = 3

// step is a command to paste, and what it is for.
type step struct{ purpose, command string }

// printSteps ends each line with the command, so that it can be copied whole. One that would not fit gets a line of its own.
func (s *statusScreen) printSteps(indent string, steps []step) {
	var purposeWidth int
	for _, step := range steps {
		purposeWidth = max(purposeWidth, widthOf(step.purpose))
	}
	for _, step := range steps {
		gap := padding(step.purpose, purposeWidth) + " "
		if widthOf(indent+step.purpose+":"+gap+step.command) > s.width {
			gap = "\n" + indent + columnGap
		}
		s.printf("%s%s:%s%s\n", indent, step.purpose, gap, s.paint(cyan, step.command))
	}
}

// nextSteps offers only what would not be refused as things stand.
func (s *statusScreen) nextSteps(groups []group, files []gitfs.FileStatus, decisions []decision) []step {
	if len(files) == 0 || len(groups) == 0 {
		return []step{
			{"see earlier applications", toolCommandLine([]string{"log"})},
			{"paste a patch", toolCommandLine([]string{"apply"})},
		}
	}
	steps := []step{{"review", toolCommandLine([]string{"show"})}}
	newest := groups[len(groups)-1]
	if len(groups) > 1 {
		steps = append(steps, newest.step("review", "show", groups))
	}

	worst := noObstacle
	for _, decision := range decisions {
		worst = max(worst, decision.obstacle)
	}
	if worst == noObstacle {
		steps = append(steps, unhinderedSteps(groups, files)...)
	} else {
		steps = append(steps, s.stepsPast(worst, files)...)
	}
	steps = append(steps, step{"choose edit by edit", toolCommandLine([]string{"commit", "-p"})})
	return append(steps, undoSteps(newest)...)
}

// undoSteps go by id, since a turn or a label may also have applications that are committed. They leave what may be the user's.
func undoSteps(newest group) []step {
	name := newest.name()
	newest = slices.DeleteFunc(slices.Clone(newest), func(a gitfs.PendingApplication) bool { return a.Unsure })
	if len(newest) == 0 {
		return nil
	}
	if len(quote.IDs(newest.ids())) > mostArguments {
		newest = newest[len(newest)-1:]
		name = quote.Applications(newest.ids())
	}
	if slices.ContainsFunc(newest, func(a gitfs.PendingApplication) bool { return a.State == gitfs.Rewritten }) {
		return nil
	}
	return []step{{"undo " + name, toolCommandLine(append([]string{"undo"}, quote.IDs(newest.ids())...))}}
}

// unhinderedSteps name the oldest group for a partial commit, since a later one may build on it.
func unhinderedSteps(groups []group, files []gitfs.FileStatus) []step {
	steps := []step{{"commit it all", toolCommandLine([]string{"commit"})}}
	if len(groups) > 1 {
		steps = append(steps, groups[0].step("commit", "commit", groups))
	}
	if slices.ContainsFunc(files, func(file gitfs.FileStatus) bool { return file.Staged != gitfs.All }) {
		steps = append(steps, step{"stage for git commit", toolCommandLine([]string{"stage"})})
	}
	return steps
}

// stepsPast are the ways to commit without settling the decisions one by one.
func (s *statusScreen) stepsPast(worst obstacle, files []gitfs.FileStatus) []step {
	if worst == applicationStopped || worst == unsureObstacle {
		return nil
	}
	var steps []step
	if worst == rewriteObstacle {
		steps = append(steps, step{"commit all as applied", toolCommandLine([]string{"commit", "--as-applied"})})
	}
	var excluded []string
	for _, file := range files {
		if isRefused(file) {
			excluded = append(excluded, s.here.excluding(file.Path))
		}
	}
	if len(excluded) < len(files) && len(excluded) <= mostArguments {
		everything := []string{":/"}
		steps = append(steps, step{"commit the other files", toolCommandLine([]string{"commit"}, append(everything, excluded...)...)})
	}
	return steps
}

// name gives "turn 2", "label login" or "application 3".
func (g group) name() string {
	switch {
	case g[0].Turn != 0:
		return fmt.Sprint("turn ", g[0].Turn)
	case g[0].Label != "":
		return "label " + quote.Clip(quote.Text(g[0].Label), widestIDs)
	default:
		return quote.Applications(g.ids())
	}
}

// step runs command on the group, and on no other of all.
func (g group) step(verb, command string, all []group) step {
	return step{verb + " " + g.name(), toolCommandLine(append([]string{command}, g.selection(all)...))}
}

// selection falls back on ids where a name would match more, as --label login does login-2.
func (g group) selection(all []group) []string {
	var sameTurn, sameLabel int
	for _, other := range all {
		if other[0].Turn == g[0].Turn {
			sameTurn++
		}
		if strings.HasPrefix(other[0].Label, g[0].Label) {
			sameLabel++
		}
	}
	switch {
	case g[0].Turn != 0 && sameTurn == 1:
		return []string{"--turn", strconv.Itoa(g[0].Turn)}
	case g[0].Label != "" && sameLabel == 1:
		return []string{"--label", quote.Word(g[0].Label)}
	default:
		return quote.IDs(g.ids())
	}
}
