package patch_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
)

// editCase is one file, the chunks for it, and the new content or the error. A | stands for LF.
type editCase struct {
	name, old, chunks, want string
	code                    patch.Code
}

// runEdits applies each case to a file of its own. One that fails must leave the file as it was.
func runEdits(t *testing.T, opts patch.Options, cases []editCase) {
	withLFs := func(text string) string { return strings.ReplaceAll(text, "|", "\n") }
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			fsys := newFS(t, files{"f": withLFs(c.old)})
			parsed := gittest.Parse(t, gittest.Envelope(gittest.Update("f", "", withLFs(c.chunks))))

			_, err := patch.Apply(t.Context(), fsys, parsed, opts)
			if firstError(t, err).Code != c.code {
				t.Fatalf("got %v, want code %q", err, c.code)
			}
			want := c.want
			if c.code != "" {
				want = c.old
			}
			gittest.Same(t, "the result", contentsOf(t, fsys), files{"f": withLFs(want)})
		})
	}
}

func TestTiers(t *testing.T) {
	runEdits(t, patch.Options{}, []editCase{
		{"exact beats a nearer loose match", "a |x|a|", "-a|+b|", "a |x|b|", ""},
		{"trailing space beats indentation", " a|x|a |", "-a|+b|", " a|x|b|", ""},
		{"indentation beats folding", "a\u2013|x| a-|", "-a-|+b|", "a\u2013|x| b|", ""},
		{"folding", "\u201cq\u201d\u00a0\u2212 cafe\u0301|v|", " \"q\" - caf\u00e9|-v|+w|", "\u201cq\u201d\u00a0\u2212 cafe\u0301|w|", ""},
		{"invalid bytes do not fold together", "\xe9|v|", " \xe8|-v|+w|", "", patch.CodeNotFound},
		{"an overlapping start is not skipped", "a|a|a|b|", " a| a|-b|+c|", "a|a|a|c|", ""},
		{"end of file first", "e|m|e|", "-e|+t|*** End of File|", "e|m|t|", ""},
		{"end of file, loosely, before exact elsewhere", "e|m|e |", "-e|+t|*** End of File|", "e|m|t|", ""},
		{"end of file falls back", "e|m|", "-e|+t|*** End of File|", "t|m|", ""},
		{"end of file with a padding line", "e||e|", "-e|+t||*** End of File|", "e||t|", ""},
		{"end of file with only padding appends", "a||b|", "+t||*** End of File|", "a||b|t|", ""},
		{"a blank last line is dropped", "a|b|", "-a|+x||", "x|b|", ""},
		{"a missing blank before additions is added", "a|", " a||+x|", "a||x|", ""},
		{"only a blank: counts as an addition", "a|b|", "+x||", "a|b|x|", ""},
		{"padding before the first @@ moves nothing", "a||a|", "|@@|-a|+x|", "", patch.CodeAmbiguous},
	})
}

