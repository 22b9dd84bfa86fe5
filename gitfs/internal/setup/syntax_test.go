package setup

import (
	"math/rand/v2"
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/gitfs/internal/git"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// part is a place in a configuration file, with the usual texts for it and the odd ones. Most of those are wrong.
type part struct {
	usual, odd []string
}

// pick takes an odd text one time in twenty.
func (p part) pick(random *rand.Rand) string {
	texts := p.usual
	if random.IntN(20) == 0 {
		texts = p.odd
	}
	return texts[random.IntN(len(texts))]
}

var (
	lineStart = part{
		usual: []string{"", "\t", "  ", "\n", "# note \\\n", " ; x = \"\n"},
		odd:   []string{"\uFEFF", "\v", "\f", "="},
	}
	header = part{
		usual: []string{"[a]", "[Core] ", `[a "Sub.b c"]`, `[a-1 ""]`, `[a "]#"]`},
		odd: []string{
			"[a.B]", `[a "x\"y"]`, "[a] k=v", `[a  "b"]`, "[]", "[a", `[a "]`, "[\u212a]", "[a] # c", "",
			"[ a ]", `[a"b"]`, `[a "b" ]`, `[a "b" ] #"]`, `[a "x\\y"]`, `[a "x\ty"]`,
		},
	}
	keyName = part{
		usual: []string{"k", "Key-2", "k \t"},
		odd:   []string{"1k", "k_", "a.k", "\u212a", "k #", ""},
	}
	valuePiece = part{
		usual: []string{
			"v", "é", "\xff", " ", "  ", "=", `""`, "\" q#;\t\"", `\n`, `\t`, `\b`, `\\`, `\"`, "\\\n", "#c", ";c", "'",
		},
		odd: []string{"\t", `"`, `\x`, `\`, "\r", "\v", "\f", "\x00"},
	}
	lineEnd = part{usual: []string{"\n"}, odd: []string{"", "\r\n"}}
)

func randomConfig(random *rand.Rand) string {
	var text strings.Builder
	for line := range 1 + random.IntN(4) {
		text.WriteString(lineStart.pick(random))
		if line == 0 || random.IntN(4) == 0 {
			text.WriteString(header.pick(random) + "\n")
		}
		text.WriteString(keyName.pick(random))
		if random.IntN(6) > 0 {
			text.WriteString("=")
			for range random.IntN(6) {
				text.WriteString(valuePiece.pick(random))
			}
		}
		text.WriteString(lineEnd.pick(random))
	}
	return text.String()
}

// agreesWithGit fails the test unless git reads text as parsed.
func agreesWithGit(t *testing.T, folder *gittest.Repo, text string, parsed git.Config) {
	t.Helper()
	folder.Write(gittest.Files{"config": text})
	listed, err := git.Client{Dir: folder.Dir}.ListConfig(t.Context())
	if err != nil {
		t.Fatalf("%q was parsed, but %v", text, err)
	}
	gittest.Same(t, text, gittest.Files(parsed), gittest.Files(listed))
}

// folderWithConfig returns a folder whose file "config" is all of git's configuration.
func folderWithConfig(t *testing.T) *gittest.Repo {
	folder := gittest.Folder(t)
	t.Setenv("GIT_CONFIG_GLOBAL", folder.Path("config"))
	t.Setenv("GIT_CONFIG_COUNT", "0")
	return folder
}

func TestPropertyWhatIsParsedIsWhatGitLists(t *testing.T) {
	folder := folderWithConfig(t)
	rounds := 10 * gittest.Rounds("ROUNDS", 50)
	parsed := 0
	for seed := range rounds {
		text := randomConfig(rand.New(rand.NewPCG(uint64(seed), 0)))
		config := git.Config{}
		if addSettings(config, text) {
			parsed++
			agreesWithGit(t, folder, text, config)
		}
	}
	t.Logf("%d of %d files were parsed", parsed, rounds)
	if parsed < rounds/3 {
		t.Fatal("that is too few")
	}
}

const everydayConfig = `[user]
	name = Zoë O'Neil
	email = zoe@example.com ; at work
[core]
	editor = "code --wait"
	autocrlf
	pager =
[remote "origin"]
	url = git@example.com:team/project.git
	fetch = +refs/heads/*:refs/remotes/origin/*
[branch "feature/Login-2.0"]
	remote = origin
	merge = refs/heads/feature/Login-2.0
[url "ssh://git@example.com/"]
	insteadOf = https://example.com/
[alias]
	lg = log --graph --pretty=format:'%Cred%h%Creset -%C(yellow)%d%Creset %s' # with a comment
	wip = "!f() { git add -A; git commit -m \"wip: $1\"; }; f"
	sync = "!git fetch; \
		git rebase"
[filter "lfs"]
	clean = git-lfs clean -- %f
	smudge = git-lfs smudge -- %f
	process = git-lfs filter-process
	required = true
[filter "git-crypt"]
	clean = \"git-crypt\" clean
`

func TestAnEverydayConfigurationNeedsNoGit(t *testing.T) {
	config := git.Config{}
	gittest.Equal(t, "read without git", addSettings(config, everydayConfig), true)
	agreesWithGit(t, folderWithConfig(t), everydayConfig, config)
}
