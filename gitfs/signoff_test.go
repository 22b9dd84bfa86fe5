package gitfs_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/gittest"
)

var (
	messageLines = []string{
		"", "", "", "Plain words.", "Key: value", "Key:value", "Key : value", "https://example.com/1", "Foo::bar() leaked", "TODO:", "  - item",
		"# comment", "Bug #42", "---", "(cherry picked from commit abc)", "Conflicts:", "\tfile", "Acked-by: Other <other@example.com>",
		"Signed-off-by: Other <other@example.com>", "Signed-off-by: Committer <committer@example.com>",
	}
	messageSettings = [][]string{
		nil, nil, {"trailer.ifMissing", "doNothing"}, {"trailer.ifExists", "replace"}, {"trailer.where", "start"}, {"trailer.separators", "#:"},
		{"trailer.ack.key", "Acked-by"}, {"commit.cleanup", "verbatim"}, {"commit.cleanup", "strip"}, {"core.commentChar", ";"},
	}
)

func TestPropertySignOffIsGits(t *testing.T) {
	eachSeed(t, 60, func(t *testing.T, seed int) {
		random := rand.New(rand.NewPCG(uint64(seed), 5))
		lines := []string{[]string{"Subject", "fix: subject"}[random.IntN(2)]}
		for range random.IntN(6) {
			lines = append(lines, messageLines[random.IntN(len(messageLines))])
		}
		message := strings.Join(lines, "\n")
		r := gittest.New(t, nil)
		setting := messageSettings[random.IntN(len(messageSettings))]
		if setting != nil {
			r.Git("config", setting[0], setting[1])
		}
		t.Logf("%q with %v", message, setting)
		opts := gitfs.ApplyOptions{Commit: &gitfs.CommitOptions{Message: message, Signoff: true}}
		_, err := applyHunks(t, open(r), opts, gittest.Add("f", ""))
		gittest.Must(t, err)
		got := r.Git("log", "-1", "--format=%B")
		r.Git("commit", "-q", "--allow-empty", "-s", "-m", message)
		gittest.Equal(t, "the message", got, r.Git("log", "-1", "--format=%B"))
	})
}
