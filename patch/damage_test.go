package patch_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
)

func TestDamageIsNotWritten(t *testing.T) {
	runEdits(t, patch.Options{}, []editCase{
		{"non-breaking spaces", "  a = 1|", "-\u00a0\u00a0a = 1|+\u00a0\u00a0a =\u00a02|", "  a = 2|", ""},
		{"curly quotes", `f("a")|`, "-f(\u201ca\u201d)|+f(\u201cb\u201d, \u2018c\u2019)|", `f("b", 'c')|`, ""},
		{"right padding", "a|", "-a     |+bc    |", "bc|", ""},
		{"a space after the sign", "a|  b|", "  a|-   b|+   c|", "a|  c|", ""},
		{"shown by another chunk", `f("a")|x|`, "-f(\u201ca\u201d)|@@|-x|+g(\u201cb\u201d)|", `g("b")|`, ""},

		{"curly quotes that nothing shows to be damage", `f("a")|`, "-f(\"a\")|+f(\"\u201ca\u201d\")|", "f(\"\u201ca\u201d\")|", ""},
		{"curly quotes that the file has", "\u201ca\u201d|", "-\"a\"|+\u201cb\u201d|", "\u201cb\u201d|", ""},
		{"a line break in Markdown", "a|b|", "-a |+c  | b|+longer line|", "c  |b|longer line|", ""},
		{"a character that is both damage and the file's", "a\u00a0b|c d|", " a\u00a0b|-c\u00a0d|+e\u00a0f|", "", patch.CodeAmbiguous},
	})
	runEdits(t, patch.Options{Compat: true}, []editCase{
		{"compat writes it, as Codex does", `f("a")|`, "-f(\u201ca\u201d)|+f(\u201cb\u201d)|", "f(\u201cb\u201d)|", ""},
	})
}

// eachLine returns a damage that changes every line of a patch, or with bodyOnly, all but its markers and chunk headers.
func eachLine(bodyOnly bool, change func(line string) string) func(string) string {
	return func(text string) (damaged string) {
		for line := range strings.Lines(text) {
			line = strings.TrimSuffix(line, "\n")
			if isBody := strings.ContainsAny(line[:1], " +-"); isBody || !bodyOnly {
				line = change(line)
			}
			damaged += line + "\n"
		}
		return damaged
	}
}

func curlQuotes(line string) string {
	for strings.Contains(line, `"`) {
		line = strings.Replace(line, `"`, "\u201c", 1)
		line = strings.Replace(line, `"`, "\u201d", 1)
	}
	return strings.ReplaceAll(line, "'", "\u2019")
}

// inString returns a damage that puts a patch in a string of some language, escaping each of special.
func inString(opening, closing, escape, special string) func(string) string {
	return func(text string) string {
		for _, char := range special {
			text = strings.ReplaceAll(text, string(char), escape+string(char))
		}
		return opening + text + closing
	}
}

// damages are what happens to a patch in chat windows, terminals and scripts.
var damages = map[string]func(string) string{
	"non-breaking spaces": eachLine(false, strings.NewReplacer(" ", "\u00a0").Replace),
	"non-breaking indentation": eachLine(true, func(line string) string {
		return line[:1] + strings.ReplaceAll(line[1:], "  ", "\u00a0 ")
	}),
	"curly quotes":           eachLine(true, curlQuotes),
	"right padding":          eachLine(false, func(line string) string { return fmt.Sprintf("%-100s", line) }),
	"a space after the sign": eachLine(true, func(line string) string { return line[:1] + " " + line[1:] }),
	"escaped once more":      eachLine(true, strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace),
	"HTML entities":          eachLine(true, strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;").Replace),
	"a quoted mail":          eachLine(false, func(line string) string { return "> " + line }),
	"a shell argument":       inString(`apply_patch "`, "\"\n", `\`, "\\\"$`"),
	"single quotes": func(text string) string {
		return "apply_patch '" + strings.ReplaceAll(text, "'", `'\''`) + "'\n"
	},
	"a PowerShell here-string": inString("@\"\n", "\"@ | apply_patch\n", "`", "`$"),
	"a JavaScript template":    inString("await tools.apply_patch(`", "`);\n", `\`, "\\`$"),
	"a JavaScript string":      func(text string) string { return "text(await tools.apply_patch(" + quoted(text) + "));\n" },
	"a Python string":          inString(`apply_patch("""`, `""")`, `\`, `\"`),
}

// randomCodeLine is indented and has a string, as every damage needs something to show in.
func randomCodeLine(random *rand.Rand, name string) string {
	indent := strings.Repeat("    ", 1+random.IntN(3))
	rest := pick(random, "", `, '\n'`, ", a < b && c", ", `${HOME}`", ", $1", `, "\"", 'é'`, `, /\d+\\/`)
	return fmt.Sprintf("%s%s(\"text %d\"%s)\n", indent, name, random.Int(), rest)
}

// randomCodePatch returns a file, and a patch that edits it and may add another.
func randomCodePatch(random *rand.Rand) (old, text string) {
	lines := make([]string, 10+random.IntN(30))
	for i := range lines {
		lines[i] = randomCodeLine(random, "old")
	}
	edits := randomEdits(random, len(lines))
	for _, edit := range edits {
		for i := range edit.Lines {
			edit.Lines[i] = pick(random, randomCodeLine(random, "new"), randomCodeLine(random, "newer"), "\n")
		}
	}
	hunks := []string{gittest.Update("f", "", gittest.Chunks(lines, edits))}
	if random.IntN(2) == 0 {
		hunks = append(hunks, gittest.Add("g", randomCodeLine(random, "added")+"\n"+randomCodeLine(random, "added")))
	}
	return strings.Join(lines, ""), gittest.Envelope(hunks...)
}

func resultOf(t *testing.T, old, text string) (files, error) {
	fsys := newFS(t, files{"f": old})
	parsed, err := patch.Parse([]byte(text))
	if err == nil {
		_, err = patch.Apply(t.Context(), fsys, parsed, patch.Options{})
	}
	return contentsOf(t, fsys), err
}

func TestPropertyADamagedPatchWritesWhatItsCleanFormWould(t *testing.T) {
	rounds := gittest.Rounds("ROUNDS", 100)
	for name, damage := range damages {
		t.Run(name, func(t *testing.T) {
			applied := 0
			for seed := range rounds {
				old, clean := randomCodePatch(rand.New(rand.NewPCG(uint64(seed), 5)))
				want, err := resultOf(t, old, clean)
				gittest.Must(t, err)

				got, err := resultOf(t, old, damage(clean))
				if err == nil {
					applied++
				} else {
					want = files{"f": old}
				}
				gittest.Same(t, fmt.Sprintf("seed %d, with the patch\n%s", seed, damage(clean)), got, want)
			}
			// Entities are named and never decoded, since a page may well mean them.
			gittest.Equal(t, fmt.Sprint("whether most are applied, at ", applied), applied > rounds*9/10, name != "HTML entities")
		})
	}
}
