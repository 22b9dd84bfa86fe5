package index

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/osfile"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func optionsOf(r *gittest.Repo) Options {
	return Options{
		Git:      git.Client{Dir: r.Dir},
		Location: git.Location{Top: r.Dir, IndexFile: r.Path(".git/index")},
		Scratch:  func() (string, error) { return r.TempDir(), nil },
	}
}

// update makes the updates in r's index, after it has announced anticipated.
func update(r *gittest.Repo, anticipated, updates []git.Update) {
	r.Helper()
	updateWith(r, optionsOf(r), anticipated, updates)
}

func updateWith(r *gittest.Repo, opts Options, anticipated, updates []git.Update) {
	r.Helper()
	file := Open(opts)
	defer file.Close()
	seen, err := file.View(r.Context(), git.PathsOf(updates))
	gittest.Must(r, err)
	file.Anticipate(anticipated)
	gittest.Must(r, file.Update(r.Context(), seen, updates))
}

func TestSpliceKeepsTheCacheTreeOfOtherFolders(t *testing.T) {
	r := gittest.New(t, gittest.Files{"a/b/f": "1", "a/c/f": "2", "d/f": "3"})
	update(r, nil, []git.Update{{Path: "a/b/f"}})

	_, cacheTree, _ := strings.Cut(r.Read(".git/index"), cacheTreeSignature)
	for _, folder := range []string{"\x00-1 2\n", "a\x00-1 2\n", "b\x00-1 0\n", "c\x001 0\n", "d\x001 0\n"} {
		gittest.Equal(t, fmt.Sprintf("whether the cache tree has %q", folder), strings.Contains(cacheTree, folder), true)
	}
	gittest.Equal(t, "the tree", r.Shell("git ls-tree -r --name-only $(git write-tree)"), "a/c/f\nd/f\n")
}

func TestALargeIndexIsRightWhateverWasAnticipated(t *testing.T) {
	r := gittest.New(t, gittest.Files{"file": "text\n"})
	id := strings.TrimSpace(r.Git("rev-parse", ":file"))
	r.Shell(`seq 10000 49999 | awk '{print "100644 ` + id + `\tfolder/" $0}' | git update-index --index-info`)
	r.Shell("git write-tree; cp .git/index ../index")

	regular := &git.Entry{Mode: filemode.Regular, ID: id}
	executable := &git.Entry{Mode: filemode.Executable, ID: id}
	candidates := [][]git.Update{
		{{Path: "folder/20000", Entry: executable}},
		{{Path: "folder/40000", Entry: executable}},
		{{Path: "folder/30000"}},
		{{Path: "folder/45000"}, {Path: "folder/30000x", Entry: regular}},
	}
	for _, updates := range candidates {
		r.Shell("cp ../index .git/index")
		gittest.Must(t, optionsOf(r).Git.SetEntries(t.Context(), git.SHA1, updates))
		want := r.Git("write-tree")
		for _, anticipated := range candidates {
			r.Shell("cp ../index .git/index")
			update(r, anticipated, updates)
			// Only fsck checks the checksum.
			gittest.Equal(t, "the tree", r.Shell("git fsck --no-dangling; git write-tree"), want)
		}
	}
}

func TestScanningAgreesWithGit(t *testing.T) {
	long := strings.Repeat("long/", 40) + "name"
	r := gittest.New(t, gittest.Files{"a/b": "1", "a/bc/d": "", "a.b": "2", long: "3", "m*": "4", "z": "5"})
	r.Shell("echo >n; git add -N n; rm n")
	r.Shell("git update-index --skip-worktree z; git update-index --assume-unchanged a/b")
	paths := []string{"a", "a.b/under", long, "m*", "n", "z", "absent"}
	namesByFolder := map[string]string{"": "[a.b a long m* n z]", "a": "[b bc]", "absent": "[]"}

	// ask checks what it can by itself, and returns the entries for comparison.
	ask := func(asked reader) string {
		for dir, want := range namesByFolder {
			names, err := asked.names(t.Context(), dir)
			gittest.Must(t, err)
			gittest.Equal(t, "the names in "+dir, fmt.Sprint(names), want)
		}
		entries, err := asked.entries(t.Context(), paths)
		gittest.Must(t, err)
		gittest.Equal(t, "the number of entries", len(entries), 7)
		encoded, err := json.Marshal(entries)
		gittest.Must(t, err)
		return string(encoded)
	}
	for _, format := range []string{"3", "4"} {
		r.Git("update-index", "--index-version", format)
		file, err := osfile.OpenSnapshot(r.Path(".git/index"))
		gittest.Must(t, err)
		scanned, ok := scan(file.Data(), file.Info(), git.SHA1)
		gittest.Equal(t, "whether it can be read", ok, true)
		gittest.Equal(t, "version "+format, ask(scanned), ask(&gitReader{client: optionsOf(r).Git}))
		file.Close()
	}
}
