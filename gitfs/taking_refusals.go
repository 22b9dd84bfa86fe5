package gitfs

import (
	"fmt"
	"slices"
	"strings"

	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/quote"
	"git-codex-patch/patch"
)

// This file puts in words why edits cannot be staged or committed. Each hint is a command that can be pasted.

// Of one file's refusals, only so many are spelled out.
const mostRefusalsPerFile = 3

func (t *taking) refusals(outcomes []claims.Outcome, verb string) (refusals patch.Errors) {
	for _, refusal := range worthTelling(outcomes, t.edits) {
		refusals = append(refusals, t.refusal(refusal, verb))
	}
	return refusals
}

// worthTelling picks among the refusals of outcomes. It leaves out an edit that is refused only because another selected one is.
func worthTelling(outcomes []claims.Outcome, selected chosen) []claims.Refusal {
	var causes, consequences []claims.Refusal
	for _, o := range outcomes {
		var own []claims.Refusal
		for _, refusal := range o.Refusals {
			follows := refusal.Obstacle == claims.IsRewritten && refusal.Edit.FollowsRewritten()
			if follows || refusal.Obstacle == claims.Depends && selected[refusal.Other] {
				consequences = append(consequences, refusal)
			} else {
				own = append(own, refusal)
			}
		}
		own = slices.CompactFunc(own, isSameRefusal)
		causes = append(causes, own[:min(len(own), mostRefusalsPerFile)]...)
	}
	if len(causes) == 0 {
		return consequences
	}
	return causes
}

// isSameRefusal is true if the second would say nothing new.
func isSameRefusal(a, b claims.Refusal) bool {
	if a.Obstacle != b.Obstacle || a.Obstacle == claims.IsRewritten && a.Edit.File().Path(claims.Worktree) != "" {
		return false
	}
	return a.Obstacle == claims.Untracked || a.Edit.Key.Application == b.Edit.Key.Application
}

func (t *taking) refusal(refusal claims.Refusal, verb string) *patch.Error {
	e := refusal.Edit
	file := e.File()
	id := e.Key.Application
	leaveOut := "to leave it out for good: " + t.ws.commandFor(fmt.Sprint("forget ", id), file)
	cannot := func(why, hint string) *patch.Error {
		return failure.New(CodeUncommittable, file.Name(), "cannot "+verb+" only the patch: "+why, hint+"\n"+leaveOut)
	}
	wholeFiles := "--whole-files " + verb + "s the file as it is, with your own edits"

	if barrier := t.ws.stager.BarrierFinder(t.survey.InIndex)(file.Name()); barrier != "" {
		return failure.New(CodeUncommittable, file.Name(), "cannot "+verb+" only the patch: "+barrier.Explain(), leaveOut)
	}
	switch refusal.Obstacle {
	case claims.IsRewritten:
		hint := "--as-applied takes it as the patch wrote it, and --with-edits as it is now\n" + leaveOut
		return failure.New(CodeRewritten, file.Name(), describeRewrite(e), hint)
	case claims.Depends:
		other := refusal.Other.Key.Application
		message := fmt.Sprintf("application %d builds on an edit of application %d, which is not committed", id, other)
		return failure.New(CodeDepends, file.Name(), message, "select both: "+t.ws.commandFor(t.withAllBuiltOn(verb, e), file, refusal.Other.File()))
	case claims.Unreadable:
		unreadable := failure.New(CodeRecord, file.Name(), "cannot tell whose lines it holds: "+file.Err.Error(), leaveOut)
		unreadable.Err = file.Err
		return unreadable
	case claims.Untracked:
		if file.Path(claims.Index) != "" {
			return cannot("the file is staged but has never been committed", wholeFiles)
		}
		return cannot(Untracked.Explain(), wholeFiles)
	case claims.Occupied:
		return cannot(Overlap.Explain()+": git has another file at "+quote.Path(refusal.Path), wholeFiles)
	default:
		return cannot(Overlap.Explain(), wholeFiles)
	}
}

// withAllBuiltOn is verb with a range that has e's application and all that it can depend on.
func (t *taking) withAllBuiltOn(verb string, e *claims.Edit) string {
	first := e.Key.Application
	for _, file := range t.survey.Files {
		if file.IsRelatedTo(e.File()) {
			first = slices.Min(append(applicationsOf(those(file.Edits, (*claims.Edit).IsPending)), first))
		}
	}
	return commandForRange(t.survey, verb, first, e.Key.Application)
}

func idRange(first, last int) string {
	if first == last {
		return fmt.Sprint(first)
	}
	return fmt.Sprintf("%d..%d", first, last)
}

// commandFor is a command of this tool, narrowed to files.
func (ws *workspace) commandFor(command string, files ...*claims.File) string {
	words := []string{"git codex-patch", command, "--"}
	for _, file := range files {
		words = append(words, quote.Word(quote.Pathspec(ws.prefix(), file.Name())))
	}
	return strings.Join(slices.Compact(words), " ")
}

// describeRewrite shows both texts.
func describeRewrite(e *claims.Edit) string {
	id := e.Key.Application
	shown := e.File().Describe([]*claims.Edit{e})[0]
	switch {
	case e.File().Path(claims.Worktree) == "":
		return fmt.Sprintf("application %d changed this file, which has since been deleted or moved", id)
	case e.Op == patch.Move:
		return fmt.Sprintf("application %d moved this file here from %s, where it now is too", id, quote.Path(e.From))
	case e.Op == patch.Delete:
		return fmt.Sprintf("application %d deleted this file, and another has taken its place", id)
	case shown.IsBinary:
		return fmt.Sprintf("what application %d wrote has since been replaced", id)
	}
	made := "the patch wrote:" + excerpt(shown.Added)
	if shown.Added == "" {
		made = "the patch removed:" + excerpt(shown.Removed)
	}
	fate := "rewritten"
	if shown.IsShifted {
		fate = "moved or indented, beside lines of yours"
	}
	return fmt.Sprintf("application %d's edit at line %d has since been %s\n%s\nthe file has:%s", id, shown.Line, fate, made, excerpt(shown.Now))
}

// excerpt sets off the first lines of text, each on a line of its own.
func excerpt(text string) string {
	const mostLines = 8
	if text == "" {
		return " nothing"
	}
	var shown strings.Builder
	lines := slices.Collect(strings.Lines(text))
	for _, line := range lines[:min(len(lines), mostLines)] {
		shown.WriteString("\n  | " + strings.TrimRight(line, "\r\n"))
	}
	if len(lines) > mostLines {
		fmt.Fprintf(&shown, "\n  and %d more lines", len(lines)-mostLines)
	}
	return shown.String()
}

// stoppedHalfway refuses the applications among outcomes that have not got to all their files.
func (t *taking) stoppedHalfway(outcomes []claims.Outcome, verb string) (refusals patch.Errors) {
	for _, rec := range recordsOf(t.survey, those(takenBy(outcomes), (*claims.Edit).IsStillToCommit)) {
		if untouched := t.ws.recorder.NotReached(rec); len(untouched) > 0 {
			message := fmt.Sprintf("application %d stopped before it reached %s", rec.ID, quote.List(untouched))
			hint := fmt.Sprintf("apply the corrected patch, take it back with 'git codex-patch undo %d', or %s the half with --force", rec.ID, verb)
			refusals = append(refusals, failure.New(CodeStopped, "", message, hint))
		}
	}
	return refusals
}

// noteAbout returns no note for no paths.
func noteAbout(what string, paths []string) []string {
	if len(paths) == 0 {
		return nil
	}
	return []string{what + ": " + quote.List(paths)}
}
