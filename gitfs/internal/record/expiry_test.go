package record

import (
	"fmt"
	"os"
	"testing"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
)

const longAgo = retention + day

// expire returns the ids in the log, and then those of the bases outside it.
func expire(journal Journal) string {
	journal.Expire()
	idsIn := func(dir string) (ids []int) {
		for _, ref := range journal.numbered(dir) {
			ids = append(ids, ref.ID)
		}
		return ids
	}
	return fmt.Sprint(idsIn(journal.folderOf(1)), idsIn(journal.retired()))
}

func TestBaseStaysAsLongAsALiveRecordNeedsIt(t *testing.T) {
	journal := Journal(t.TempDir())
	d := newDraft(largeLines)
	sides := addVersions(t, journal, d, 8) // record 8 has version 7, which builds on 6, 4 and 0
	setAge(t, journal, longAgo, 1, 2, 3, 4, 5, 6, 7)
	gittest.Equal(t, "at first", expire(journal), "[8] [1 5 7]")
	checkSides(t, journal, 8, sides[8])

	sides = addVersions(t, journal, d, 1)
	setAge(t, journal, longAgo, 8)
	gittest.Equal(t, "in the end", expire(journal), "[9] []")
	checkSides(t, journal, 9, sides[9])
}

func TestExpiredRecordsGatherForAnHour(t *testing.T) {
	journal := Journal(t.TempDir())
	addVersions(t, journal, newDraft(1), 3)
	setAge(t, journal, retention+gatheringTime/2, 1, 2)
	gittest.Equal(t, "within the hour", expire(journal), "[1 2 3] []")
	setAge(t, journal, retention+gatheringTime, 1)
	gittest.Equal(t, "after it", expire(journal), "[3] []")
}

func TestExpectedRecordKeepsItsBase(t *testing.T) {
	journal := Journal(t.TempDir())
	d := newDraft(largeLines)
	addVersions(t, journal, d, 1)
	expected := &Record{}
	expected.SetFiles([]patch.Transition{{Path: "f", Before: fileOf(d.edit())}})
	gittest.Must(t, journal.Expect("call", expected))
	addEdit(t, journal, "", "small\n")
	setAge(t, journal, longAgo, 1)
	gittest.Equal(t, "what is left", expire(journal), "[2] [1]")
}

func TestRecordOfANewerReleaseMayNeedAnyBase(t *testing.T) {
	for content, want := range map[string]string{magic + "99\n": "[2 3] [1]", "damaged beyond any repair\n": "[2 3] []"} {
		journal := Journal(t.TempDir())
		addVersions(t, journal, newDraft(1), 3)
		gittest.Must(t, os.WriteFile(journal.closedName(2), []byte(content), 0o600))
		setAge(t, journal, longAgo, 1)
		gittest.Equal(t, content, expire(journal), want)
	}
}
