package gitfs

import (
	"fmt"
	"slices"
	"strings"

	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/survey"
	"git-codex-patch/gitfs/quote"
)

// UnsureChoice says what is to become of the changes that were made while an
// agent's shell command ran, but not plainly by it. They may be the user's own.
type UnsureChoice int

// The choices.
const (
	AskAboutUnsure UnsureChoice = iota // an operation that would act on any fails with CodeUnsure, which lists them
	TakeUnsure                         // they count as the agent's
	LeaveUnsure                        // they are not selected
)

func isUnsure(found *survey.Survey, e *claims.Edit) bool {
	return found.Record(e.Key.Application).Unsure
}

// leaves reports whether s passes over an application that it names.
func (s Selection) leaves(rec *record.Record) bool { return rec.Unsure && s.Unsure == LeaveUnsure }

// needsAnswer is false for edits that were picked one by one, since that is an answer.
func (s Selection) needsAnswer() bool { return s.Unsure == AskAboutUnsure && s.Edits == nil }

// unsureEdits returns those of the named applications that pass test, whether they are selected or not.
func (t *taking) unsureEdits(test func(*claims.Edit) bool) (edits []*claims.Edit) {
	for _, rec := range t.applications {
		if rec.Unsure {
			edits = append(edits, those(t.survey.EditsOf(rec.ID), test)...)
		}
	}
	return edits
}

func (t *taking) isStillToCommit(e *claims.Edit) bool {
	return e.IsStillToCommit() && !t.ignored[e.File()]
}

// askAboutUnsure refuses if selected edits are unsure, and verb would act on them.
func (t *taking) askAboutUnsure(selection Selection, verb string, tree claims.Tree) error {
	if !selection.needsAnswer() {
		return nil
	}
	edits := t.unsureEdits(func(e *claims.Edit) bool {
		isDone := tree == claims.Index && e.Staged()
		return t.edits[e] && e.IsStillToCommit() && !isDone
	})
	return refuseUnsure(t.survey, edits, verb)
}

// refuseUnsure lists edits by their commands. It returns nil if there are none.
func refuseUnsure(found *survey.Survey, edits []*claims.Edit, verb string) error {
	const mostListed = 10
	records := recordsOf(found, edits)
	if len(records) == 0 {
		return nil
	}
	lines := []string{"these changes were made while a command of the agent's ran, and may be your own"}
	for _, rec := range records[:min(len(records), mostListed)] {
		lines = append(lines, fmt.Sprintf("application %d, during: %s", rec.ID, quote.FirstLine(string(rec.Command))))
		lines = append(lines, describeFiles(those(edits, func(e *claims.Edit) bool { return e.Key.Application == rec.ID }))...)
	}
	if len(records) > mostListed {
		lines = append(lines, fmt.Sprintf("and %d more applications", len(records)-mostListed))
	}
	ids := idsOf(records)
	hint := "pass --unsure to " + verb + " them too, or --no-unsure to leave them as they are\n" +
		"to see them: git codex-patch show " + ids + "\n" +
		"to make them yours for good: git codex-patch forget " + ids
	return failure.New(CodeUnsure, "", strings.Join(lines, "\n"), hint)
}

// describeFiles gives an indented line for each of the first few files of edits.
func describeFiles(edits []*claims.Edit) (lines []string) {
	const mostListed = 8
	names := namesOf(edits)
	for _, name := range names[:min(len(names), mostListed)] {
		added, removed := sizeOf(those(edits, func(e *claims.Edit) bool { return e.File().Name() == name }))
		lines = append(lines, fmt.Sprintf("  %s (+%d -%d)", quote.Path(name), added, removed))
	}
	if len(names) > mostListed {
		lines = append(lines, fmt.Sprintf("  and %d more files", len(names)-mostListed))
	}
	return lines
}

// namesOf lists the files of edits, in order.
func namesOf(edits []*claims.Edit) (names []string) {
	for _, e := range edits {
		names = append(names, e.File().Name())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// commandForRange is verb for the applications from first to last, in a hint that is not to be refused in its turn.
func commandForRange(found *survey.Survey, verb string, first, last int) string {
	isUnsureInRange := func(rec *record.Record) bool { return rec.Unsure && first <= rec.ID && rec.ID <= last }
	if slices.ContainsFunc(found.Records, isUnsureInRange) {
		verb += " --unsure"
	}
	return verb + " " + idRange(first, last)
}
