package linediff_test

import (
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/linediff"
)

func TestMayContainEdits(t *testing.T) {
	file := func(words string) *fsfile.File {
		return fsfile.New(0, []byte(strings.ReplaceAll(words, " ", "\n")+"\n"))
	}
	base := file("a b c d e")
	for name, c := range map[string]struct {
		edited, candidate string
		want              bool
	}{
		"no edits":                         {"a b c d e", "x y", false},
		"a change elsewhere":               {"a b c d mine", "x b c d e", false},
		"a change on the next line":        {"a mine c d e", "x b c d e", false},
		"formatting beside an insertion":   {"a mine b c d e", "A; b c d e", false},
		"formatting of the edited line":    {"a mine c d e", "A B C D E", false},
		"the edit itself":                  {"a mine c d e", "a mine c d e", true},
		"the edit, reshaped":               {"a mine c d e", "a mi ne; c d e", true},
		"the edit, moved":                  {"a b c d e mine", "MINE a b c d e", true},
		"a removal":                        {"a b d e", "A b d e", true},
		"an edit that is itself formatted": {"a b; c d e", "a b; c d e", true},
		"a binary file":                    {"a b c d \x00", "x b c d e", true},
	} {
		gittest.Equal(t, name, linediff.MayContainEdits(base, file(c.edited), file(c.candidate)), c.want)
	}
}
