package record

import (
	"errors"
	"fmt"
	"io/fs"
	"math/bits"
	"os"
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
	"git-codex-patch/patch/fsfile"
)

func TestEveryVersionIsRebuiltFromAShortChain(t *testing.T) {
	journal := Journal(t.TempDir())
	for id, sides := range addVersions(t, journal, newDraft(largeLines), 40) {
		checkSides(t, journal, id, sides)
		pieces := find(t, journal, id).Files[0].Before.Blob.pieces()
		gittest.Equal(t, "the pieces", len(pieces), 1+bits.OnesCount(uint(id-1)))
	}
}

func TestTextIsStoredWholeWithoutAFitBase(t *testing.T) {
	troubles := map[string]func(t *testing.T, journal Journal, d *draft){
		"no hints":      func(t *testing.T, j Journal, _ *draft) { gittest.Must(t, os.Remove(j.hintsName())) },
		"torn hints":    func(t *testing.T, j Journal, _ *draft) { gittest.Must(t, os.Truncate(j.hintsName(), hintSize-1)) },
		"a wrong hint":  func(_ *testing.T, j Journal, _ *draft) { j.addHints([]lineage{{"f", inWorktree}}, 99) },
		"a lost root":   func(t *testing.T, j Journal, _ *draft) { gittest.Must(t, os.Remove(j.closedName(1))) },
		"a broken root": func(t *testing.T, j Journal, _ *draft) { damage(t, j.closedName(1), smallestInChain/2) },
		"an old root":   func(t *testing.T, j Journal, _ *draft) { setAge(t, j, oldestBase+day, 1) },
		"an open root": func(t *testing.T, j Journal, _ *draft) {
			gittest.Must(t, os.Rename(j.closedName(1), j.closedName(1)+openSuffix))
		},
		"a rewrite": func(_ *testing.T, _ Journal, d *draft) {
			for range len(d.lines) / 2 {
				d.edit()
			}
		},
	}
	for name, trouble := range troubles {
		t.Run(name, func(t *testing.T) {
			journal := Journal(t.TempDir())
			d := newDraft(largeLines)
			addVersions(t, journal, d, 3)
			trouble(t, journal, d)
			for id, sides := range addVersions(t, journal, d, 2) {
				checkSides(t, journal, id, sides)
			}
			gittest.Equal(t, "the bases of the first", len(find(t, journal, 4).bases()), 0)
			gittest.Equal(t, "those of the next", fmt.Sprint(find(t, journal, 5).bases()), "map[4:true]")
		})
	}
}

func TestFileStartsAfreshAfterASweepingPatch(t *testing.T) {
	for edits, wantBases := range map[int]int{mostEditsToCarry: 1, mostEditsToCarry + 1: 0} {
		journal := Journal(t.TempDir())
		before := strings.Join(newDraft(largeLines*10).lines, "")
		after := strings.Replace(before, "0\n", "0 edited\n", edits)
		addEdit(t, journal, before, after)
		gittest.Equal(t, "the bases", len(addEdit(t, journal, after, "").bases()), wantBases)
	}
}

func TestDamageToABaseIsReported(t *testing.T) {
	journal := Journal(t.TempDir())
	addVersions(t, journal, newDraft(largeLines), 2)
	check := func() {
		rec := find(t, journal, 2)
		if _, err := rec.Load(rec.Files[0].After); !errors.Is(err, errDamaged) {
			t.Fatalf("got %v", err)
		}
	}
	damage(t, journal.closedName(1), smallestInChain/2)
	check()
	gittest.Must(t, os.Remove(journal.closedName(1)))
	check()
}

