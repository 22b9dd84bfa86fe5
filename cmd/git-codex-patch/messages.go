package main

import (
	"fmt"
	"slices"
	"strings"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/quote"
	"git-codex-patch/patch"
)

// printMessages writes what a report has for standard error.
// Errors are always written; JSON has the rest in it already, and --quiet keeps only the warnings.
func (o *output) printMessages(r *report) {
	talkative := !o.json && !o.quiet
	if talkative {
		for _, note := range r.Notes {
			o.say(labelNote, note)
		}
	}
	if !o.json {
		o.warnUnstaged(r)
	}
	for _, failure := range r.Errors {
		o.printError(failure)
	}
	if len(r.Errors) > 0 {
		o.printStop(r)
	} else if talkative {
		o.printSummary(r)
	}
}

// printSummary closes a command that succeeded.
func (o *output) printSummary(r *report) {
	switch {
	case len(r.summary) > 0:
		o.say(noLabel, strings.Join(r.summary, "\n"))
	case r.Status == statusUnchanged && r.totalHunks > 0:
		o.say(noLabel, "Nothing to change: the files are already as the patch would make them.")
	case r.Check && r.totalHunks > 0 && r.Diff == nil:
		o.say(noLabel, "The patch would apply; nothing was changed.")
	}
}

// warnUnstaged says why each change was left out of the index, and which flags would take it in.
func (o *output) warnUnstaged(r *report) {
	fate := "not staged"
	if r.Commit != nil {
		fate = "not staged, and left out of the commit"
	}
	var remedies []string
	for _, change := range r.Changes {
		// The user asked for --no-stage, and a failure to stage has an error of its own.
		needsNoWarning := change.Reason == gitfs.NoStage || change.Reason == gitfs.StageFailed
		if change.Staged || needsNoWarning {
			continue
		}
		o.say(labelWarning, quote.Path(change.Path)+": "+fate+": "+change.Reason.Explain())
		remedy := change.Reason.Remedy()
		if remedy != "" && !slices.Contains(remedies, remedy) {
			remedies = append(remedies, remedy)
		}
	}
	if len(remedies) > 0 {
		o.say(labelHint, "with "+strings.Join(remedies, " and ")+", such files are staged as they are")
	}
}

// printError labels the first line of a failure, indents its details, and ends with its hint.
func (o *output) printError(failure *patch.Error) {
	headline, details := quote.Failure(failure)
	o.say(labelError, headline)
	for _, detail := range details {
		o.say(noLabel, "  "+detail)
	}
	o.printHint(failure.Hint)
}

// printHint gives no label to what follows a blank line, since that is for pasting into a file.
func (o *output) printHint(hint string) {
	if hint == "" {
		return
	}
	advice, toPaste, hasPaste := strings.Cut(hint, "\n\n")
	o.say(labelHint, advice)
	if hasPaste {
		o.say(noLabel, "\n"+toPaste)
	}
}

// printStop says where a patch that failed has left things.
func (o *output) printStop(r *report) {
	if !r.Exact {
		o.say(labelWarning,
			"the state of some files is unknown, so the list of changes may be inexact; check 'git status'")
	}
	if r.pendingHunks == 0 {
		return
	}
	o.printNotAttempted(r)
	howFar := fmt.Sprintf("%d of %s", r.totalHunks-r.pendingHunks, plural(r.totalHunks, "hunk"))
	switch {
	case r.RolledBack:
		o.say(noLabel, "The changes made so far were rolled back; nothing is changed.")
	case len(r.Changes) == 0 && r.Exact:
		o.say(noLabel, "Nothing was changed.")
	case r.Check:
		o.say(noLabel, "It would stop after "+howFar+"; nothing was changed.")
	default:
		o.say(noLabel, "Stopped after "+howFar+"; the changes listed stay applied.")
		if r.ID != 0 {
			o.say(labelHint, fmt.Sprintf("send the corrected patch, whole or only the rest, or run 'git codex-patch undo %d'", r.ID))
		}
	}
}

// printNotAttempted lists the hunks that were never reached, unless that is the whole patch.
func (o *output) printNotAttempted(r *report) {
	nothingAttempted := len(r.NotAttempted) >= r.totalHunks && len(r.Changes) == 0
	if len(r.NotAttempted) == 0 || nothingAttempted {
		return
	}
	var names []string
	for _, hunk := range r.NotAttempted {
		names = append(names, fmt.Sprintf("hunk %d (%s)", hunk.Hunk, quote.Path(hunk.Path)))
	}
	o.say(noLabel, "Not attempted: "+quote.List(names)+".")
}

func plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}

// abbreviate shortens a commit's id as git does by default.
func abbreviate(id string) string {
	const digits = 7
	return id[:min(digits, len(id))]
}
