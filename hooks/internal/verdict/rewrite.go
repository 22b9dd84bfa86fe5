package verdict

import (
	"slices"
	"strings"

	"git-codex-patch/patch"
	"git-codex-patch/patch/linediff"
)

// rewrite returns a patch with one hunk for each change of plan, in the plainest form of the grammar. Its paths are
// spelled as in parsed, from which plan was made, so that Codex's sandbox and the user are asked about no others.
func rewrite(parsed *patch.Patch, plan *patch.Plan) string {
	spelling := spellingsOf(parsed, plan)
	var text strings.Builder
	text.WriteString("*** Begin Patch\n")
	for _, change := range inSafeOrder(plan.Changes) {
		switch change.Op {
		case patch.Add:
			text.WriteString("*** Add File: " + spelling[change.Path] + "\n")
			writeLines(&text, patch.Added, textOf(change.New))
		case patch.Delete:
			text.WriteString("*** Delete File: " + spelling[change.Path] + "\n")
		case patch.Update:
			text.WriteString("*** Update File: " + spelling[change.Path] + "\n")
			writeChunks(&text, textOf(change.Old), textOf(change.New))
		case patch.Move:
			text.WriteString("*** Update File: " + spelling[change.From] + "\n*** Move to: " + spelling[change.Path] + "\n")
			writeChunks(&text, textOf(change.Old), textOf(change.New))
		}
	}
	text.WriteString("*** End Patch\n")
	return text.String()
}

// spellingsOf returns how the patch has written each path of its plan.
func spellingsOf(parsed *patch.Patch, plan *patch.Plan) map[string]string {
	spelling := map[string]string{}
	for i, hunk := range parsed.Hunks {
		written := [...]string{hunk.Path, hunk.MoveTo}
		for end, resolved := range plan.Footprint.Paths[i] {
			spelling[resolved] = written[end]
			// A wrapper inside the patch's text may have changed the folder.
			if hunk.Dir != "" && !strings.HasPrefix(written[end], "/") {
				spelling[resolved] = hunk.Dir + "/" + written[end]
			}
		}
	}
	return spelling
}

// inSafeOrder puts first the changes that take a file away from a path which another is to get.
func inSafeOrder(changes []patch.Change) []patch.Change {
	isFilled := map[string]bool{}
	for _, change := range changes {
		isFilled[change.Path] = true
	}
	makesRoom := func(change patch.Change) bool { return isFilled[change.From] }
	first := slices.DeleteFunc(slices.Clone(changes), func(change patch.Change) bool { return !makesRoom(change) })
	return append(first, slices.DeleteFunc(slices.Clone(changes), makesRoom)...)
}

func writeLines(text *strings.Builder, kind patch.LineKind, lines string) {
	for line := range strings.Lines(lines) {
		text.WriteByte(byte(kind))
		text.WriteString(line)
	}
}

// writeChunks writes the chunks from old to updated, whose lines all end in LF. Codex puts each at the first place
// below the last one where its old lines stand exactly, so each gets as much context above it as makes that the right one.
func writeChunks(text *strings.Builder, old, updated string) {
	runs, _ := linediff.Runs(patch.NewFile(0, []byte(old)), patch.NewFile(0, []byte(updated))) // they are in memory
	if len(runs) == 0 {
		runs = []linediff.Run{{}} // Codex takes no move without a chunk
	}
	cursor := 0
	for i, run := range runs {
		// No two runs touch, so there is a line of context between them. Only one of the two may have it.
		end := run.To
		hasNoOldLine := run.To == cursor
		if hasNoOldLine || i == len(runs)-1 {
			end += strings.IndexByte(old[end:], '\n') + 1
		}
		start := startOfContext(old, cursor, run.From, end)
		text.WriteString("@@\n")
		writeLines(text, patch.Context, old[start:run.From])
		writeLines(text, patch.Removed, old[run.From:run.To])
		writeLines(text, patch.Added, run.Added)
		writeLines(text, patch.Context, old[run.To:end])
		cursor = end
	}
}

// startOfContext returns where a chunk must start if it is to hold the lines of old from the
// offset from up to end, and to fit nowhere between the cursor and its place.
func startOfContext(old string, cursor, from, end int) int {
	const usualLines = 3
	searched := "\n" + old[cursor:end] // with a line break before it, the first line is found like any other
	start := from
	for lines := usualLines; ; lines *= 2 {
		for i := 0; i < lines && start > cursor; i++ {
			start = strings.LastIndexByte(old[:start-1], '\n') + 1
		}
		if strings.Index(searched, "\n"+old[start:end]) == start-cursor {
			return start
		}
	}
}
