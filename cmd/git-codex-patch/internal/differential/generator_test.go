package differential

import (
	"math/rand/v2"
	"strings"

	"git-codex-patch/gitfs/gittest"
)

// vocabulary has few lines, alike at one tier of matching or another, so that every tier and tie is met.
var vocabulary = []string{
	"a", "b", "c", "a ", " a", "\tb", "", "", " ", "x - 'y'", "x \u2013 \u2018y\u2019",
	"\u00a0c", "é", "e\u0301", "\uFEFFa", "@@", "-a", "}",
}

// generator makes small files, and patches that nearly or just fit them.
type generator struct{ random *rand.Rand }

func newGenerator(seed int) generator { return generator{rand.New(rand.NewPCG(uint64(seed), 0))} }

func (g generator) below(limit int) int { return g.random.IntN(limit) }

func (g generator) oneIn(times int) bool { return g.below(times) == 0 }

func (g generator) pick(choices ...string) string { return choices[g.below(len(choices))] }

func (g generator) word() string { return g.pick(vocabulary...) }

// generate leaves out what docs/format.md lists as different even with --compat.
func (g generator) generate() (gittest.Files, string) {
	names := []string{"a", "b", "d/c"}
	files := gittest.Files{}
	lines := map[string][]string{}
	for _, name := range names {
		lines[name], files[name] = g.file()
	}
	var hunks []string
	for range 1 + g.below(2) {
		name := g.pick(names...)
		hunks = append(hunks, g.hunk(name, lines[name]))
	}
	patch := gittest.Envelope(hunks...)
	if g.oneIn(10) {
		patch = strings.ReplaceAll(patch, "\n", "\r\n")
	}
	return files, patch
}

// file has LF, CRLF or mixed line endings, and may lack the last one.
func (g generator) file() (lines []string, content string) {
	styles := [][]string{{"\n"}, {"\n"}, {"\r\n"}, {"\n", "\r\n", "\r"}}
	endings := styles[g.below(len(styles))]
	for range g.below(14) {
		line := g.word()
		lines = append(lines, line)
		content += line + g.pick(endings...)
	}
	if g.oneIn(4) {
		content = strings.TrimRight(content, "\r\n")
	}
	return lines, content
}

func (g generator) hunk(name string, lines []string) string {
	other := g.pick("a", "n", "e/n")
	switch {
	case g.oneIn(10):
		return gittest.Delete(name)
	case g.oneIn(9):
		return gittest.Add(other, g.word()+"\n"+g.word()+"\n")
	case g.oneIn(6) && other != name:
		return gittest.Update(name, other, g.chunks(lines))
	default:
		return gittest.Update(name, "", g.chunks(lines))
	}
}

// chunks walks down the file, and writes up to three chunks on the way.
func (g generator) chunks(lines []string) string {
	var out strings.Builder
	next := 0
	for range 1 + g.below(3) {
		next += g.below(3)
		if next < len(lines) && g.oneIn(4) && strings.Trim(lines[next], " @") != "" {
			out.WriteString("@@ " + strings.TrimSuffix(g.copied(lines[next]), "@@") + "\n")
			next++
		} else {
			out.WriteString("@@\n")
		}
		for range 1 + g.below(4) {
			prefix := g.pick("+", " ", "-")
			if prefix == "+" || next >= len(lines) {
				out.WriteString("+" + g.word() + "\n")
			} else {
				out.WriteString(prefix + g.copied(lines[next]) + "\n")
				next++
			}
		}
		// An empty last line may or may not be the file's own.
		if g.oneIn(6) {
			out.WriteString(g.pick("\n", "-\n", "\n+n\n", "\n+\n", "\n-\n"))
		}
		atEnd := next >= len(lines)
		if g.oneIn(12) || atEnd && g.oneIn(2) {
			out.WriteString("*** End of File\n")
		}
	}
	return out.String()
}

// copied is a line as a model might copy it.
func (g generator) copied(line string) string {
	switch g.below(30) {
	case 0:
		return g.word()
	case 1, 2:
		return strings.TrimSpace(line)
	case 3:
		return line + "  "
	default:
		return line
	}
}
