package main

import (
	"fmt"
	"slices"
	"strings"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/quote"
	"git-codex-patch/patch"
)

func (o *output) warnUnstaged(r *report) {
	var remedies []string
	for _, c := range r.Changes {
		if c.Staged || c.Reason == gitfs.NoStage || c.Reason == gitfs.StageFailed {
			continue
		}
		fate := "not staged"
		if r.Commit != nil {
			fate = "not staged, and left out of the commit"
		}
		o.say("warning", quote.Path(c.Path)+": "+fate+": "+c.Reason.Explain())
		if remedy := c.Reason.Remedy(); remedy != "" && !slices.Contains(remedies, remedy) {
			remedies = append(remedies, remedy)
		}
	}
	if len(remedies) > 0 {
		o.say("hint", "with "+strings.Join(remedies, " and ")+", such files are staged as they are")
	}
}

func (o *output) printMessages(r *report) {
	if !o.json {
		for i := 0; i < len(r.Notes) && !o.quiet; i++ {
			o.say("note", r.Notes[i])
		}
		o.warnUnstaged(r)
	}
	for _, failure := range r.Errors {
		o.printError(failure)
	}
	switch {
	case len(r.Errors) > 0:
		o.printStop(r)
	case o.json || o.quiet:
	case len(r.summary) > 0:
		o.say("", strings.Join(r.summary, "\n"))
	case r.Status == "unchanged" && r.hunks > 0:
		o.say("", "Nothing to change: the files are already as the patch would make them.")
	}
}

func (o *output) printError(e *patch.Error) {
	first, rest, more := strings.Cut(e.Error(), "\n")
	if o.say("error", first); more {
		o.say("", "  "+strings.ReplaceAll(rest, "\n", "\n  "))
	}
	if e.NearestLine > 0 && e.Code == patch.CodeNotFound {
		o.say("", fmt.Sprintf("  the nearest place is %s:%d", quote.Path(e.Path), e.NearestLine))
	}
	if m := e.Mismatch; m != nil {
		expected, actual := fmt.Sprintf("expected (patch line %d)", m.PatchLine), fmt.Sprintf("actual (file line %d)", m.FileLine)
		found := "|" + around(m.Actual, m.Expected)
		if m.FileLine == 0 {
			actual, found = "actual", "the edge of the file"
		}
		width := max(len(expected), len(actual))
		o.say("", fmt.Sprintf("  %-*s |%s\n  %-*s %s", width, expected, around(m.Expected, m.Actual), width, actual, found))
	}
	// What follows a blank line is for pasting, so it gets no label.
	if hint, lines, more := strings.Cut(e.Hint, "\n\n"); more {
		o.say("hint", hint)
		o.say("", "\n"+lines)
	} else if hint != "" {
		o.say("hint", hint)
	}
}

// around cuts a very long line down to the part where it starts to differ from other.
func around(line, other string) string {
	const reach = 200
	same := 0
	for same < min(len(line), len(other)) && line[same] == other[same] {
		same++
	}
	if same+2*reach < len(line) {
		line = line[:same+2*reach] + "..."
	}
	if same > reach {
		line = "..." + line[same-reach:]
	}
	return line
}

// printStop says where a patch that failed has left things.
func (o *output) printStop(r *report) {
	if !r.Exact {
		o.say("warning", "the state of some files is unknown, so the list of changes may be inexact; check 'git status'")
	}
	if r.pending == 0 {
		return
	}
	var names []string
	for _, hunk := range r.NotAttempted {
		names = append(names, fmt.Sprintf("hunk %d (%s)", hunk.Hunk, quote.Path(hunk.Path)))
	}
	if len(names) > 0 && (len(names) < r.hunks || len(r.Changes) > 0) {
		o.say("", "Not attempted: "+quote.List(names)+".")
	}
	progress := fmt.Sprintf("%d of %s", r.hunks-r.pending, plural(r.hunks, "hunk"))
	switch {
	case r.RolledBack:
		o.say("", "The changes made so far were rolled back; nothing is changed.")
	case len(r.Changes) == 0 && r.Exact:
		o.say("", "Nothing was changed.")
	case r.Check:
		o.say("", "It would stop after "+progress+".")
	default:
		o.say("", "Stopped after "+progress+"; the changes listed stay applied.")
		if r.ID != 0 {
			o.say("hint", "send the corrected patch, whole or only the rest, or run 'git codex-patch undo'")
		}
	}
}
