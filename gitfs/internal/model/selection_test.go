package model

import (
	"fmt"
	"slices"
	"strings"

	"git-codex-patch/gitfs"
	"git-codex-patch/patch"
)

// selection is a choice of edits, as the library, the command and the model each take it.
type selection struct {
	gitfs.Selection
	words   string  // on the command line
	answers string  // what is piped to -p
	edits   []*edit // those that may be claimed
}

// command is the script's line for an operation on the selection.
func (s selection) command(name string, flags ...string) string {
	words := strings.Fields(strings.Join(append(flags, s.words), " "))
	return strings.TrimSpace(fmt.Sprintf("%sgit codex-patch %s %s", s.answers, name, strings.Join(words, " ")))
}

func (h *history) everything() selection {
	return selection{edits: filter(h.allEdits(), (*edit).mayBeClaimed)}
}

func (s *selection) narrow(word string, keeps func(*edit) bool) {
	s.words += " " + word
	s.edits = filter(s.edits, keeps)
}

func (s *selection) narrowToIDs(first, last int) {
	s.IDs = []gitfs.IDRange{{First: first, Last: last}}
	word := fmt.Sprint(first)
	if last != first {
		word = fmt.Sprintf("%d..%d", first, last)
	}
	s.narrow(word, func(e *edit) bool { return first <= e.app.id && e.app.id <= last })
}

// randomSelection is never the empty one. There must be an application.
func (h *history) randomSelection() selection {
	s := h.everything()
	app := pick(h.dice, h.applications)
	by := oneOf(h.dice, "id", "id", "id", "range", "label", "path", "id and path")
	switch by {
	case "id", "id and path":
		s.narrowToIDs(app.id, app.id)
	case "range":
		other := pick(h.dice, h.applications)
		s.narrowToIDs(min(app.id, other.id), max(app.id, other.id))
	case "label":
		s.Label = app.label[:2]
		s.narrow("--label "+s.Label, func(e *edit) bool { return e.app.label == app.label })
	}
	if strings.HasSuffix(by, "path") {
		path := pick(h.dice, app.edits).path
		s.Pathspecs = []string{allNames(path)}
		s.narrow("-- '"+allNames(path)+"'", func(e *edit) bool { return family(e.path) == family(path) })
	}
	return s
}

// maybeSingleEdits sometimes narrows a selection to some of the edits that the tool lists, as -p does.
func (h *history) maybeSingleEdits(s selection, purpose gitfs.Purpose) selection {
	if !h.oneIn(4) || h.calm {
		return s
	}
	listed, err := h.tool.Edits(h.Context(), s.Selection, purpose)
	if err != nil || len(listed) == 0 {
		return s // the operation itself will be judged
	}
	var chosen []gitfs.Edit
	answers := slices.Repeat([]string{"n"}, len(listed))
	for i, e := range listed {
		if h.oneIn(2) || (i == len(listed)-1 && len(chosen) == 0) {
			chosen = append(chosen, e)
			s.Edits = append(s.Edits, e.ID)
			answers[i] = "y"
		}
	}
	s.answers = printLines(answers) + " | "
	s.words = "-p " + s.words
	s.edits = filter(s.edits, func(e *edit) bool { return slices.ContainsFunc(chosen, e.is) })
	return s
}

// is reports whether the tool means this edit.
func (e *edit) is(listed gitfs.Edit) bool {
	if listed.Application != e.app.id || family(listed.Path) != family(e.path) {
		return false
	}
	if e.op != patch.Update || listed.Op != patch.Update {
		return e.op == listed.Op
	}
	return setOf(e.added, e.removed).hasAny(strings.Fields(listed.Added + listed.Removed))
}
