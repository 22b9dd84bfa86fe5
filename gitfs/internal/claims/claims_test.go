package claims

import (
	"cmp"
	"testing"

	"git-codex-patch/gitfs/gittest"
)

func TestStatesCommitsAndUndos(t *testing.T) {
	type versions = []version
	for name, c := range map[string]struct {
		start, head          string // HEAD is as at the start unless it is given
		versions             versions
		states, commit, undo string
	}{
		"as applied":            {"a|b|c", "", versions{patched("a|B|c")}, "u", "a|B|c", "a|b|c"},
		"committed":             {"a|b|c", "a|B|c", versions{patched("a|B|c")}, "c", "a|B|c", "a|b|c"},
		"checked out":           {"a|b|c", "", versions{patched("a|B|c"), typed("a|b|c|mine")}, "a", "a|b|c", "a|b|c|mine"},
		"typed over":            {"a|b|c", "", versions{patched("a|B|c"), typed("a|key|c")}, "r", "rewritten", "rewritten"},
		"typed beside, between": {"a|c", "", versions{patched("a|X|Y|c"), typed("a|u|X|v|Y|w|c")}, "u", "a|X|Y|c", "a|u|v|w|c"},
		"debug line dropped":    {"a|c", "", versions{patched("a|X|debug|c"), typed("a|X|c")}, "u", "a|X|c", "a|c"},
		"all new lines dropped": {"a|b|c", "", versions{patched("a|B|c"), typed("a|c")}, "r", "rewritten", "rewritten"},
		"spaced anew":           {"a|c", "", versions{patched("a|x=1|c"), typed("a|x = 1|c")}, "u", "a|x = 1|c", "a|c"},
		"broken into lines":     {"a|c", "", versions{patched("a|f(x, y)|c"), typed("a|f(|  x,|  y|)|c")}, "u", "a|f(|  x,|  y|)|c", "a|c"},
		"two words run together": {
			"a|c", "", versions{patched("a|no body|c"), typed("a|nobody|c")}, "r", "rewritten", "rewritten",
		},
		"another letter of Latin-1": {
			"a|c", "", versions{patched("a|f(\xe9, y)|c"), typed("a|f(|  \xe8,|  y|)|c")}, "r", "rewritten", "rewritten",
		},
		"indented alone": {"a|c", "", versions{patched("a|X|c"), typed("a|  X|c")}, "u", "a|  X|c", "a|c"},
		"indented under the user's line": {
			"a|b|c", "", versions{patched("a|B|c"), typed("a|if mine:|  B|c")}, "r", "rewritten", "rewritten",
		},
		"sorted":                   {"b|c|d", "", versions{patched("b|c|d|a"), typed("a|b|c|d")}, "u", "a|b|c|d", "b|c|d"},
		"changed by a later patch": {"a|b|c", "", versions{patched("a|X|c"), patched("a|Y|c")}, "uu", "a|Y|c", "a|b|c"},
		"both committed":           {"a|b|c", "a|Y|c", versions{patched("a|X|c"), patched("a|Y|c")}, "cc", "a|Y|c", "a|b|c"},
		"reset and applied again": {
			"a|b|c", "", versions{patched("a|B|c"), typed("a|b|c"), patched("a|B|c")}, "au", "a|B|c", "a|b|c",
		},
		"stashed over another patch, and popped": {
			"a|b|c", "", versions{patched("A|b|c"), typed("a|b|c"), patched("a|b|C"), typed("A|b|C")}, "uu", "A|b|C", "a|b|c",
		},
		"amid the user's lines, of which one reads as HEAD's next": {
			"if|done|end|z", "", versions{typed("if|u|done|end|v|done|end|z"), patched("if|u|done|X|end|v|done|end|z")},
			"u", "overlaps", "if|u|done|end|v|done|end|z",
		},
		"replaces the user's line": {"a|b|c", "", versions{typed("a|mine|c"), patched("a|B|c")}, "u", "overlaps", "a|mine|c"},
		"before the user's line":   {"a|b|c", "", versions{typed("a|mine|c"), patched("a|X|mine|c")}, "u", "a|X|b|c", "a|mine|c"},
		"after the user's line":    {"a|b|c", "", versions{typed("a|mine|c"), patched("a|mine|X|c")}, "u", "a|b|X|c", "a|mine|c"},
		"amid the user's replacement": {
			"a|b|c|d", "", versions{typed("a|u|v|w|d"), patched("a|u|X|v|w|d")}, "u", "overlaps", "a|u|v|w|d",
		},
		"removal between two edited lines": {"a|b|c", "", versions{patched("a|c"), typed("u|v")}, "u", "a|c", "u|b|v"},
		"the user's function after the patch's": {
			"f {|}", "", versions{patched("f {|}||g {|}"), typed("f {|}||g {|}||mine {|}")}, "u", "f {|}||g {|}", "f {|}||mine {|}",
		},
		"typed into, beside the user's earlier edit": {
			"a|b|c|d", "", versions{typed("a|b|mine|d"), patched("a|X|Y|mine|d"), typed("a|X|u|Y|mine|late|d")},
			"u", "a|X|Y|c|d", "a|b|u|mine|late|d",
		},
		"a similar function below a removal": {
			"f {|x|}|end", "", versions{patched("f {|}|end"), typed("f {|}|mine {|x|}|end")}, "r", "rewritten", "rewritten",
		},
		"its function was moved": {
			"f {|x|}||g {|p|q|r|s|}", "", versions{patched("f {|X|}||g {|p|q|r|s|}"), typed("g {|p|q|r|s|}||f {|X|}")},
			"u", "f {|X|}||g {|p|q|r|s|}", "g {|p|q|r|s|}||f {|x|}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			head := spelled(cmp.Or(c.head, c.start))
			files := story(t, spelled(c.start), head, c.versions...)
			gittest.Equal(t, "the states", statesOf(files), c.states)
			gittest.Equal(t, "the commit", committed(t, files, head, JustEdits), spelled(c.commit))
			gittest.Equal(t, "the undo", undone(t, files, c.versions[len(c.versions)-1].text, everyEdit), spelled(c.undo))
		})
	}
}

func TestEachScopeOfARewrittenEdit(t *testing.T) {
	head := spelled("a|b|c|d|e")
	files := story(t, head, head, typed("early|b|c|d|e"), patched("early|b|KEY=|d|e"), typed("early|b|KEY=1|d|late"))
	for scope, want := range map[Scope]string{
		AsApplied:  "a|b|KEY=|d|e",
		WithEdits:  "a|b|KEY=1|d|late",
		WholeFiles: "early|b|KEY=1|d|late",
	} {
		gittest.Equal(t, "the commit", committed(t, files, head, scope), spelled(want))
	}
}

func TestALastLineWithoutABreakGetsOneBeforeAnother(t *testing.T) {
	files := story(t, "a\nb", "a\nb", version{"a\nB", true}, version{"a\nB\nmine\n", false})
	gittest.Equal(t, "the undo", undone(t, files, "", everyEdit), "a\nb\nmine\n")
}

func TestUTF16IsToldApartIntoLines(t *testing.T) {
	encoded := func(lines string) string {
		text := "\xff\xfe"
		for _, character := range spelled(lines) {
			text += string(character) + "\x00"
		}
		return text
	}
	head := encoded("a|b|c")
	files := story(t, head, head, version{encoded("A|b|c"), true}, version{encoded("A|b|mine"), false})
	gittest.Equal(t, "the commit", committed(t, files, head, JustEdits), encoded("A|b|c"))
}
