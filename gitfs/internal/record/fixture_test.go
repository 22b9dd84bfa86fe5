package record

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
	"git-codex-patch/patch/fsfile"
)

func readFixture(t testing.TB, name string) []byte {
	data, err := os.ReadFile(gittest.Source() + "/testdata/" + name)
	gittest.Must(t, err)
	return data
}

// version2Journal is a copy of the fixture's.
func version2Journal(t testing.TB) Journal {
	dir := t.TempDir()
	gittest.Must(t, os.CopyFS(dir, os.DirFS(gittest.Source()+"/testdata/record-v2/codex-patch")))
	return Journal(dir)
}

func TestVersion1RecordStaysVersion1(t *testing.T) {
	journal := Journal(t.TempDir())
	gittest.Must(t, os.MkdirAll(journal.folderOf(1), 0o700))
	gittest.Must(t, os.WriteFile(journal.closedName(1), readFixture(t, "record-v1/record"), 0o600))
	rec := find(t, journal, 1)
	rec.AddHooked(1, "edited", fileOf("a\nb\n"), fileOf("a\nB\n"))
	gittest.Must(t, rec.Save())

	rec = find(t, journal, 1)
	gittest.Equal(t, "version 1", rec.isVersion1, true)
	for content := range rec.contents() {
		gittest.Equal(t, "the length of a chain", len(content.Blob.Chain), 0)
	}
	for file, want := range map[*File]string{rec.byPath()["edited"]: "[{2 4 two\n}]", rec.Hooked[0].File: "[{2 4 B\n}]"} {
		runs, _, err := rec.Runs(file.Before, file.After)
		gittest.Must(t, err)
		gittest.Equal(t, "the runs", fmt.Sprint(runs), want)
	}
}

func TestVersion2RecordsKeepTheirMeaning(t *testing.T) {
	journal := version2Journal(t)
	rec := find(t, journal, 4)
	gittest.Equal(t, "the origin", fmt.Sprintf("%q %d %s", rec.Label, rec.Turn, rec.Model), `"caf\xe9 \"4\"" 2 some-model`)
	gittest.Equal(t, "the bases", fmt.Sprint(rec.bases()), "map[1:true 3:true]")
	file := rec.Files[0]
	runs, _, err := rec.Runs(file.Before, file.After)
	gittest.Must(t, err)
	gittest.Equal(t, "the runs", fmt.Sprint(runs), "[{2397 2403 edit 4\n}]")
	gittest.Equal(t, "the new text is the user's too", strings.HasSuffix(textOf(t, rec, file.After), "unstaged\n"), true)
	gittest.Equal(t, "the staged one is not", strings.HasSuffix(textOf(t, rec, file.saved()), "unstaged\n"), false)

	turn, err := journal.Turn("second")
	gittest.Must(t, err)
	gittest.Equal(t, "the turn", turn, rec.Turn)
	next := addEdit(t, journal, textOf(t, rec, file.After), "")
	gittest.Equal(t, "the next version", next.Files[0].Before.Blob.Version, 4)
}

// FuzzRecord frames the description properly, so that mutations get past the checksum.
func FuzzRecord(f *testing.F) {
	for _, name := range []string{"record-v1/record", "record-v2/codex-patch/records/0/4"} {
		fixture := readFixture(f, name)
		f.Add(fixture, bytes.TrimSpace(fixture[bytes.LastIndex(fixture, []byte("\n{")):]))
	}
	journal := version2Journal(f)
	name := journal.closedName(4)
	first := find(f, journal, 1)
	large := textOf(f, first, first.Files[0].After)
	f.Fuzz(func(t *testing.T, start, description []byte) {
		content := fmt.Appendf(bytes.Clone(start), "0\n%d %s\n%s\n", len(description), crcText(description), description)
		rec, err := decode(bytes.NewReader(content), int64(len(content)))
		if err != nil {
			return
		}
		rec.name = name
		rec.journal = journal
		gittest.Must(t, os.WriteFile(name, content, 0o600))
		for file := range rec.allFiles() {
			_, _, _ = rec.Runs(file.Before, file.After) // it may fail, but not panic
		}
		// Whatever it holds, a later record that tries to build on it must be right.
		journal.addHints([]lineage{{"f", inWorktree}}, 4)
		later := addEdit(t, journal, large, large+"more\n")
		checkSides(t, journal, later.ID, [2]string{large, large + "more\n"})
		later.Discard()

		transitions, err := rec.Transitions(make([]*fsfile.File, len(rec.Files)))
		if err != nil {
			return
		}
		patch.NewDelta(transitions)
		gittest.Must(t, rec.Save())
		again, err := open(name)
		gittest.Must(t, err)
		gittest.Equal(t, "the paths after saving", fmt.Sprint(again.Paths()), fmt.Sprint(rec.Paths()))
	})
}

// FuzzDifference reads any bytes as a difference, and any two texts as the sides of one.
func FuzzDifference(f *testing.F) {
	f.Add("one\ntwo\nthree\n", "2\n0 4 0\n8 8 4\nnew\n")
	f.Add("a\r\nb", "a\nb\n")
	f.Fuzz(func(t *testing.T, one, other string) {
		old := fsfile.New(0, []byte(one))
		rebuilt := func(difference string) (string, error) {
			runs, err := decodeRuns(difference, old.Size())
			if err != nil {
				return "", err
			}
			text, err := withRuns(old, runs).Text()
			gittest.Must(t, err)
			return text, nil
		}
		_, _ = rebuilt(other) // it may be refused, but once accepted it can be read

		difference, err := differenceOf(old, fsfile.New(0, []byte(other))).Text()
		gittest.Must(t, err)
		text, err := rebuilt(difference)
		gittest.Must(t, err)
		gittest.Equal(t, "the text", text, other)
	})
}
