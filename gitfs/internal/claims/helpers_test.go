package claims

import (
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch/fsfile"
)

// noHistory is a branch with no commit since the first application.
type noHistory struct{}

func (noHistory) OnBranch(int, []string) ([]Revision, error)  { return nil, nil }
func (noHistory) Elsewhere(int, []string) ([]Revision, error) { return nil, nil }
func (noHistory) AtStart(int, []string) ([]*Version, error)   { return nil, nil }

// version is what a patch or the user has made of the file.
type version struct {
	text    string
	byPatch bool
}

// spelled turns "a|b" into two lines.
func spelled(lines string) string {
	if lines == "" {
		return ""
	}
	return strings.ReplaceAll(lines, "|", "\n") + "\n"
}

func patched(lines string) version { return version{spelled(lines), true} }
func typed(lines string) version   { return version{spelled(lines), false} }

func versionOf(t *testing.T, text string) *Version {
	described, err := VersionOf(fsfile.NewText(plainMode, text))
	gittest.Must(t, err)
	return described
}

// story reads one file that starts as start, and goes through versions. HEAD and the index have head.
func story(t *testing.T, start, head string, versions ...version) []*File {
	var steps []Step
	now := start
	for _, v := range versions {
		if v.byPatch {
			change := Change{Path: "f", Before: versionOf(t, now), After: versionOf(t, v.text)}
			steps = append(steps, Step{Application: len(steps) + 1, SameHead: head == start, Changes: []Change{change}})
		}
		now = v.text
	}
	having := func(text string) func(string) (*Version, error) {
		described := versionOf(t, text)
		return func(string) (*Version, error) { return described, nil }
	}
	no := func(string) bool { return false }
	files := Read(Input{
		Steps: steps, Worktree: having(now), Head: having(head), Index: having(head),
		BlobID: func(Tree, string) string { return "" }, IgnoresCR: no, IsFiltered: no,
		History: noHistory{}, Memory: func(Key) Memory { return Unknown },
	})
	gittest.Must(t, files[0].Err)
	return files
}

func everyEdit(*Edit) bool { return true }

var obstacleNames = map[Obstacle]string{Overlaps: "overlaps", IsRewritten: "rewritten", Depends: "depends"}

// resultOf is the text that a tree ends up with, or why there is none.
func resultOf(t *testing.T, outcomes []Outcome, unchanged string) string {
	o := outcomes[0]
	if len(o.Refusals) > 0 {
		return obstacleNames[o.Refusals[0].Obstacle] + "\n"
	}
	if o.Content == nil {
		return unchanged
	}
	text, err := o.Content.Text()
	gittest.Must(t, err)
	return text
}

func committed(t *testing.T, files []*File, head string, scope Scope) string {
	return resultOf(t, Take(files, Head, everyEdit, func(*File) Scope { return scope }), head)
}

func undone(t *testing.T, files []*File, now string, isSelected func(*Edit) bool) string {
	return resultOf(t, Revert(files, Worktree, Undoing{IsSelected: isSelected}), now)
}

// statesOf gives a letter for each edit.
func statesOf(files []*File) (letters string) {
	for _, e := range files[0].Edits {
		letters += [...]string{Absent: "a", Committed: "c", Uncommitted: "u", Rewritten: "r"}[e.State]
	}
	return letters
}
