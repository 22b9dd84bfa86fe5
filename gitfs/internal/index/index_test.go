package index

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/osfile"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func configOf(r *gittest.Repo) Options {
	return Options{
		Git: git.Client{Dir: r.Dir}, Location: git.Location{Top: r.Dir, IndexFile: r.Path(".git/index")},
		Scratch: func() (string, error) { return r.TempDir(), nil },
	}
}

func TestSpliceKeepsTheCacheTreeOfOtherFolders(t *testing.T) {
	r := gittest.New(t, gittest.Files{"a/b/f": "1", "a/c/f": "2", "d/f": "3"})
	config := configOf(r)
	index, err := config.open(true)
	gittest.Must(t, err)
	defer index.Close()
	gittest.Must(t, index.Write(t.Context(), r.Path(".git/draft"), nil, []git.Update{{Path: "a/b/f"}}))
	gittest.Must(t, os.Rename(r.Path(".git/draft"), config.Location.IndexFile))
	_, tree, _ := strings.Cut(r.Read(".git/index"), "TREE")
	for _, node := range []string{"\x00-1 2\n", "a\x00-1 2\n", "b\x00-1 0\n", "c\x001 0\n", "d\x001 0\n"} {
		gittest.Equal(t, fmt.Sprintf("whether the cache tree has %q", node), strings.Contains(tree, node), true)
	}
	gittest.Equal(t, "the tree", r.Shell("git ls-tree -r --name-only $(git write-tree)"), "a/c/f\nd/f\n")
}

func TestALargeIndexIsRightWhateverWasAnticipated(t *testing.T) {
	r := gittest.New(t, gittest.Files{"file": "text\n"})
	entry := &git.Entry{Mode: filemode.Regular, ID: strings.TrimSpace(r.Git("rev-parse", ":file"))}
	r.Shell(`seq 10000 49999 | awk '{print "100644 ` + entry.ID + `\tfolder/" $0}' | git update-index --index-info; git write-tree; cp .git/index ../index`)
	changed := &git.Entry{Mode: filemode.Executable, ID: entry.ID}
	candidates := [][]git.Update{
		{{Path: "folder/20000", Entry: changed}}, {{Path: "folder/40000", Entry: changed}},
		{{Path: "folder/30000"}}, {{Path: "folder/45000"}, {Path: "folder/30000x", Entry: entry}},
	}
	for _, updates := range candidates {
		r.Shell("cp ../index .git/index")
		gittest.Must(t, configOf(r).Git.SetEntries(t.Context(), git.SHA1, updates))
		want := r.Git("write-tree")
		for _, anticipated := range candidates {
			r.Shell("cp ../index .git/index")
			index, err := configOf(r).open(true)
			gittest.Must(t, err)
			index.Anticipate(anticipated)
			gittest.Must(t, index.Write(t.Context(), r.Path(".git/draft"), nil, updates))
			index.Close()
			// Only fsck checks the checksum.
			gittest.Equal(t, "the tree", r.Shell("mv .git/draft .git/index; git fsck --no-dangling; git write-tree"), want)
		}
	}
}

func TestScanningAgreesWithGit(t *testing.T) {
	long := strings.Repeat("long/", 40) + "name"
	r := gittest.New(t, gittest.Files{"a/b": "1", "a/bc/d": "", "a.b": "2", long: "3", "m*": "4", "z": "5"})
	r.Shell("echo >n; git add -N n; rm n; git update-index --skip-worktree z; git update-index --assume-unchanged a/b")
	paths := []string{"a", "a.b/under", long, "m*", "n", "z", "absent"}
	for _, version := range []string{"3", "4"} {
		r.Git("update-index", "--index-version", version)
		file, err := osfile.OpenSnapshot(r.Path(".git/index"))
		gittest.Must(t, err)
		scanned, ok := scanIndex(configOf(r), file)
		gittest.Equal(t, "whether it can be read", ok, true)
		var answers []string
		for _, index := range []state{scanned, &gitIndex{Options: configOf(r)}} {
			entries, err := index.Entries(t.Context(), paths)
			gittest.Must(t, err)
			gittest.Equal(t, "the number of entries", len(entries), 7)
			encoded, err := json.Marshal(entries)
			gittest.Must(t, err)
			answers = append(answers, string(encoded))
			for dir, want := range map[string]string{"": "[a.b a long m* n z]", "a": "[b bc]", "absent": "[]"} {
				names, err := index.Names(t.Context(), dir)
				gittest.Must(t, err)
				gittest.Equal(t, "the names in "+dir, fmt.Sprint(names), want)
			}
		}
		gittest.Equal(t, "version "+version, answers[0], answers[1])
		file.Close()
	}
}

// FuzzSplice checks that whatever the scanner accepts splices into something it accepts again.
func FuzzSplice(f *testing.F) {
	r := gittest.New(f, gittest.Files{"a/b": "1", "a.b": "2", "c": "3"})
	f.Add([]byte(r.Read(".git/index")), "a/b", "a/c")
	r.Shell("echo >n; git add -N n; git update-index --skip-worktree c")
	f.Add([]byte(r.Read(".git/index")), "c", "n")
	r.Git("update-index", "--index-version=4", "--untracked-cache")
	f.Add([]byte(r.Read(".git/index")), "a", "c")
	info, err := os.Stat(r.Path(".git/index"))
	gittest.Must(f, err)
	config := Options{Location: git.Location{Top: filepath.Join(f.TempDir(), "absent")}}

	f.Fuzz(func(t *testing.T, data []byte, removed, added string) {
		index, ok := scanData(config, nil, data, info)
		if !ok || removed == added || strings.Contains(added, "\x00") || len(added) >= nameLengthMask {
			return
		}
		_, err := index.Entries(t.Context(), []string{removed, added})
		gittest.Must(t, err)
		if !index.spliceable {
			return
		}
		entry := &git.Entry{Mode: filemode.Regular, ID: strings.Repeat("ab", hashSize)}
		pieces, err := index.splice([]git.Update{{Path: removed}, {Path: added, Entry: entry}})
		gittest.Must(t, err)
		var spliced []byte
		for _, piece := range pieces {
			spliced = append(spliced, piece...)
		}
		again, ok := scanData(config, nil, append(spliced, make([]byte, hashSize)...), info)
		gittest.Equal(t, "whether the result is an index", ok, true)
		found := false
		for i := range again.count() {
			found = found || string(again.entry(i).name()) == added && again.entry(i).decode().Same(entry)
		}
		gittest.Equal(t, "whether it has the added entry", found, true)
	})
}
