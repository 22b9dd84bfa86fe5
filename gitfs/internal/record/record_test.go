package record

import (
	"fmt"
	"io/fs"
	"os"
	"testing"
	"time"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
	"git-codex-patch/patch/fsfile"
)

func TestAnyNameAndModeSurvive(t *testing.T) {
	journal := Journal(t.TempDir())
	const name = "caf\xe9 \"\\\n"
	const mode = fs.ModeSetgid | fs.ModeSticky | 0o751
	saved := &Record{Label: name, Model: name}
	saved.SetFiles([]patch.Transition{{Path: name, Before: fsfile.New(mode, []byte("old"))}})
	gittest.Must(t, journal.Add(saved))
	read, err := journal.Find(1)
	gittest.Must(t, err)
	transitions, err := read.Transitions(make([]*fsfile.File, len(read.Files)))
	gittest.Must(t, err)
	gittest.Equal(t, "the name", transitions[0].Path, name)
	gittest.Equal(t, "the label", read.Label, name)
	gittest.Equal(t, "the model", read.Model, name)
	gittest.Equal(t, "the mode", transitions[0].Before.Mode, mode)
}

func TestIDsRiseAcrossFoldersAndExpiry(t *testing.T) {
	journal := Journal(t.TempDir())
	old := time.Now().Add(-retention - gatheringTime)
	for id := 1; id <= perFolder+2; id++ {
		rec := &Record{}
		gittest.Must(t, journal.Add(rec))
		journal.Expire()
		gittest.Equal(t, "the id", rec.ID, id)
		if id <= perFolder {
			gittest.Must(t, os.Chtimes(rec.name, old, old))
		}
	}
	var ids []int
	for ref := range journal.Refs() {
		ids = append(ids, ref.ID)
	}
	gittest.Equal(t, "the records left", fmt.Sprint(ids), "[258 257]")
}

// A torn frame that ends just behind a stored record must not pass that one's description off as its own.
func TestTornFrameIsPassedOverWhereverItEnds(t *testing.T) {
	journal := Journal(t.TempDir())
	inner := addEdit(t, journal, "", "inner\n")
	innerFile, err := os.ReadFile(inner.name)
	gittest.Must(t, err)
	rec := addEdit(t, journal, "old\n", "new\n")
	firstFrameEnd := rec.size
	rec.AddHooked(rec.ID, "f", nil, fsfile.New(0o644, innerFile))
	gittest.Must(t, rec.Save())
	for size := rec.size - 1; size >= firstFrameEnd; size-- {
		gittest.Must(t, os.Truncate(rec.name, size))
		read := find(t, journal, rec.ID)
		gittest.Equal(t, "the hooks", len(read.Hooked), 0)
		gittest.Equal(t, "the new text", textOf(t, read, read.Files[0].After), "new\n")
	}
}

func TestTurnsAreNumberedOnceAndForAll(t *testing.T) {
	journal := Journal(t.TempDir())
	var numbers []int
	for _, key := range []string{"a", "", "b", "a", "c", "b"} {
		number, err := journal.Turn(key)
		gittest.Must(t, err)
		numbers = append(numbers, number)
		gittest.Must(t, os.RemoveAll(journal.records()))
		addEdit(t, journal, "", "x\n")
	}
	gittest.Equal(t, "the numbers", fmt.Sprint(numbers), "[1 0 2 1 3 2]")
}

// BenchmarkRead is what status pays for each record: its description, and then its edits.
func BenchmarkRead(b *testing.B) {
	for name, lines := range map[string]int{"small": 100, "chained": largeLines} {
		journal := Journal(b.TempDir())
		addVersions(b, journal, newDraft(lines), 64)
		rec := find(b, journal, 64)
		gittest.Must(b, rec.Save()) // staging adds a frame
		ref := Ref{ID: rec.ID, journal: journal, name: rec.name}
		b.Run(name+"/description", func(b *testing.B) {
			for b.Loop() {
				_, err := ref.Read()
				gittest.Must(b, err)
			}
		})
		b.Run(name+"/runs", func(b *testing.B) {
			for b.Loop() {
				_, _, err := rec.Runs(rec.Files[0].Before, rec.Files[0].After)
				gittest.Must(b, err)
			}
		})
	}
}
