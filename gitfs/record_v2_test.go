package gitfs_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/gitfs/internal/record"
)

// Like that of version 1, the fixture is never regenerated.
func TestVersion2RecordsOpen(t *testing.T) {
	const applications = 4
	fixture := &gittest.Repo{TB: t, Dir: gittest.Source() + "/testdata/record-v2"}
	r := gittest.Folder(t)
	r.Shell(fixture.Read("repository.sh"))
	start := r.State()
	for n := 1; n <= applications; n++ {
		_, err := applyHunks(t, open(r), gitfs.ApplyOptions{}, gittest.Replace("f", fmt.Sprintf("10%d00", n), fmt.Sprint("edit ", n)))
		gittest.Must(t, err)
	}
	gittest.Must(t, os.RemoveAll(r.Path(".git/codex-patch")))
	gittest.Must(t, os.CopyFS(r.Path(".git/codex-patch"), os.DirFS(fixture.Path("codex-patch"))))
	r.Git("gc", "-q", "--prune=now")
	for range applications {
		_, err := open(r).Undo(t.Context(), gitfs.UndoOptions{})
		gittest.Must(t, err)
	}
	gittest.Same(t, "the repository", r.State(), start)
}

func sizeOfRecords(r *gittest.Repo) (size int64) {
	gittest.Must(r, filepath.WalkDir(r.Path(".git/codex-patch"), func(_ string, entry fs.DirEntry, err error) error {
		gittest.Must(r, err)
		info, err := entry.Info()
		gittest.Must(r, err)
		size += info.Size()
		return nil
	}))
	return size
}

func TestManyEditsToALargeFileTakeLittleSpace(t *testing.T) {
	const (
		edits = 16
		lines = 20_000
	)
	var text strings.Builder
	for n := range lines {
		fmt.Fprintf(&text, "line %d\n", n)
	}
	cases := map[string]struct{ noStage, startsDirty, editsByHand bool }{
		"staged":                     {},
		"not staged":                 {noStage: true},
		"with own unstaged edits":    {startsDirty: true},
		"with hand edits in between": {editsByHand: true},
	}
	for name, test := range cases {
		t.Run(name, func(t *testing.T) {
			r := gittest.New(t, files{"f": text.String()})
			if test.startsDirty {
				r.Write(files{"f": r.Read("f") + "mine\n"})
			}
			repo := open(r)
			var before files
			for n := range edits {
				if test.editsByHand {
					r.Write(files{"f": r.Read("f") + fmt.Sprintln("by hand", n)})
				}
				before = r.State()
				hunk := gittest.Replace("f", fmt.Sprint("line ", n*lines/edits), fmt.Sprint("edit ", n))
				_, err := applyHunks(t, repo, gitfs.ApplyOptions{NoStage: test.noStage}, hunk)
				gittest.Must(t, err)
			}
			r.Git("gc", "-q", "--prune=now")
			_, err := repo.Undo(t.Context(), gitfs.UndoOptions{})
			gittest.Must(t, err)
			gittest.Same(t, "after an undo", r.State(), before)
			if size := sizeOfRecords(r); size > int64(text.Len())*3/2 {
				t.Fatalf("the records of a file of %d bytes take %d", text.Len(), size)
			}
		})
	}
}

// originsOf lists the label, turn and model of each record, newest first.
func originsOf(r *gittest.Repo) (origins []string) {
	for rec, err := range record.Journal(r.Path(".git/codex-patch")).All() {
		gittest.Must(r, err)
		origins = append(origins, fmt.Sprintf("%q %d %s", rec.Label, rec.Turn, rec.Model))
	}
	return origins
}

func TestOriginIsRecorded(t *testing.T) {
	r := gittest.New(t, nil)
	origins := []gitfs.Origin{{Label: "\xff\x00\n", TurnKey: "a", Model: "m"}, {}, {TurnKey: "b"}, {TurnKey: "a"}}
	for i, origin := range origins {
		_, err := applyHunks(t, open(r), gitfs.ApplyOptions{Origin: origin}, gittest.Add(fmt.Sprint(i), "x\n"))
		gittest.Must(t, err)
	}
	gittest.Equal(t, "the origins", strings.Join(originsOf(r), "|"), `"" 1 |"" 2 |"" 0 |"\xff\x00\n" 1 m`)
}

func TestResumingKeepsTheLabelUnlessItHasOne(t *testing.T) {
	for label, want := range map[string]string{"": `"first" 0 `, "second": `"second" 0 `} {
		r := gittest.New(t, nil)
		_, err := applyHunks(t, open(r), gitfs.ApplyOptions{Origin: gitfs.Origin{Label: "first"}}, gittest.Add("a", "x\n")+gittest.Delete("absent"))
		gittest.Equal(t, "it stopped", err != nil, true)
		_, err = applyHunks(t, open(r), gitfs.ApplyOptions{Origin: gitfs.Origin{Label: label}}, gittest.Add("a", "x\n")+gittest.Add("b", "x\n"))
		gittest.Must(t, err)
		gittest.Equal(t, "the origin", originsOf(r)[0], want)
	}
}
