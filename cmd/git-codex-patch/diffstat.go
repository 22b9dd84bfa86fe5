package main

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"git-codex-patch/gitfs/quote"
	"git-codex-patch/patch"
)

// graphWidth is the most pluses and minuses that one row has.
const graphWidth = 40

// statRow is one file's line in the summary.
type statRow struct {
	name           string // "old => new" for a move
	added, removed int
	binary         bool
}

// diffStat is laid out as git diff --stat is.
func diffStat(changes []patch.Change) string {
	if len(changes) == 0 {
		return ""
	}
	rows := make([]statRow, len(changes))
	var nameWidth, mostLines int
	for i, change := range changes {
		row := newStatRow(change)
		rows[i] = row
		nameWidth = max(nameWidth, utf8.RuneCountInString(row.name))
		mostLines = max(mostLines, row.added+row.removed)
	}

	var text strings.Builder
	for _, row := range rows {
		fmt.Fprintf(&text, " %-*s | %s\n", nameWidth, row.name, row.graph(mostLines))
	}
	text.WriteString(statTotals(rows))
	return text.String()
}

func newStatRow(change patch.Change) statRow {
	row := statRow{name: quote.Path(change.Path)}
	if change.From != "" {
		row.name = quote.Path(change.From) + " => " + row.name
	}
	row.added, row.removed, row.binary = change.LineCounts()
	return row
}

// graph is the part after the bar, such as "3 ++-". mostLines is the count of the largest row.
func (r statRow) graph(mostLines int) string {
	if r.binary {
		return "Bin"
	}
	countWidth := len(strconv.Itoa(mostLines))
	pluses := strings.Repeat("+", scaleToGraph(r.added, mostLines))
	minuses := strings.Repeat("-", scaleToGraph(r.removed, mostLines))
	graph := fmt.Sprintf("%*d %s%s", countWidth, r.added+r.removed, pluses, minuses)
	return strings.TrimRight(graph, " ")
}

// scaleToGraph says how many signs stand for so many lines. Even a single line gets one.
func scaleToGraph(lines, mostLines int) int {
	if mostLines <= graphWidth || lines == 0 {
		return lines
	}
	const reserved = 2 // the first plus and the first minus
	return 1 + lines*(graphWidth-reserved)/mostLines
}

// statTotals is the last line. As in git, a count of zero is left out unless both are zero.
func statTotals(rows []statRow) string {
	var added, removed int
	for _, row := range rows {
		added += row.added
		removed += row.removed
	}
	totals := " " + plural(len(rows), "file") + " changed"
	if added > 0 || removed == 0 {
		totals += ", " + plural(added, "insertion") + "(+)"
	}
	if removed > 0 || added == 0 {
		totals += ", " + plural(removed, "deletion") + "(-)"
	}
	return totals + "\n"
}
