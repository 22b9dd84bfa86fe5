package patch

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"git-codex-patch/patch/internal/fault"
	"git-codex-patch/patch/internal/lex"
)

// chunk reads one chunk of an update. It has no lines when the hunk has ended.
func (p *parser) chunk() (Chunk, *fault.Fault) {
	chunk := Chunk{Line: p.lines.Number + 1}
	headers, err := p.chunkHeaders(&chunk)
	if err != nil {
		return Chunk{}, err
	}
	if err := p.chunkLines(&chunk); err != nil {
		return Chunk{}, err
	}
	if p.strict && headers > 0 && len(chunk.Lines) == 0 {
		return Chunk{}, p.emptyBlock()
	}
	return chunk, nil
}

func (p *parser) emptyBlock() *fault.Fault { return p.fail("the @@ block is empty") }

// chunkHeaders reads the @@ lines that a chunk starts with, and returns how many there were.
func (p *parser) chunkHeaders(chunk *Chunk) (int, *fault.Fault) {
	count := 0
	anyBare := false
	for line := range p.linesBefore(isNotChunkHeader) {
		if err := p.used.addChunkLine(line); err != nil {
			return 0, err.At(p.lines.Number)
		}
		header := lex.TrimEnd(line)
		count++
		anyBare = anyBare || header == "@@"
		// Anchors may be stacked, but a bare @@ next to another header is a chunk without lines.
		if p.strict && count > 1 && anyBare {
			return 0, p.emptyBlock()
		}
		p.chunkHeader(chunk, header)
	}
	return count, nil
}

func isNotChunkHeader(line string) bool { return !lex.IsChunkHeader(line) }

func startsChunkOrHunk(line string) bool { return lex.IsChunkHeader(line) || lex.IsHunkHeader(line) }

// chunkHeader adds to chunk the anchor and the range of header, the line last read.
func (p *parser) chunkHeader(chunk *Chunk, header string) {
	afterMarker := strings.TrimPrefix(header, "@@")
	anchor := Anchor{Text: strings.TrimPrefix(afterMarker, " "), Line: p.lines.Number}
	if !p.strict {
		if oldRange, text := cutNumericHeader(header); oldRange != nil {
			chunk.Range = oldRange
			anchor.Text = text
			anchor.Optional = true
		}
		// Dots stand for the numbers that a model would not count. Alone, they may also be a line of Python.
		switch anchor.Text {
		case "... @@", "… @@":
			anchor.Text = ""
		case "...", "…":
			anchor.Optional = true
		}
		anchor.Text = withoutClosingAts(anchor.Text)
	}
	if anchor.Text != "" {
		chunk.Anchors = append(chunk.Anchors, anchor)
	}
}

// numericHeader matches "@@ -6,2 +6,3 @@ text". Its groups are the old start, the old count and the text.
var numericHeader = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^@@ -(\d{1,9})(?:,(\d{1,9}))? \+\d+(?:,\d+)?(?: @@ ?(.*))?$`)
})

// cutNumericHeader splits the header of a unified diff into its old range and the text after
// the numbers. The range is nil for any other header.
func cutNumericHeader(header string) (oldRange *Range, text string) {
	if !strings.HasPrefix(header, "@@ -") {
		return nil, "" // spares most patches the compiling of the expression
	}
	groups := numericHeader().FindStringSubmatch(header)
	if groups == nil {
		return nil, ""
	}
	start, count, text := groups[1], groups[2], groups[3]

	// Nine digits always fit in an int.
	oldRange = &Range{Count: 1}
	oldRange.Start, _ = strconv.Atoi(start)
	if count != "" {
		oldRange.Count, _ = strconv.Atoi(count)
	}
	return oldRange, text
}

// withoutClosingAts drops the second @@ of a header such as "@@ def f(): @@" from its anchor.
func withoutClosingAts(anchor string) string {
	if anchor == "@@" || strings.HasSuffix(anchor, " @@") {
		return lex.TrimEnd(strings.TrimSuffix(anchor, "@@"))
	}
	return anchor
}

// chunkLines reads what follows a chunk's headers, up to the next chunk or hunk.
func (p *parser) chunkLines(chunk *Chunk) *fault.Fault {
	// An empty line starts with its terminator.
	expected := strings.Count(p.lines.Run(" +-\r\n"), "\n")
	if err := p.used.checkRoomFor(expected); err != nil {
		return err.At(p.lines.Number + 1)
	}
	chunk.Lines = make([]Line, 0, expected)

	for line := range p.linesBefore(startsChunkOrHunk) {
		if err := p.used.addChunkLine(line); err != nil {
			return err.At(p.lines.Number)
		}
		hasLines := len(chunk.Lines) > 0
		switch {
		case line == "":
			chunk.add(Context, "", p.lines.Number) // an empty context line that lost its space
		case isLineKind(line[0]):
			chunk.add(LineKind(line[0]), line[1:], p.lines.Number)
		case hasLines && p.isEndOfFileMarker(line):
			chunk.EndOfFile = true
			return p.afterEndOfFile()
		case hasLines && p.isNoNewlineSlip(line):
			chunk.markNoNewline()
		default:
			return p.strayLine(line)
		}
	}
	return nil
}

func isLineKind(prefix byte) bool {
	kind := LineKind(prefix)
	return kind == Context || kind == Removed || kind == Added
}

func (p *parser) isEndOfFileMarker(line string) bool {
	if p.strict {
		return lex.TrimEnd(line) == lex.EndOfFileMarker
	}
	return lex.WithoutClosingStars(line) == lex.EndOfFileMarker
}

// strayLine reports a line that has no place in a chunk.
func (p *parser) strayLine(line string) *fault.Fault {
	if strings.HasPrefix(line, "***") {
		return p.fail(fault.Excerpt(line) + " is not a marker that can stand here")
	}
	hint := "start each line of a chunk with ' ' (context), '-' (removed) or '+' (added)"
	if isEllipsis(line) {
		hint = ellipsisHint
	} else if withoutGutter(line) != line {
		hint = gutterHint + ", and " + hint
	}
	return p.fail(fault.Excerpt(line) + " has no prefix").WithHint(hint)
}

// afterEndOfFile passes over the blank lines between an End of File marker and the next chunk or hunk.
func (p *parser) afterEndOfFile() *fault.Fault {
	for line := range p.linesBefore(startsChunkOrHunk) {
		if !lex.IsBlank(line) {
			return p.fail(fault.Excerpt(line) + " follows '" + lex.EndOfFileMarker + "'").
				WithHint("start the next chunk with @@")
		}
	}
	return nil
}

func (c *Chunk) add(kind LineKind, text string, number int) {
	if kind == Added {
		c.NoFinalNewline = false // any earlier marker was not about the last added line
	}
	c.Lines = append(c.Lines, Line{Kind: kind, Text: text, Number: int32(number)})
}

// markNoNewline takes "\ No newline at end of file" after the chunk's last line so far.
// After an old line it only says that the chunk is at the end.
func (c *Chunk) markNoNewline() {
	c.EndOfFile = true
	if c.Lines[len(c.Lines)-1].Kind == Added {
		c.NoFinalNewline = true
	}
}
