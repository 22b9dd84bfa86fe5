package stage

import (
	"slices"

	"git-codex-patch/patch"
)

// Changes is a list of transitions that can be looked up by path. Nothing changes it once it is made.
type Changes struct {
	// List is in the order of the patch.
	List []patch.Transition

	byPath  map[string]*patch.Transition
	movedTo map[string]string
}

// NewChanges takes over transitions, which must not be changed afterwards.
func NewChanges(transitions []patch.Transition) Changes {
	c := Changes{List: transitions, byPath: make(map[string]*patch.Transition, len(transitions)), movedTo: map[string]string{}}
	for i, t := range transitions {
		c.byPath[t.Path] = &transitions[i]
		if t.From != "" {
			c.movedTo[t.From] = t.Path
		}
	}
	return c
}

// Paths lists the paths in order.
func (c Changes) Paths() []string {
	paths := make([]string, len(c.List))
	for i, t := range c.List {
		paths[i] = t.Path
	}
	return paths
}

// At returns the transition of a path, or nil.
func (c Changes) At(path string) *patch.Transition { return c.byPath[path] }

// MovedTo returns where the file that was at path has gone, or "" if it has not moved.
func (c Changes) MovedTo(path string) string { return c.movedTo[path] }

// Source returns the transition whose old file t edits, moves or deletes. It is nil for a new file.
func (c Changes) Source(t *patch.Transition) *patch.Transition {
	if t.From != "" {
		return c.At(t.From)
	}
	takesVacatedPath := t.After != nil && c.MovedTo(t.Path) != ""
	if t.Before == nil || takesVacatedPath {
		return nil
	}
	return t
}

// IsOnlyLeft reports whether all that happens at t's path is that its file moves away.
func (c Changes) IsOnlyLeft(t *patch.Transition) bool {
	return t.After == nil && c.MovedTo(t.Path) != ""
}

// IsChangedBack reports whether t changes nothing. Such a path is listed only because
// its entry is to change, as when a stopped run has staged something there.
func (c Changes) IsChangedBack(t *patch.Transition) bool {
	return t.Before == t.After && t.From == "" && c.MovedTo(t.Path) == ""
}

// asWritten returns c with the new files of written, which have their stat data.
func (c Changes) asWritten(written []patch.Transition) Changes {
	updated := NewChanges(slices.Clone(c.List))
	for _, t := range written {
		if planned := updated.At(t.Path); planned != nil {
			planned.After = t.After
		}
	}
	return updated
}
