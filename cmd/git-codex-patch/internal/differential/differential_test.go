// Package differential compares --compat with Codex's own apply_patch. Run it with make differential.
package differential

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// Few lines, alike at one tier or another, so that every tier and tie is met.
var vocabulary = []string{"a", "b", "c", "a ", " a", "\tb", "", "", " ", "x - 'y'", "x \u2013 \u2018y\u2019", "\u00a0c", "é", "e\u0301", "\uFEFFa", "@@", "-a", "}"}

type generator struct{ *rand.Rand }

func (g generator) one(in int) bool { return g.IntN(in) == 0 }
func (g generator) word() string    { return vocabulary[g.IntN(len(vocabulary))] }

func (g generator) file() (lines []string, content string) {
	endings := [][]string{{"\n"}, {"\n"}, {"\r\n"}, {"\n", "\r\n", "\r"}}[g.IntN(4)]
	for range g.IntN(14) {
		lines = append(lines, g.word())
		content += lines[len(lines)-1] + endings[g.IntN(len(endings))]
	}
	if g.one(4) {
		content = strings.TrimRight(content, "\r\n")
	}
	return lines, content
}

// copied is a line as a model might copy it.
func (g generator) copied(line string) string {
	switch g.IntN(30) {
	case 0:
		return g.word()
	case 1, 2:
		return strings.TrimSpace(line)
	case 3:
		return line + "  "
	}
	return line
}

func (g generator) chunks(lines []string) string {
	var out strings.Builder
	at := 0
	for range 1 + g.IntN(3) {
		header := "@@\n"
		if at += g.IntN(3); at < len(lines) && g.one(4) && strings.Trim(lines[at], " @") != "" {
			header, at = "@@ "+strings.TrimSuffix(g.copied(lines[at]), "@@")+"\n", at+1
		}
		out.WriteString(header)
		for range 1 + g.IntN(4) {
			if kind := g.IntN(3); kind == 0 || at >= len(lines) {
				out.WriteString("+" + g.word() + "\n")
			} else {
				out.WriteString(" -"[kind-1:kind] + g.copied(lines[at]) + "\n")
				at++
			}
		}
		if g.one(6) {
			out.WriteString([]string{"\n", "-\n", "\n+n\n", "\n+\n", "\n-\n"}[g.IntN(5)])
		}
		if g.one(12) || at >= len(lines) && g.one(2) {
			out.WriteString("*** End of File\n")
		}
	}
	return out.String()
}

// generate leaves out what docs/format.md lists as different even with --compat.
func (g generator) generate() (gittest.Files, string) {
	names := []string{"a", "b", "d/c"}
	files, lines := gittest.Files{}, map[string][]string{}
	for _, name := range names {
		lines[name], files[name] = g.file()
	}
	var hunks []string
	for range 1 + g.IntN(2) {
		name := names[g.IntN(len(names))]
		switch other := []string{"a", "n", "e/n"}[g.IntN(3)]; {
		case g.one(10):
			hunks = append(hunks, gittest.Delete(name))
		case g.one(9):
			hunks = append(hunks, gittest.Add(other, g.word()+"\n"+g.word()+"\n"))
		case g.one(6) && other != name:
			hunks = append(hunks, gittest.Update(name, other, g.chunks(lines[name])))
		default:
			hunks = append(hunks, gittest.Update(name, "", g.chunks(lines[name])))
		}
	}
	patch := gittest.Envelope(hunks...)
	if g.one(10) {
		patch = strings.ReplaceAll(patch, "\n", "\r\n")
	}
	return files, patch
}

func TestCompatAgainstCodex(t *testing.T) {
	codex := os.Getenv("CODEX")
	if codex == "" {
		t.Skip("set CODEX to Codex's executable, under the name apply_patch")
	}
	gittest.Equal(t, "the name of $CODEX, which is the whole agent under any other", filepath.Base(codex), "apply_patch")
	gittest.Install(t)
	rounds, applied := gittest.Rounds("ROUNDS", 5000), 0
	for seed := range rounds {
		files, patch := generator{rand.New(rand.NewPCG(uint64(seed), 0))}.generate()
		outcome := func(t *testing.T, program string, args ...string) gittest.Files {
			r := gittest.Folder(t)
			r.Write(files)
			cmd := r.Command(program, args...)
			cmd.Stdin = strings.NewReader(patch)
			err := cmd.Run()
			tree := r.Tree()
			maps.DeleteFunc(tree, func(_, description string) bool { return description[0] == 'd' }) // Codex leaves emptied folders
			tree["(error)"] = fmt.Sprint(err)
			return tree
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			want := outcome(t, codex)
			if want["(error)"] == "<nil>" {
				applied++
			}
			gittest.Same(t, fmt.Sprintf("%q on %q", patch, files), outcome(t, "git-codex-patch", "apply", "--compat"), want)
		})
	}
	gittest.Equal(t, "whether Codex applied any patch", applied > 0, true)
	t.Logf("%d patches, of which Codex applied %d in full", rounds, applied)
}
