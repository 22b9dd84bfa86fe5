package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/quote"
)

const (
	mostUnfoldedApplications = 12 // up to so many, each has a row
	newestWhenFolded         = 5  // beyond that, so many groups are shown, and so many applications keep their rows
	widestIDs                = 16
)

// group is the applications that share a turn and a label, or a single one that has neither. The oldest is first.
type group []gitfs.PendingApplication

// groupApplications orders the groups by their newest application, so that the work in progress comes last.
func groupApplications(applications []gitfs.PendingApplication) []group {
	type key struct {
		turn  int
		label string
	}
	var groups []group
	positions := map[key]int{}
	for _, application := range applications {
		shared := key{application.Turn, application.Label}
		position, seen := positions[shared]
		if !seen || shared == (key{}) {
			position = len(groups)
			positions[shared] = position
			groups = append(groups, nil)
		}
		groups[position] = append(groups[position], application)
	}
	slices.SortFunc(groups, func(a, b group) int { return cmp.Compare(a[len(a)-1].ID, b[len(b)-1].ID) })
	return groups
}

func (g group) standsAlone() bool { return g[0].Turn == 0 && g[0].Label == "" }

func (g group) ids() []int {
	ids := make([]int, len(g))
	for i, application := range g {
		ids[i] = application.ID
	}
	slices.Sort(ids)
	return ids
}

// origin has the group's turn and label, and all its models as one.
func (g group) origin() gitfs.Application {
	var models []string
	for _, application := range g {
		if application.Model != "" && !slices.Contains(models, application.Model) {
			models = append(models, application.Model)
		}
	}
	return gitfs.Application{Turn: g[0].Turn, Label: quote.Text(g[0].Label), Model: strings.Join(models, " and ")}
}

// groupHeading gives "Turn 2, label login, model gpt-5". A long label gives way to the rest.
// All turns of a conversation have its id as their label, so what the group above has said is not repeated.
func groupHeading(origin, above gitfs.Application, width int) string {
	const shortestLabel = 12
	continues := origin.Turn != 0 && origin.Label != "" && origin.Label == above.Label
	if continues && origin.Model != "" && origin.Model == above.Model {
		return fmt.Sprint("Turn ", origin.Turn, ", same label and model")
	}
	excess := widthOf(describeOrigin(origin)) - width
	origin.Label = quote.Clip(origin.Label, max(shortestLabel, widthOf(origin.Label)-excess))
	return capitalise(describeOrigin(origin))
}

// workRow is a line about one application, or about several that are folded together.
type workRow struct {
	heading string // goes above it, if it is the first of a group
	prompt  string // goes below the heading
	name    string
	counts  lineCounts
	paths   []string
	remarks []string // the states that are out of the ordinary
}

func newWorkRow(applications group) workRow {
	row := workRow{name: "  " + quote.Clip(strings.Join(quote.IDs(applications.ids()), " "), widestIDs)}
	for _, application := range applications {
		row.counts.added += application.Added
		row.counts.removed += application.Removed
		row.paths = append(row.paths, application.Paths...)
		switch {
		case application.Unsure:
			row.remarks = append(row.remarks, "unsure")
		case application.State == gitfs.Rewritten, application.State == gitfs.Stopped:
			row.remarks = append(row.remarks, string(application.State))
		case len(application.Paths) == 0:
			row.remarks = append(row.remarks, "only in the index")
		}
	}
	slices.Sort(row.paths)
	slices.Sort(row.remarks)
	row.paths = slices.Compact(row.paths)
	row.remarks = slices.Compact(row.remarks)
	return row
}

// workRows folds the older work if there is much: first within each group, and then whole groups.
func (s *statusScreen) workRows(groups []group) []workRow {
	ids := slices.Concat(groups...).ids()
	var rows []workRow
	firstWithOwnRow := 0
	if len(ids) > mostUnfoldedApplications {
		firstWithOwnRow = ids[len(ids)-newestWhenFolded]
		earlier := slices.Concat(groups[:max(0, len(groups)-newestWhenFolded)]...)
		groups = groups[max(0, len(groups)-newestWhenFolded):]
		if len(earlier) > 0 {
			row := newWorkRow(earlier)
			row.heading = plural(len(earlier), "earlier application") + " ('git codex-patch log' lists them)"
			rows = append(rows, row)
		}
	}
	var above gitfs.Application
	for _, applications := range groups {
		origin := applications.origin()
		if applications.standsAlone() {
			row := newWorkRow(applications)
			row.name = fmt.Sprint("Application ", applications[0].ID)
			rows = append(rows, row)
		} else {
			rows = append(rows, rowsOfGroup(applications, groupHeading(origin, above, s.width), firstWithOwnRow)...)
		}
		above = origin
	}
	return rows
}

// rowsOfGroup puts the applications with ids below firstWithOwnRow together in one row.
func rowsOfGroup(applications group, heading string, firstWithOwnRow int) []workRow {
	var folded group
	var rows []workRow
	for _, application := range applications {
		if application.ID < firstWithOwnRow {
			folded = append(folded, application)
		} else {
			rows = append(rows, newWorkRow(group{application}))
		}
	}
	if len(folded) > 0 {
		rows = slices.Insert(rows, 0, newWorkRow(folded))
	}
	rows[0].heading = heading
	rows[0].prompt = applications[0].Prompt
	return rows
}

// printWork says what was done, turn by turn.
func (s *statusScreen) printWork(groups []group) {
	if len(groups) == 0 {
		return
	}
	rows := s.workRows(groups)
	var nameWidth, countsWidth int
	for _, row := range rows {
		nameWidth = max(nameWidth, widthOf(row.name))
		countsWidth = max(countsWidth, widthOf(row.counts.String()))
	}

	lastWidth := s.width - nameWidth - countsWidth - len(columnGap+columnGap)

	s.printf("\n")
	for _, row := range rows {
		if row.heading != "" {
			s.printf("%s\n", s.paint(bold, row.heading))
		}
		if row.prompt != "" {
			s.printf("%s\n", quote.Clip("  > "+quote.Text(row.prompt), s.width))
		}
		name := s.paint(yellow, row.name) + padding(row.name, nameWidth)
		counts := s.paintCounts(row.counts) + padding(row.counts.String(), countsWidth)
		s.printf("%s\n", name+columnGap+counts+columnGap+s.describeWork(row, lastWidth))
	}
}

// describeWork is the last column: the files, and then the remarks.
func (s *statusScreen) describeWork(row workRow, width int) string {
	names := s.here.names(row.paths)
	if len(row.remarks) == 0 {
		return fitFiles(names, width)
	}
	remarks := "(" + strings.Join(row.remarks, ", ") + ")"
	if len(names) == 0 {
		return s.paint(red, remarks)
	}
	return fitFiles(names, width-widthOf(" "+remarks)) + " " + s.paint(red, remarks)
}
