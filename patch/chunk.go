package patch

import (
	"slices"
	"strings"

	"git-codex-patch/patch/internal/lex"
)

// chunk is one reading of a [Chunk], made ready for matching against one file.
type chunk struct {
	source *Chunk
	number int      // in its hunk, from 1
	lines  []Line   // of this reading, which may differ from those of source
	old    []string // the text of the context and removed lines
	// unpadded is the second reading under blankIsPadding, once it has been made.
	unpadded *chunk
	// rescue is set if the lines have been corrected to fit the file.
	rescue *rescue
}

func newChunk(source *Chunk, number int, lines []Line) *chunk {
	return &chunk{source: source, number: number, lines: lines, old: textsWithout(Added, lines)}
}

// prepareChunks returns the chunks that are to be placed in doc.
func prepareChunks(chunks []Chunk, doc *document, rules policy) []*chunk {
	needsRereading := rules.readsChunksLikeFile && (doc.text.HasLoneCR() || doc.bom != "")
	prepared := make([]*chunk, 0, len(chunks))
	for i := range chunks {
		source := &chunks[i]
		if rules.ignores(source) {
			continue
		}
		lines := source.Lines
		if needsRereading {
			lines = readLikeFile(lines, doc.bom)
		}
		c := newChunk(source, i+1, lines)
		// At the end of the file, writing a line again may be meant to change the final newline.
		if rules.readsNoOpAsContext && !source.EndOfFile && c.isNoOp() {
			c = newChunk(source, i+1, asContext(lines))
		}
		prepared = append(prepared, c)
	}
	return prepared
}

// isNoOp reports whether c removes lines, and its new side equals its old side all the same.
func (c *chunk) isNoOp() bool {
	rest := c.old
	for _, line := range c.lines {
		if line.Kind == Removed {
			continue
		}
		if len(rest) == 0 || rest[0] != line.Text {
			return false
		}
		rest = rest[1:]
	}
	return len(rest) == 0 && c.has(Removed)
}

// asContext returns the old ones of lines, all as context.
func asContext(lines []Line) (context []Line) {
	for _, line := range lines {
		if line.Kind != Added {
			line.Kind = Context
			context = append(context, line)
		}
	}
	return context
}

// isPadding reports whether c is only blank lines that separate headers.
func isPadding(c *Chunk) bool {
	saysSomething := func(line Line) bool { return line.Kind != Context || line.Text != "" }
	return len(c.Anchors) == 0 && !slices.ContainsFunc(c.Lines, saysSomething)
}

// readLikeFile reads lines that were copied from a file the way the file was read:
// its byte order mark is dropped, and a lone CR ends a line.
func readLikeFile(lines []Line, fileBOM string) []Line {
	var reread []Line
	for _, line := range lines {
		line.Text = strings.TrimPrefix(line.Text, fileBOM)
		if line.Kind == Added {
			reread = append(reread, line)
			continue
		}
		for part := range strings.SplitSeq(line.Text, "\r") {
			reread = append(reread, Line{Kind: line.Kind, Number: line.Number, Text: part})
		}
	}
	return reread
}

// textsWithout returns the text of every line that is not of the omitted kind.
func textsWithout(omitted LineKind, lines []Line) []string {
	texts := make([]string, 0, len(lines))
	for _, line := range lines {
		if line.Kind != omitted {
			texts = append(texts, line.Text)
		}
	}
	return texts
}

// indexOfKind returns the index of the first of lines that is of a kind, or -1.
func indexOfKind(lines []Line, kind LineKind) int {
	return slices.IndexFunc(lines, func(line Line) bool { return line.Kind == kind })
}

// indexOfOldLine returns the index among c.lines of the one whose text is c.old[offset].
func (c *chunk) indexOfOldLine(offset int) int {
	passed := 0
	for i, line := range c.lines {
		if line.Kind == Added {
			continue
		}
		if passed == offset {
			return i
		}
		passed++
	}
	panic("patch: the chunk has no such old line")
}

func (c *chunk) has(kind LineKind) bool { return indexOfKind(c.lines, kind) >= 0 }

// changes reports whether c does more than move the cursor.
func (c *chunk) changes() bool { return c.has(Added) || c.has(Removed) }

// numberedStart returns the index of the line at which a numeric header says that c starts.
func (c *chunk) numberedStart() (int, bool) {
	if c.source.Range == nil {
		return 0, false
	}
	return c.source.Range.Start - 1, true
}

func (c *chunk) fail(code Code, message string) *Error {
	return &Error{Code: code, Message: message, Chunk: c.number, PatchLine: c.source.Line}
}

// finalBlankRule says how else to read a chunk whose last old line is blank.
// Models often leave a blank line before the next header, and it parses as context.
type finalBlankRule int

const (
	// blankIsPadding drops that line, also if it has spaces. If only added lines
	// are left, they are placed like any other insertion.
	blankIsPadding finalBlankRule = iota
	// blankAsInCodex drops it only if it is empty, and then an empty last line of the
	// new side too. If only added lines are left, they go at the cursor.
	blankAsInCodex
)

// readings returns c and then, if its old lines end in a blank one, c without that line.
func (c *chunk) readings(rule finalBlankRule) []*chunk {
	if shorter := c.withoutFinalBlank(rule); shorter != nil {
		return []*chunk{c, shorter}
	}
	return []*chunk{c}
}

// withoutFinalBlank returns the second reading of c, or nil if it has none.
func (c *chunk) withoutFinalBlank(rule finalBlankRule) *chunk {
	if len(c.old) == 0 {
		return nil
	}
	last := c.old[len(c.old)-1]
	switch {
	case rule == blankAsInCodex && last == "":
		return c.dropLastOldLine(rule)
	case rule == blankIsPadding && lex.IsBlank(last):
		// A chunk is placed again for each place that the first chunk might have.
		if c.unpadded == nil {
			c.unpadded = c.dropLastOldLine(rule)
		}
		return c.unpadded
	}
	return nil
}

func (c *chunk) dropLastOldLine(rule finalBlankRule) *chunk {
	last := len(c.lines) - 1
	if c.lines[last].Kind == Context {
		// The usual case, which needs no copy.
		return &chunk{source: c.source, number: c.number, lines: c.lines[:last], old: c.old[:len(c.old)-1]}
	}

	lines := slices.Clone(c.lines)
	lastOld := last
	for lines[lastOld].Kind == Added {
		lastOld--
	}
	if lines[lastOld].Kind == Context {
		// Added lines follow, so it is not padding: the new side needs it.
		lines[lastOld].Kind = Added
	} else {
		lines = slices.Delete(lines, lastOld, lastOld+1)
	}
	if rule == blankAsInCodex {
		lines = dropEmptyLastNewLine(lines)
	}
	return newChunk(c.source, c.number, lines)
}

// dropEmptyLastNewLine mirrors Codex, which shortens the two sides independently. It changes lines in place.
func dropEmptyLastNewLine(lines []Line) []Line {
	lastNew := len(lines) - 1
	for lastNew >= 0 && lines[lastNew].Kind == Removed {
		lastNew--
	}
	if lastNew < 0 || lines[lastNew].Text != "" {
		return lines
	}
	if lines[lastNew].Kind == Added {
		return slices.Delete(lines, lastNew, lastNew+1)
	}
	lines[lastNew].Kind = Removed // context, which the old side still has
	return lines
}
