package linediff

import (
	"strings"

	"git-codex-patch/patch/bom"
	"git-codex-patch/patch/fsfile"
)

// Counts is the size of a change.
type Counts struct {
	// Added and Removed are numbers of lines.
	Added, Removed int
	// Binary is set, and the numbers are 0, if either side is not text.
	Binary bool
}

// Count measures the change from old to updated, either of which may be nil.
// An old file of more than largest bytes is not loaded, and counts as replaced whole.
func Count(old, updated *fsfile.File, largest int64) Counts {
	old = asUTF8(old)
	updated = asUTF8(updated)
	switch {
	case old.IsBinary() || updated.IsBinary():
		return Counts{Binary: true}
	case old.SharesContent(updated):
		return Counts{}
	case old == nil || updated == nil || old.Size() > largest:
		return Counts{Added: Lines(updated), Removed: Lines(old)}
	}

	texts, _ := compare(old, updated) // what cannot be read has no lines to show
	var added, removed lineCounter
	for _, span := range texts.spans {
		added.count(texts.added(span))
		removed.count(texts.removed(span))
	}
	return Counts{Added: added.total(), Removed: removed.total()}
}

// SharedLines counts the lines of updated that a diff from old leaves alone. It is 0 unless both are text.
func SharedLines(old, updated *fsfile.File) int {
	if !HasRuns(old) || !HasRuns(updated) {
		return 0
	}
	return Lines(updated) - Count(old, updated, old.Size()).Added
}

// asUTF8 decodes a UTF-16 file that is in memory, and returns any other as it is.
func asUTF8(file *fsfile.File) *fsfile.File {
	if file == nil {
		return nil
	}
	data, _ := file.Loaded()
	if bom.UTF16(data) == nil {
		return file
	}
	text, _ := bom.Decode(data) // what is not valid is replaced, which is good enough to count
	return fsfile.New(file.Mode, []byte(text))
}

// Lines counts the lines of file, which may be nil, without loading it.
func Lines(file *fsfile.File) int {
	var counter lineCounter
	if file != nil {
		_, _ = file.WriteTo(&counter) // what cannot be read has no lines to show
	}
	return counter.total()
}

// lineCounter counts lines as they stream past.
type lineCounter struct {
	lineEnds     int
	inUnfinished bool // the text so far ends in the middle of a line
}

func (c *lineCounter) count(text string) {
	if text == "" {
		return
	}
	c.lineEnds += strings.Count(text, "\n")
	c.inUnfinished = !strings.HasSuffix(text, "\n")
}

func (c *lineCounter) Write(data []byte) (int, error) {
	c.count(fsfile.AsString(data))
	return len(data), nil
}

func (c *lineCounter) total() int {
	if c.inUnfinished {
		return c.lineEnds + 1
	}
	return c.lineEnds
}
