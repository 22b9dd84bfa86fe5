package patch_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
)

func TestNeverTwice(t *testing.T) {
	runEdits(t, patch.Options{}, []editCase{
		{"after its context", "a|n|", " a|+n|", "", patch.CodeAlreadyApplied},
		{"before its context", "n|a|", "+n| a|", "", patch.CodeAlreadyApplied},
		{"at an anchor", "a|n|b|", "@@ a|+n|", "", patch.CodeAlreadyApplied},
		{"appended", "a|n|", "+n|", "", patch.CodeAlreadyApplied},
		{"shifted", "  a|  n|", " a|+n|", "", patch.CodeAlreadyApplied},
		{"a line removed and added again", "a|n|", "-a|+a|+n|", "", patch.CodeAlreadyApplied},
		{"a line wrapped in a block", "try:|  a|", "-a|+try:|+  a|", "", patch.CodeAlreadyApplied},
		{"the added lines end as the context does", "a|}|n|}|", " a| }|+n|+}|", "", patch.CodeAlreadyApplied},
		{"without its final blank line, which it has added", "a|n||x|", "+n|+|+x| |", "", patch.CodeAlreadyApplied},
		{"shifted, and matching its own last line", "f|  }|    n|    }||", "@@ f| }|+  n|+  }| |", "", patch.CodeAlreadyApplied},
		{"a closing brace at another depth is new", "a|}|", " a|+  }|", "a|  }|}|", ""},
		{"the same lines further away are no bar", "a|n|x|y|b|", " b|+n|", "a|n|x|y|b|n|", ""},
		{"a chunk that changes nothing is context", "a|x|b|x|", "-b|+b|@@|-x|+y|", "a|x|b|y|", ""},
	})
	runEdits(t, patch.Options{Force: true}, []editCase{{"forced", "a|n|", " a|+n|", "a|n|n|", ""}})
}

// randomInsertion returns a chunk that adds lines to a file, written in one of the ways that models write it.
// One of the lines is marker. The others are like the file's, so that the result can be lined up with it in several ways.
func randomInsertion(random *rand.Rand, lines []string, marker string) string {
	added := []string{marker}
	for range random.IntN(4) {
		added = slices.Insert(added, random.IntN(len(added)+1), pick(random, lines...))
	}
	at := random.IntN(len(lines) + 1)
	first := max(0, at-random.IntN(4))
	above, below := lines[first:at], lines[at:min(len(lines), at+random.IntN(4))]

	chunk := "@@\n"
	if first > 0 && random.IntN(2) == 0 {
		chunk = "@@ " + lines[first-1] + "\n"
	}
	write := func(sign string, lines []string) {
		for _, line := range lines {
			chunk += sign + line + "\n"
		}
	}
	if rewritesContext := random.IntN(3) == 0; rewritesContext {
		write("-", slices.Concat(above, below))
		write("+", slices.Concat(above, added, below))
		return chunk
	}
	write(" ", above)
	write("+", added)
	write(" ", below)
	return chunk
}

func TestPropertyNoInsertionLandsTwiceAtOnePlace(t *testing.T) {
	const marker = "  inserted()"
	rounds := 10 * gittest.Rounds("ROUNDS", 300)
	refused := 0
	for seed := range rounds {
		random := rand.New(rand.NewPCG(uint64(seed), 4))
		lines := make([]string, 3+random.IntN(20))
		for i := range lines {
			lines[i] = pick(random, "", "}", "  }", "  again()", fmt.Sprint("line", i), fmt.Sprint("  deeper", i))
		}
		chunk := randomInsertion(random, lines, marker)
		parsed := gittest.Parse(t, gittest.Envelope(gittest.Update("f", "", chunk)))
		newline := pick(random, "\n", "\r\n")
		fsys := newFS(t, files{"f": strings.Join(lines, newline) + pick(random, newline, newline, "")})
		if _, err := patch.Apply(t.Context(), fsys, parsed, patch.Options{}); err != nil {
			continue
		}
		once := contentsOf(t, fsys)["f"]

		if _, err := patch.Apply(t.Context(), fsys, parsed, patch.Options{}); err != nil {
			refused++
			gittest.Equal(t, "the file after a refusal", contentsOf(t, fsys)["f"], once)
			continue
		}
		// An anchored chunk may have a further place. The two copies are then further apart than its added lines are long.
		twice := contentsOf(t, fsys)["f"]
		between := strings.Split(twice, strings.TrimSpace(marker))[1]
		if strings.Count(between, "\n") <= countNewLines(chunk) {
			t.Fatalf("seed %d: the chunk\n%sturned\n%s\ninto\n%s", seed, chunk, once, twice)
		}
	}
	gittest.Equal(t, "whether a fair share was applied once and then refused", refused > rounds/2, true)
}

func countNewLines(chunk string) int {
	return strings.Count(chunk, "\n+") - strings.Count(chunk, "\n-")
}
