package patch_test

import (
	"fmt"
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
)

func TestRescueByBlankLines(t *testing.T) {
	const spaced, tight = "first statement||second statement|", "first statement|second statement|"
	runEdits(t, patch.Options{}, []editCase{
		{"the file has one more", spaced, " first statement|-second statement|+third|", "first statement||third|", ""},
		{"the chunk has one more", tight, " first statement| |-second statement|+third|", "first statement|third|", ""},
		{"a removed blank that is gone", tight, " first statement|-| second statement|+third|", tight + "third|", ""},
		{"added lines stay by the line above", spaced, " first statement|+new| second statement|", "first statement|new||second statement|", ""},
		{"two places", spaced + spaced, " first statement|-second statement|+third|", "", patch.CodeNotFound},
		{"too few letters", "one||two|", " one|-two|+three|", "", patch.CodeNotFound},
		{"its added line is there", spaced + "third|", " first statement|-second statement|+third|", "", patch.CodeNotFound},
		{"it would change nothing", tight, " first statement|-| second statement|", "", patch.CodeNotFound},
		{"never above its anchor", spaced + "f|", "@@ f| first statement|-second statement|+third|", "", patch.CodeNotFound},
	})
}

func TestRescueByContext(t *testing.T) {
	const (
		file = "total = compute(items)|limit = maximum + 1|report(total, limit)|return total|"
		edit = "-limit = maximum + 1|+limit = 9|"
		want = "total = compute(items)|limit = 9|report(total, limit)|return total|"
	)
	runEdits(t, patch.Options{}, []editCase{
		{"one line nearly", file, " total = compute(item)|" + edit, want, ""},
		{"two lines nearly", file, " total = compute(item)|" + edit + " report(total, limits)|", want, ""},
		{"part of a line", file, " compute(items)|" + edit, want, ""},
		{"three lines nearly", file, " total = compute(item)|" + edit + " report(total, limits)| return totals|", "", patch.CodeNotFound},
		{"a short part", file, " total|" + edit, "", patch.CodeNotFound},
		{"a line that is unlike", file, " sum = add_up(things)|" + edit, "", patch.CodeNotFound},
		{"never a removed line", file, " total = compute(items)|-limit = maximum + 2|+limit = 9|", "", patch.CodeNotFound},
		{"context is not skipped", file, " total = compute(items)|-report(total, limit)|+show()|", "", patch.CodeNotFound},
		{"context is not dropped", file, " total = compute(items)| check(total)|" + edit, "", patch.CodeNotFound},
		{"two places", file + file, " total = compute(item)|" + edit, "", patch.CodeNotFound},
		{"the line names a twin", file + "total = compute(item)|", " total = compute(item)|" + edit, "", patch.CodeNotFound},
		{"too few letters outright", "total = compute(items)|x = 1|", " total = compute(item)|-x = 1|+x = 2|", "", patch.CodeNotFound},
		{"entities would be written", "if count < maximum_of_items:|    accept(the_item)|", " if count &lt; maximum_of_items:|-    accept(the_item)|+    a &lt; b|", "", patch.CodeNotFound},
	})
}

func TestRescueByEscaping(t *testing.T) {
	const file = `print("some long text\n")|`
	runEdits(t, patch.Options{}, []editCase{
		{"quotes and backslashes", file, `-print(\"some long text\\n\")|+print(\"new\\t\")|`, `print("new\t")|`, ""},
		{"only quotes", file, `-print(\"some long text\n\")|+print(\"new\t\")|`, `print("new\t")|`, ""},
		{"the other chunks lose the level too", file + "end|", ` print(\"some long text\\n\")|+a|@@|-end|+say(\"end\")|`, file + `a|say("end")|`, ""},
		{"unless they have bare quotes", file + "end|", ` print(\"some long text\\n\")|+a|@@|-end|+say("\"")|`, file + `a|say("\"")|`, ""},
		{"one level too few", file, `-print("some long textn")|+x|`, "", patch.CodeNotFound},
		{"two places", file + file, `-print(\"some long text\\n\")|+x|`, "", patch.CodeNotFound},
	})
}

func TestCompatRescuesNothing(t *testing.T) {
	runEdits(t, patch.Options{Compat: true}, []editCase{
		{"blank lines", "first statement||second statement|", " first statement|-second statement|+third|", "", patch.CodeNotFound},
	})
}

func TestNotesSayWhatWasNotTakenAsWritten(t *testing.T) {
	for name, c := range map[string]struct{ old, chunks, note string }{
		"nearest":     {"a|x|x|", "-a|+b|@@|-x|+y|", "chunk 2 went to the nearest of its places, at line 2; it also fits at line 3"},
		"blank lines": {"first statement||second|", " first statement|-second|+third|", "blank lines"},
		"context":     {"total = compute(items)|the_second_line|", " total = compute(item)|-the_second_line|+x|", "only nearly the file's, at line 1"},
		"escaping":    {`say("some long text")|`, `-say(\"some long text\")|+x|`, "backslash escaping"},
		"typography":  {`say("a")|`, "-say(\u201ca\u201d)|+say(\u201cb\u201d)|", "read U+201C as '\"'"},
	} {
		t.Run(name, func(t *testing.T) {
			withLFs := strings.NewReplacer("|", "\n").Replace
			parsed := gittest.Parse(t, gittest.Envelope(gittest.Update("f", "", withLFs(c.chunks))))
			plan := patch.NewPlan(newFS(t, files{"f": withLFs(c.old)}), parsed, patch.Options{})
			if notes := fmt.Sprint(plan.Notes); !strings.Contains(notes, c.note) {
				t.Errorf("the notes are %q, and lack %q", notes, c.note)
			}
		})
	}
}

func TestManyChunksAreRescuedInARepetitiveFile(t *testing.T) {
	var old, want, chunks strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&old, "def f%d(argument):|  value = compute(%d)|  check(value)|", i, i)
		fmt.Fprintf(&want, "def f%d(argument):|  value = other(%d)|  check(value)|", i, i)
		fmt.Fprintf(&chunks, "@@| def f%d(arguments):|-  value = compute(%d)|+  value = other(%d)|   check(value)|", i, i, i)
	}
	runEdits(t, patch.Options{}, []editCase{{"each by its removed line", old.String(), chunks.String(), want.String(), ""}})
}
