package setup

import (
	"math/rand/v2"
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func randomConfig(random *rand.Rand) string {
	// One time in twenty a part is odd, and most of those are wrong.
	pick := func(usual []string, odd ...string) string {
		if random.IntN(20) == 0 {
			usual = odd
		}
		return usual[random.IntN(len(usual))]
	}
	var text strings.Builder
	for line := range 1 + random.IntN(4) {
		text.WriteString(pick([]string{"", "\t", "  ", "\n", "# note \\\n", " ; x = \"\n"}, "\uFEFF", "\v", "\f", "="))
		if line == 0 || random.IntN(4) == 0 {
			text.WriteString(pick([]string{"[a]", "[Core] ", `[a "Sub.b c"]`, `[a-1 ""]`, `[a "]#"]`},
				"[a.B]", `[a "x\"y"]`, "[a] k=v", `[a  "b"]`, "[]", "[a", `[a "]`, "[\u212a]", "[a] # c", "") + "\n")
		}
		text.WriteString(pick([]string{"k", "Key-2", "k \t"}, "1k", "k_", "a.k", "\u212a", "k #", ""))
		if random.IntN(6) > 0 {
			text.WriteString("=")
			for range random.IntN(6) {
				text.WriteString(pick([]string{"v", "é", "\xff", " ", "  ", "=", `""`, `" q#;	"`, `\n`, `\t`, `\b`, `\\`, `\"`, "\\\n", "#c", ";c", "'"},
					"\t", `"`, `\x`, `\`, "\r", "\v", "\f", "\x00"))
			}
		}
		text.WriteString(pick([]string{"\n"}, "", "\r\n"))
	}
	return text.String()
}

func TestPropertyWhatIsParsedIsWhatGitLists(t *testing.T) {
	folder := gittest.Folder(t)
	t.Setenv("GIT_CONFIG_GLOBAL", folder.Path("config"))
	t.Setenv("GIT_CONFIG_COUNT", "0")
	rounds, parsed := 10*gittest.Rounds("ROUNDS", 50), 0
	for seed := range rounds {
		text, got := randomConfig(rand.New(rand.NewPCG(uint64(seed), 0))), scopes{}
		if !got.parse(text) {
			continue
		}
		parsed++
		folder.Write(gittest.Files{"config": text})
		_, want, err := askGit(t.Context(), folder.Dir)
		if err != nil {
			t.Fatalf("%q was parsed, but %v", text, err)
		}
		gittest.Same(t, text, gittest.Files(got), gittest.Files(want))
	}
	if parsed < rounds/3 {
		t.Fatalf("only %d of %d files were parsed", parsed, rounds)
	}
}
