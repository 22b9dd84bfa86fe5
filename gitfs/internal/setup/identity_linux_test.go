package setup

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/gitfs/internal/git"
)

func TestIdentityIsGitsOrIsLeftToGit(t *testing.T) {
	const fromConfig = "git config user.name 'Zoë  O’Neil'; git config user.email zoe@example.com; "
	unset := []string{"GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL"}
	known := []situation{
		{name: "from the environment", script: fromConfig},
		{name: "from the configuration", script: fromConfig, env: unset},
		{name: "from the role's own key", script: fromConfig + "git config author.name Other; git config author.email ''", env: unset},
		{name: "now", env: []string{"GIT_AUTHOR_DATE"}},
	}
	for _, date := range []string{"@1700000000 -0030", "1700000000 +1400", "1700000000 -0000", "2024-02-29T23:59:59Z", "2001-01-01T00:00:00+05:45"} {
		known = append(known, situation{name: date, env: []string{"GIT_AUTHOR_DATE=" + date}})
	}
	for _, s := range known {
		t.Run(s.name, func(t *testing.T) {
			r := gittest.Repo{TB: t, Dir: s.enter(t)}
			want := strings.TrimSpace(r.Git("var", "GIT_AUTHOR_IDENT"))
			seconds, err := strconv.ParseInt(want[strings.Index(want, "> ")+2:len(want)-len(" +0000")], 10, 64)
			gittest.Must(t, err)
			_, settings, err := Find(t.Context(), r.Dir)
			gittest.Must(t, err)
			got, ok := settings.Identity("AUTHOR", time.Unix(seconds, 0))
			gittest.Equal(t, "known without git", ok, true)
			gittest.Equal(t, "the identity", got, want)
		})
	}
	for _, variables := range []string{
		"GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL=", "GIT_AUTHOR_NAME=Name Jr.", "GIT_AUTHOR_NAME=a<b", "GIT_AUTHOR_EMAIL= a@example.com",
		"GIT_AUTHOR_DATE=yesterday", "GIT_AUTHOR_DATE=20240101 +0000", "GIT_AUTHOR_DATE=2024-01-01 10:00", "GIT_AUTHOR_DATE=1700000000 +2400",
		"GIT_AUTHOR_DATE|TZ=EST5EDT,M3.2.0,M11.1.0", "GIT_AUTHOR_DATE|TZ=UTC-3",
	} {
		t.Run(variables, func(t *testing.T) {
			setVariables(t, "", strings.Split(variables, "|"))
			_, ok := git.Config{}.Identity("AUTHOR", time.Now())
			gittest.Equal(t, "known without git", ok, false)
		})
	}
}
