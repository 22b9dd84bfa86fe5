package main

import (
	"fmt"
	"strings"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/quote"
	"git-codex-patch/patch"
)

// present shows an edit much as a hunk of a diff, under its place and its application.
func (v *interview) present(edit gitfs.Edit) {
	madeBy := fmt.Sprint("application ", edit.Application)
	if origin := v.origins[edit.Application]; origin != "" {
		madeBy += ", " + origin
	}
	v.screen.printf("%s\n%s\n", v.screen.paint(bold, describePlace(edit)), v.screen.paint(cyan, madeBy))

	v.printLines(" ", noColour, edit.Above)
	v.printLines("-", red, edit.Removed)
	v.printLines("+", green, edit.Added)
	if edit.State == gitfs.Rewritten {
		v.screen.printf("%s\n", v.screen.paint(yellow, "Rewritten since; in its place now stands:"))
		v.printLines("!", yellow, edit.Now)
	}
	v.printLines(" ", noColour, edit.Below)
	if edit.State == gitfs.Rewritten && v.rewriteTip != "" {
		v.screen.printf("%s\n", v.rewriteTip)
	}
}

// describePlace gives "f:12" for a run of lines, and otherwise says what happened to the file.
func describePlace(edit gitfs.Edit) string {
	place := quote.Path(edit.Path)
	switch {
	case edit.Op == patch.Add:
		place += ": new file"
	case edit.Op == patch.Delete:
		place += ": deleted"
	case edit.Op == patch.Move:
		place += ": moved from " + quote.Path(edit.From)
	case edit.Line > 0:
		place += fmt.Sprint(":", edit.Line)
	}
	if edit.Binary {
		place += " (binary)"
	}
	switch edit.State {
	case gitfs.Absent:
		return place + " (only in the index)"
	case gitfs.Committed:
		return place + " (committed)"
	default:
		return place
	}
}

func (v *interview) printLines(sign string, shade colour, text string) {
	for line := range strings.Lines(text) {
		v.screen.printf("%s\n", v.screen.paint(shade, sign+printableLine(line)))
	}
}
