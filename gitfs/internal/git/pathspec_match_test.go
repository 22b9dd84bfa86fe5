package git_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/gitfs/internal/git"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// matching returns the sorted matches, with a space between them.
func matching(r *gittest.Repo, format git.ObjectFormat, prefix string, pathspecs, paths []string) (string, error) {
	client := git.Client{Dir: r.Dir}
	config, err := client.ListConfig(r.Context())
	gittest.Must(r, err)
	matched, err := client.MatchPathspecs(r.Context(), format, config, r.TempDir(), prefix, pathspecs, paths)
	return strings.Join(slices.Sorted(maps.Keys(matched)), " "), err
}

func TestPathspecsMatchAsInGit(t *testing.T) {
	r := gittest.New(t, gittest.Files{"src/kept": "x\n"})
	paths := []string{"a/b/c", "a", "a/b", "README", "src/x.go", "src/deep/y.go", "src/*", "caf\xe9"}
	cases := []struct{ prefix, pathspecs, want string }{
		{"", "a", "a a/b a/b/c"},
		{"", "a/b/", "a/b/c"},
		{"", "*.go", "src/deep/y.go src/x.go"},
		{"", ":(glob)src/*.go", "src/x.go"},
		{"", ":(literal)src/*", "src/*"},
		{"", ":(icase)readme caf\xe9", "README caf\xe9"},
		{"", "absent -x", ""},
		{"src", "", "README a a/b a/b/c caf\xe9 src/* src/deep/y.go src/x.go"},
		{"src", ". :!deep", "src/* src/x.go"},
		{"src", ":!. :!../a", "README caf\xe9"},
		{"src", ":!deep :!../a", "README caf\xe9 src/* src/x.go"},
		{"src", ":/README ../a/b", "README a/b a/b/c"},
		{"src", r.Path("README"), "README"},
	}
	for _, test := range cases {
		got, err := matching(r, git.SHA1, test.prefix, strings.Fields(test.pathspecs), paths)
		gittest.Must(t, err)
		gittest.Equal(t, test.pathspecs+" in "+test.prefix, got, test.want)
	}
}

func TestBadPathspecIsReportedInGitsWords(t *testing.T) {
	r := gittest.New(t, gittest.Files{"f": "x\n"})
	for pathspec, says := range map[string]string{"../out": "outside repository", ":(odd)f": "pathspec magic", "": "empty string"} {
		_, err := matching(r, git.SHA1, "", []string{pathspec}, nil)
		if err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q: got %v, want it to say %q", pathspec, err, says)
		}
	}
}

func TestMatchingLeavesASparseRepositoryAsItIs(t *testing.T) {
	r := gittest.New(t, gittest.Files{"in/f": "x\n", "out/f": "x\n"}, "--object-format=sha256")
	r.Shell(`git sparse-checkout set --sparse-index in; git config core.splitIndex true; mkdir -p .git/hooks
		printf '#!/bin/sh\n: >.git/hook-ran\n' >.git/hooks/post-index-change; chmod +x .git/hooks/post-index-change`)
	const listGitDir = "find .git -type f | sort | xargs cksum"
	before := r.Shell(listGitDir)
	got, err := matching(r, git.SHA256, "in", []string{"../out"}, []string{"in/f", "out/f", "out/new"})
	gittest.Must(t, err)
	gittest.Equal(t, "the matches", got, "out/f out/new")
	gittest.Equal(t, "the git directory", r.Shell(listGitDir), before)
}
