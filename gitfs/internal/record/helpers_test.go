package record

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
	"git-codex-patch/patch/fsfile"
)

// A draft of this many lines is large enough for chains.
const largeLines = smallestInChain / 10

// draft is a text that changes one line at a time.
type draft struct {
	lines []string
	edits int
}

func newDraft(lines int) *draft {
	d := &draft{lines: make([]string, lines)}
	for i := range d.lines {
		d.lines[i] = fmt.Sprintf("line %06d\n", i)
	}
	return d
}

// edit returns the new text.
func (d *draft) edit() string {
	const stride = 37
	d.edits++
	d.lines[d.edits*stride%len(d.lines)] = fmt.Sprintf("edit number %d\n", d.edits)
	return strings.Join(d.lines, "")
}

// fileOf takes the empty text for no file.
func fileOf(text string) *fsfile.File {
	if text == "" {
		return nil
	}
	return fsfile.New(0o644, []byte(text))
}

func addOpen(t testing.TB, journal Journal, transitions ...patch.Transition) *Record {
	rec := &Record{}
	rec.SetFiles(transitions)
	gittest.Must(t, journal.Add(rec))
	return rec
}

// addEdit adds a closed record of a change to the file f.
func addEdit(t testing.TB, journal Journal, before, after string) *Record {
	rec := addOpen(t, journal, patch.Transition{Path: "f", Before: fileOf(before), After: fileOf(after)})
	gittest.Must(t, rec.Close())
	return rec
}

// addVersions records edits of d, with an edit by someone else before each. It returns their two sides by id.
func addVersions(t testing.TB, journal Journal, d *draft, count int) map[int][2]string {
	sides := map[int][2]string{}
	for range count {
		before := d.edit()
		after := d.edit()
		sides[addEdit(t, journal, before, after).ID] = [2]string{before, after}
	}
	return sides
}

func find(t testing.TB, journal Journal, id int) *Record {
	t.Helper()
	rec, err := journal.Find(id)
	gittest.Must(t, err)
	if rec == nil {
		t.Fatalf("record %d is gone", id)
	}
	return rec
}

// textOf also checks the content's sum.
func textOf(t testing.TB, rec *Record, content *Content) string {
	t.Helper()
	file, err := rec.Load(content)
	gittest.Must(t, err)
	sum, err := sumOf(file)
	gittest.Must(t, err)
	gittest.Equal(t, "the sum", content.Sum(), sum)
	text, err := file.Text()
	gittest.Must(t, err)
	return text
}

// checkSides reads the record anew, and its new text first, so that nothing is loaded yet.
func checkSides(t testing.TB, journal Journal, id int, want [2]string) {
	t.Helper()
	rec := find(t, journal, id)
	after := textOf(t, rec, rec.Files[0].After)
	if got := [2]string{textOf(t, rec, rec.Files[0].Before), after}; got != want {
		t.Fatalf("record %d gives other texts than it was given", id)
	}
}

func setAge(t testing.TB, journal Journal, age time.Duration, ids ...int) {
	then := time.Now().Add(-age)
	for _, id := range ids {
		gittest.Must(t, os.Chtimes(journal.closedName(id), then, then))
	}
}

// damage changes the byte at offset.
func damage(t testing.TB, name string, offset int64) {
	data, err := os.ReadFile(name)
	gittest.Must(t, err)
	data[offset]++
	gittest.Must(t, os.WriteFile(name, data, 0o600))
}
