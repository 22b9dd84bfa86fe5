package setup

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/gitfs/internal/git"
)

// secondsOf returns the time in "Name <email> 1700000000 +0000".
func secondsOf(t *testing.T, identity string) int64 {
	_, date, _ := strings.Cut(identity, "> ")
	secondsText, _, _ := strings.Cut(date, " ")
	seconds, err := strconv.ParseInt(secondsText, 10, 64)
	gittest.Must(t, err)
	return seconds
}

func TestAPlainIdentityIsGits(t *testing.T) {
	const user = "git config user.name 'Zoë  O’Neil'; git config user.email zoe@example.com; "
	const author = "git config author.name Other; git config author.email ''"
	unset := []string{"GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL"}
	situations := []situation{
		{name: "from the environment", script: user},
		{name: "from the configuration", script: user, env: unset},
		{name: "from the role's own key", script: user + author, env: unset},
		{name: "now", env: []string{"GIT_AUTHOR_DATE"}},
	}
	dates := []string{
		"@1700000000 -0030", "1700000000 +1400", "1700000000 -0000",
		"2024-02-29T23:59:59Z", "2001-01-01T00:00:00+05:45",
	}
	for _, date := range dates {
		situations = append(situations, situation{name: date, env: []string{"GIT_AUTHOR_DATE=" + date}})
	}
	for _, test := range situations {
		t.Run(test.name, func(t *testing.T) {
			r := gittest.Repo{TB: t, Dir: test.enter(t)}
			want := strings.TrimSpace(r.Git("var", "GIT_AUTHOR_IDENT"))
			_, config, err := Find(t.Context(), r.Dir)
			gittest.Must(t, err)
			got, ok := config.Identity("AUTHOR", time.Unix(secondsOf(t, want), 0))
			gittest.Equal(t, "known without git", ok, true)
			gittest.Equal(t, "the identity", got, want)
		})
	}
}

func TestAnyOtherIdentityIsLeftToGit(t *testing.T) {
	environments := [][]string{
		{"GIT_AUTHOR_NAME"},
		{"GIT_AUTHOR_EMAIL="},
		{"GIT_AUTHOR_NAME=Name Jr."},
		{"GIT_AUTHOR_NAME=a<b"},
		{"GIT_AUTHOR_EMAIL= a@example.com"},
		{"GIT_AUTHOR_DATE=yesterday"},
		{"GIT_AUTHOR_DATE=20240101 +0000"},
		{"GIT_AUTHOR_DATE=2024-01-01 10:00"},
		{"GIT_AUTHOR_DATE=1700000000 +2400"},
		{"GIT_AUTHOR_DATE", "TZ=EST5EDT,M3.2.0,M11.1.0"},
		{"GIT_AUTHOR_DATE", "TZ=UTC-3"},
	}
	for _, variables := range environments {
		t.Run(strings.Join(variables, " "), func(t *testing.T) {
			setVariables(t, "", variables)
			_, ok := git.Config{}.Identity("AUTHOR", time.Now())
			gittest.Equal(t, "known without git", ok, false)
		})
	}
}
