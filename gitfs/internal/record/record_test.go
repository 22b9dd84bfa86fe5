package record

import (
	"bytes"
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
	saved := &Record{}
	saved.SetFiles([]patch.Transition{{Path: name, Before: fsfile.New(mode, []byte("old"))}})
	gittest.Must(t, journal.Add(saved))
	read, err := journal.Find(1)
	gittest.Must(t, err)
	transitions, err := read.Transitions(make([]*fsfile.File, len(read.Files)))
	gittest.Must(t, err)
	gittest.Equal(t, "the name", transitions[0].Path, name)
	gittest.Equal(t, "the mode", transitions[0].Before.Mode, mode)
}

func TestIDsRiseAcrossFoldersAndExpiry(t *testing.T) {
	journal := Journal(t.TempDir())
	old := time.Now().Add(-retention - time.Hour)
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

// FuzzRecord frames the description properly, so that mutations get past the checksum.
func FuzzRecord(f *testing.F) {
	fixture, err := os.ReadFile(gittest.Source() + "/testdata/record-v1/record")
	gittest.Must(f, err)
	lastDescription := bytes.TrimSpace(fixture[bytes.LastIndex(fixture, []byte("\n{")):])
	f.Add(fixture, lastDescription)
	name := f.TempDir() + "/record"
	f.Fuzz(func(t *testing.T, start, description []byte) {
		content := fmt.Appendf(bytes.Clone(start), "0\n%d %s\n%s\n", len(description), crcText(description), description)
		rec, err := decode(bytes.NewReader(content), int64(len(content)))
		if err != nil {
			return
		}
		rec.name = name
		gittest.Must(t, os.WriteFile(name, content, 0o600))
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
