package patch

import (
	"cmp"
	"strings"
)

// LineCounts returns how many lines the change adds and removes. A binary file has none.
func (c Change) LineCounts() (added, removed int, binary bool) {
	old, updated := cmp.Or(c.Old, c.Overwritten).asUTF8(), c.New.asUTF8()
	if old.IsBinary() || updated.IsBinary() {
		return 0, 0, true
	}
	if old == nil || updated == nil || old.size > MaxFileSize && !old.SharesContent(updated) {
		return countLines(updated), countLines(old), false
	}
	before, after, spans, _ := compare(old, updated)
	var plus, minus lineCounter
	for _, s := range spans {
		minus.count(before[s.oldFrom:s.oldTo])
		plus.count(after[s.newFrom:s.newTo])
	}
	return plus.total(), minus.total(), false
}

// asUTF8 decodes a UTF-16 file that is in memory, and returns any other as it is.
func (f *File) asUTF8() *File {
	if f == nil || utf16Encoding(f.data) == nil {
		return f
	}
	text, _ := DecodeText(f.data) // what is not valid is replaced, which is good enough to count
	return NewFile(f.Mode, []byte(text))
}

func countLines(file *File) int {
	var counter lineCounter
	if file != nil {
		_, _ = file.WriteTo(&counter) // what cannot be read has no lines to show
	}
	return counter.total()
}

// lineCounter counts lines as they stream past.
type lineCounter struct {
	ended int
	open  bool
}

func (c *lineCounter) count(text string) {
	if text != "" {
		c.ended, c.open = c.ended+strings.Count(text, "\n"), !strings.HasSuffix(text, "\n")
	}
}

func (c *lineCounter) Write(data []byte) (int, error) {
	c.count(asString(data))
	return len(data), nil
}

func (c *lineCounter) total() int {
	if c.open {
		return c.ended + 1
	}
	return c.ended
}
