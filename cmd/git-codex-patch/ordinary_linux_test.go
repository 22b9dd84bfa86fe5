package main

import (
	"fmt"
	"regexp"
	"testing"

	"git-codex-patch/gitfs/gittest"
)

func oneEdit(t *testing.T) *gittest.Repo {
	gittest.Install(t)
	return gittest.New(t, gittest.Files{"f": "one\n", "../change.patch": gittest.Envelope(gittest.Replace("f", "one", "1"))})
}

func TestAnOrdinaryCommitStartsGitOnlyToMoveTheBranch(t *testing.T) {
	trace := oneEdit(t).Shell("GIT_TRACE=$PWD/../trace git-codex-patch apply -q -m Subject ../change.patch; cat ../trace")
	started := regexp.MustCompile(`built-in: git \S+`).FindAllString(trace, -1)
	gittest.Equal(t, "what was started", fmt.Sprint(started), "[built-in: git update-ref]")
}

func TestACommitHasGitsLocalZone(t *testing.T) {
	for _, zone := range []string{"unset TZ", "TZ=Asia/Kolkata", "TZ=America/St_Johns", "TZ=:Asia/Tokyo", "TZ=XYZ-3", "TZ=", "TZ=No/Where"} {
		r := oneEdit(t)
		environment, show := zone+"; unset GIT_AUTHOR_DATE GIT_COMMITTER_DATE; ", "; git log -1 --date=format:%z --format='%ad %cd'"
		got := r.Shell(environment + "git codex-patch apply -q -m Subject ../change.patch" + show)
		gittest.Equal(t, zone, got, r.Shell(environment+"git commit -q --allow-empty -m Subject"+show))
	}
}