func TestNeverTheWrongPlace(t *testing.T) {
	const twice = "f|x|g|x|"
	runEdits(t, patch.Options{}, []editCase{
		{"two places", twice, "-x|+y|", "", patch.CodeAmbiguous},
		{"a later chunk rules the second out", twice, "-x|+y|@@|-g|+h|", "f|y|h|x|", ""},
		{"a later chunk allows both", twice + "z|", "-x|+y|@@|-z|+h|", "", patch.CodeAmbiguous},
		{"the same chunk twice", twice, "-x|+y|@@|-x|+z|", "f|y|g|z|", ""},
		{"a later chunk takes the nearest", twice, "-f|+e|@@|-x|+y|", "e|y|g|x|", ""},
		{"a number breaks the tie", twice, "@@ -4 +4 @@|-x|+y|", "f|x|g|y|", ""},
		{"a number breaks a later tie", twice, "-f|+e|@@ -4 +4 @@|-x|+y|", "e|x|g|y|", ""},
		{"a number halfway breaks nothing", twice, "@@ -3 +3 @@|-x|+y|", "", patch.CodeAmbiguous},
		{"a number's text may be missing", "f|x|", "@@ -2 +2 @@ gone|-x|+y|", "f|y|", ""},
		{"a number that contradicts an append", "a|b|", "@@ -0,0 +1 @@|+top|", "", patch.CodeAmbiguous},
		{"anchor", twice, "@@ g|-x|+y|", "f|x|g|y|", ""},
		{"trailing space does not skip past an anchor's own", "f|x |g|x|", "@@ f|-x|+y|", "f|y|g|x|", ""},
		{"nor past a context-only chunk's", "f|x |g|x|", " f|@@|-x|+y|", "f|y|g|x|", ""},
		{"a repeated anchor", "f|a|b|", "@@ f|-a|+x|@@ f|-b|+y|", "f|x|y|", ""},
		{"a repeated outer anchor", "C|f|a|g|a|", "@@ C|@@ f|-a|+x|@@ C|@@ g|-a|+y|", "C|f|x|g|y|", ""},
		{"an anchor that begins one line", "def f():|x|def g():|x|", "@@ def g|-x|+y|", "def f():|x|def g():|y|", ""},
		{"an anchor that begins two", "def f():|x|def g():|x|", "@@ def|-x|+y|", "", patch.CodeNotFound},
		{"an anchor above does not mean a longer line below", "f|x|m|fn|x|", "-m|+n|@@ f|-x|+y|", "", patch.CodeNotFound},
		{"starts on its anchor", twice, "@@ g| g|-x|+y|", "f|x|g|y|", ""},
		{"starts on its anchor, and further down", "g|x|g|x|", "@@ g| g|-x|+y|", "", patch.CodeAmbiguous},
		{"insert after an anchor", twice, "@@ f|+n|", "f|n|x|g|x|", ""},
		{"append", "a|", "+n|", "a|n|", ""},
		{"append before another chunk", "a|", "+n|@@|-a|+b|", "", patch.CodeAmbiguous},
		{"append, marked, before another chunk", "a|", "+n|*** End of File|@@|-a|+b|", "b|n|", ""},
		{"append after a context-only chunk", "a|b|", " a|@@|+n|", "", patch.CodeAmbiguous},
		{"out of order", "a|b|c|", "-c|+z|@@|-a|+x|", "x|b|z|", ""},
		{"shared context", "a|b|c|", "-a|+x| b|@@| b|-c|+z|", "x|b|z|", ""},
		{"out of order, with two places", "a|a|c|", "-c|+z|@@|-a|+x|", "", patch.CodeNotFound},
		{"one changes what another names", "a|b|", " a|-b|+y|@@|-a|+x|", "", patch.CodeNotFound},
		{"two insertions at one point", "a|b|", " a|+x| b|@@| a|+y| b|", "", patch.CodeNotFound},
		{"never above its anchor", "a|f|", "@@ f|-a|+x|", "", patch.CodeNotFound},
		{"never above a context-only chunk", "a|f|", " f|@@|-a|+x|", "", patch.CodeNotFound},
		{"never with an anchor missing", "a|b|", "-b|+y|@@ gone|-a|+x|", "", patch.CodeNotFound},
	})
}

func TestAnUnclearInsertionIsRefused(t *testing.T) {
	const inString = "s = `|}|more|`|f() {|}|"
	runEdits(t, patch.Options{}, []editCase{
		{"level with an anchor that opens a block", "def f():|  x|", "@@ def f():|+def g():|+  y|", "", patch.CodeAmbiguous},
		{"or an empty block", "f() {|}|", "@@ f() {|+g() {}|", "", patch.CodeAmbiguous},
		{"deeper than that anchor", "def f():|  x|", "@@ def f():|+  y|", "def f():|  y|  x|", ""},
		{"level with an anchor that opens none", "import a|import c|", "@@ import a|+import b|", "import a|import b|import c|", ""},
		{"a paragraph where the file goes straight on", "a|" + inString, "-a|+b|@@| }|+|+g() {}|", "", patch.CodeAmbiguous},
		{"a paragraph where the file has a gap", "a|}||f() {|}|", "-a|+b|@@| }|+|+g() {}|", "b|}||g() {}||f() {|}|", ""},
	})
}

func TestLongFileInParallel(t *testing.T) {
	const functions, editEvery = 100000, 9973
	var old, want, chunks strings.Builder
	for i := range functions {
		fmt.Fprintf(&old, "f%d\n}\n", i)
		fmt.Fprintf(&want, "f%d\n", i)
		if i%editEvery == 0 {
			fmt.Fprintf(&chunks, "@@ f%d\n-}\n", i)
		} else {
			want.WriteString("}\n")
		}
	}
	runEdits(t, patch.Options{Workers: 4}, []editCase{
		{"each chunk takes the nearest", old.String(), chunks.String(), want.String(), ""},
	})
}

func TestIndentation(t *testing.T) {
	runEdits(t, patch.Options{}, []editCase{
		{"shift right", "    a|      b|", " a|-  b|+  x|+|+y|", "    a|      x||    y|", ""},
		{"shift left", "a|", "-  a|+  x|+    y|", "x|  y|", ""},
		{"an impossible shift", "a|", "-  a|+  x|+y|", "  x|y|", ""},
		{"shift by tabs", "\t\ta|", "-\ta|+\tx|+\t\ty|", "\t\tx|\t\t\ty|", ""},
		{"a shift that would mix styles", "\ta|", "-a|+if x {|+    y|+}|", "", patch.CodeIndentation},
		{"context without its prefix", "  a|  b|", "  a|+  x|  b|", "  a|  x|  b|", ""},
		{"uneven", "  a|  b|", " a|- b|+ x|", "  a| x|", ""},
		{"spaces to tabs", "\ta|\t\tb|", "   a|-    b|+    x|+       y|", "\ta|\t\tx|\t\t\t y|", ""},
		{"tabs to spaces", "    a|", "-\ta|+\t\tx|", "        x|", ""},
		{"spaces to tabs, context without its prefix", "\ta|", "    a|+    x|", "\ta|\tx|", ""},
		{"no one width", "\ta|\tb|", "   a|-    b|+    x|", "", patch.CodeIndentation},
		{"no one width, nothing indented added", "\ta|\tb|", "   a|-    b|+x|", "\ta|x|", ""},
	})
}

