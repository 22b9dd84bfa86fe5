package main

import (
	"fmt"
	"regexp"
	"testing"

	"git-codex-patch/gitfs/gittest"
)

func oneEdit(t *testing.T) *gittest.Repo {
	gittest.Install(t)
	return gittest.New(t, gittest.Files{
		"f":               "one\n",
		"../change.patch": gittest.Envelope(gittest.Replace("f", "one", "1")),
	})
}

func TestAnOrdinaryCommitStartsGitOnlyToMoveTheBranch(t *testing.T) {
	r := oneEdit(t)
	r.Shell("GIT_TRACE=$PWD/../trace git-codex-patch apply -q -m Subject ../change.patch")
	started := regexp.MustCompile(`built-in: git \S+`).FindAllString(r.Read("../trace"), -1)
	gittest.Equal(t, "what was started", fmt.Sprint(started), "[built-in: git update-ref]")
}

func TestACommitHasGitsLocalZone(t *testing.T) {
	zones := []string{
		"unset TZ", "TZ=Asia/Kolkata", "TZ=America/St_Johns", "TZ=:Asia/Tokyo", "TZ=XYZ-3", "TZ=", "TZ=No/Where",
	}
	for _, zone := range zones {
		r := oneEdit(t)
		offsetsAfter := func(commit string) string {
			const show = "git log -1 --date=format:%z --format='%ad %cd'"
			return r.Shell(zone + "; unset GIT_AUTHOR_DATE GIT_COMMITTER_DATE; " + commit + "; " + show)
		}
		got := offsetsAfter("git codex-patch apply -q -m Subject ../change.patch")
		want := offsetsAfter("git commit -q --allow-empty -m Subject")
		gittest.Equal(t, zone, got, want)
	}
}