func TestRunsReadNeitherText(t *testing.T) {
	journal := Journal(t.TempDir())
	old := fileOf("one\ntwo\nthree\n")
	binary := fileOf("\x00\n")
	link := fsfile.New(fs.ModeSymlink|fs.ModePerm, []byte("target"))
	moved := fileOf("moved\n")
	cases := []struct {
		patch.Transition
		want string
	}{
		{patch.Transition{Path: "edited", Before: old, After: fileOf("one\n2\nthree\nend")}, `[{4 8 2\n} {14 14 end}] true`},
		{patch.Transition{Path: "source", Before: old}, "[] false"},
		{patch.Transition{Path: "destination", From: "source", Before: binary, After: fileOf("two\nthree\n")}, "[{0 4 }] true"},
		{patch.Transition{Path: "was", Before: moved}, "[] false"},
		{patch.Transition{Path: "is", From: "was", After: moved}, "[] true"},
		{patch.Transition{Path: "binary was", Before: binary}, "[] false"},
		{patch.Transition{Path: "binary is", From: "binary was", After: binary}, "[] false"},
		{patch.Transition{Path: "to binary", Before: old, After: binary}, "[] false"},
		{patch.Transition{Path: "from link", Before: link, After: old}, "[] false"},
	}
	var transitions []patch.Transition
	for _, test := range cases {
		transitions = append(transitions, test.Transition)
	}
	addOpen(t, journal, transitions...)

	rec := find(t, journal, 1)
	loaded, err := rec.Transitions(make([]*fsfile.File, len(cases)))
	gittest.Must(t, err)
	gittest.Equal(t, "a plain move shares its bytes", loaded[4].After.SharesContent(loaded[3].Before), true)
	for content := range rec.contents() {
		if len(content.Blob.Chain) == 0 {
			damage(t, rec.name, content.Blob.Offset)
		}
	}
	rec = find(t, journal, 1)
	for i, file := range rec.Files {
		gittest.Equal(t, string(file.Path)+" as loaded", loaded[i].After.Equal(cases[i].After), true)
		runs, isText, err := rec.Runs(rec.byPath().startOf(file), file.After)
		gittest.Must(t, err)
		gittest.Equal(t, string(file.Path), strings.ReplaceAll(fmt.Sprint(runs, isText), "\n", `\n`), cases[i].want)
	}
}

func TestHookedContentsAreStoredAsDifferences(t *testing.T) {
	journal := Journal(t.TempDir())
	d := newDraft(largeLines)
	addEdit(t, journal, "", d.edit())
	gittest.Must(t, os.Remove(journal.hintsName()))
	rec := find(t, journal, 1)
	sizeBefore := rec.size
	before := d.edit()
	rec.AddHooked(1, "f", fileOf(before), fileOf(before+"formatted\n"))
	gittest.Must(t, rec.Save())
	gittest.Equal(t, "the record has hardly grown", rec.size-sizeBefore < smallestInChain/10, true)

	rec = find(t, journal, 1)
	hooked := rec.Hooked[0].File
	runs, _, err := rec.Runs(hooked.Before, hooked.After)
	gittest.Must(t, err)
	gittest.Equal(t, "the runs", fmt.Sprint(runs), fmt.Sprintf("[{%d %[1]d formatted\n}]", len(before)))
	gittest.Equal(t, "the text", textOf(t, rec, hooked.After) == before+"formatted\n", true)

	hooked.Before.Blob.Chain[0].offset = rec.size * 2
	gittest.Must(t, rec.Save())
	if _, err := journal.Find(1); !errors.Is(err, errDamaged) {
		t.Fatalf("a piece beyond the end gave %v", err)
	}
}

func TestHugeTextIsRebuiltWithoutBeingLoaded(t *testing.T) {
	journal := Journal(t.TempDir())
	const lineSize = 1 << 10
	huge := strings.Repeat(strings.Repeat("x", lineSize)+"\n", maxLoadedSize/lineSize)
	addEdit(t, journal, huge, huge+"1\n")
	addEdit(t, journal, huge+"1\n", "0\n"+huge+"1\n")
	checkSides(t, journal, 2, [2]string{huge + "1\n", "0\n" + huge + "1\n"})

	rec := find(t, journal, 2)
	after, err := rec.Load(rec.Files[0].After)
	gittest.Must(t, err)
	_, loaded := after.Loaded()
	gittest.Equal(t, "loaded", loaded, false)
	gittest.Equal(t, "the bases", fmt.Sprint(rec.bases()), "map[1:true]")
}

func TestFlushNeedsTheBases(t *testing.T) {
	journal := Journal(t.TempDir())
	addVersions(t, journal, newDraft(largeLines), 2)
	rec := find(t, journal, 2)
	gittest.Must(t, journal.Flush(rec))
	gittest.Must(t, os.Remove(journal.closedName(1)))
	if err := journal.Flush(rec); !errors.Is(err, errDamaged) {
		t.Fatalf("got %v", err)
	}
}