func TestBytes(t *testing.T) {
	runEdits(t, patch.Options{}, []editCase{
		{"CRLF", "a\r|b\r|", " a|+x|", "a\r|x\r|b\r|", ""},
		{"mixed", "a|b\r|c\r|", " b|-c|+x|", "a|b\r|x|", ""},
		{"only CR", "a\rb\r", "-b|+x|", "a\rx\r", ""},
		{"a lone CR before the first LF", "a\rb|c|", "-c|+x|", "a\rb|x|", ""},
		{"a lone CR copied into the patch", "a\rb|c|", " a\rb|-c|+x|", "a\rb|x|", ""},
		{"no final newline, untouched", "a|b", "-a|+x| b|", "x|b", ""},
		{"no final newline, replaced", "a|b", "-b|+x|", "a|x|", ""},
		{"no final newline, added after", "a\r|b", " b|+x|", "a\r|b\r|x\r|", ""},
		{"no final newline, removed", "a|b", "-b|", "a|", ""},
		{"the newline is taken away", "a|", "-a|+a|\\ No newline at end of file|", "a", ""},
		{"an empty file", "", "+x|", "x|", ""},
		{"BOM", "\uFEFFa|", "+x| a|", "\uFEFFx|a|", ""},
		{"BOM copied into the patch", "\uFEFFa|", "-\uFEFFa|+\uFEFFx|", "\uFEFFx|", ""},
		{"UTF-16", utf16(unicode.BigEndian, "a\r\n😀\r\n"), "-a|+é|", utf16(unicode.BigEndian, "é\r\n😀\r\n"), ""},
		{"broken UTF-16", utf16(unicode.BigEndian, "a\n") + "\xd8\x00", "-a|+x|", "", patch.CodeEncoding},
		{"Latin-1", "\xe9|a|", "-a|+\xe8|", "\xe9|\xe8|", ""},
		{"UTF-8 into Latin-1", "\xe9|a|", "-a|+é|", "", patch.CodeEncoding},
		{"Latin-1 into UTF-8", "é|a|", "-a|+\xe9|", "", patch.CodeEncoding},
		{"binary", "a|\x00", "-a|+x|", "", patch.CodeBinary},
	})
	runEdits(t, patch.Options{EOL: patch.LF}, []editCase{
		{"all LF", "\uFEFFa\r|b\rc|d", "-c|+x|", "\uFEFFa|b|x|d|", ""},
	})
}

func TestCompat(t *testing.T) {
	runEdits(t, patch.Options{Compat: true}, []editCase{
		{"first match", "x|x|", "-x|+y|", "y|x|", ""},
		{"additions are appended", "a|b|", "@@ a|+n|", "a|b|n|", ""},
		{"a lone CR is the ending", "a\rb|c", "-b|+x|", "a\rx\rc\r", ""},
		{"no NFC", "e\u0301|", "-\u00e9|", "", patch.CodeNotFound},
		{"no BOM skipping", "\uFEFFa|", "-a|", "", patch.CodeNotFound},
		{"no fallback from the end", "a|b|", "-a|*** End of File|", "", patch.CodeNotFound},
		{"no shift", "  a|", "-a|+x|", "x|", ""},
		{"no rescue", "a|b|", "-b|@@|-a|", "", patch.CodeNotFound},
	})
}

func TestAnOperationMeansWhatItDoesToTheSDKs(t *testing.T) {
	for _, c := range []editCase{
		{"a bare insertion goes to the top", "a\n", "+n", "n\na\n", ""},
		{"or after the chunk before", "a\nb\n", "-a\n+x\n@@\n+n", "x\nn\nb\n", ""},
		{"or to the end, if it says so", "a\n", "+n\n*** End of File", "a\nn\n", ""},
		{"a missing final newline stays missing", "a", "-a\n+b", "b", ""},
		{"an insertion after a blank chunk", "a\n\nb\n", "@@\n \n@@\n+n", "a\n\nb\n", patch.CodeAmbiguous},
		{"an insertion by a blank line that is not there", "a\n", " \n+n", "a\n", patch.CodeAmbiguous},
	} {
		fsys := newFS(t, files{"f": c.old})
		parsed := gittest.Parse(t, `{"operation": {"type": "update_file", "path": "f", "diff": `+quoted(c.chunks)+"}}")
		_, err := patch.Apply(t.Context(), fsys, parsed, patch.Options{})
		gittest.Equal(t, c.name, firstError(t, err).Code, c.code)
		gittest.Same(t, c.name, contentsOf(t, fsys), files{"f": c.want})
	}
}
