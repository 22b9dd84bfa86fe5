package patch

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"git-codex-patch/patch/internal/fault"
)

const (
	beginMarker       = "*** Begin Patch"
	endMarker         = "*** End Patch"
	addMarker         = "*** Add File:"
	deleteMarker      = "*** Delete File:"
	updateMarker      = "*** Update File:"
	moveMarker        = "*** Move to:"
	endOfFileMarker   = "*** End of File"
	environmentMarker = "*** Environment ID:"
	noNewlineMarker   = `\ No newline at end of file`
)

// unclosed drops the space and the closing *** that may follow a marker.
func unclosed(line string) string { return trimEnd(strings.TrimSuffix(trimEnd(line), "***")) }

func cutHeader(line string) (op Op, path string, ok bool) {
	if !strings.HasPrefix(line, "*** ") {
		return "", "", false
	}
	for _, header := range []struct {
		marker string
		op     Op
	}{{updateMarker, Update}, {addMarker, Add}, {deleteMarker, Delete}} {
		if path, ok := strings.CutPrefix(line, header.marker); ok {
			return header.op, path, true
		}
	}
	return "", "", false
}

// parser reads the lines between the markers of one envelope.
type parser struct {
	lines  lineReader
	strict bool
	used   *tally
}

func (p *parser) fail(message string) *Error { return newError(CodeSyntax, message).at(p.lines.number) }

func (p *parser) hunks() ([]Hunk, *Error) {
	begin := p.lines.number
	var hunks []Hunk
	for {
		line, ok := p.lines.nextFilled()
		if !ok {
			break
		}
		line = strings.TrimSpace(line)
		if len(hunks) == 0 && strings.HasPrefix(line, environmentMarker) {
			continue
		}
		hunk, err := p.hunk(line)
		if err != nil {
			err.Hunk, err.Path = len(hunks)+1, hunk.Path
			return nil, err
		}
		hunks = append(hunks, hunk)
	}
	if len(hunks) == 0 {
		return nil, newError(CodeSyntax, "the patch has no hunks").at(begin)
	}
	return hunks, nil
}

func (p *parser) hunk(header string) (hunk Hunk, err *Error) {
	op, path, ok := cutHeader(header)
	if !ok {
		return hunk, p.fail(fault.Excerpt(header) + " is not a hunk header").
			hint("a hunk starts with '" + addMarker + "', '" + deleteMarker + "' or '" + updateMarker + "' and a path")
	}
	if err := p.used.addHunk(); err != nil {
		return hunk, err.at(p.lines.number)
	}
	hunk = Hunk{Op: op, Line: p.lines.number}
	if hunk.Path, err = p.path(path); err != nil {
		return hunk, err
	}
	err = p.body(&hunk)
	return hunk, err
}

func (p *parser) body(hunk *Hunk) (err *Error) {
	switch hunk.Op {
	case Add:
		hunk.Content, err = p.addBody()
		return err
	case Delete:
		return p.deleteBody()
	default:
		return p.updateBody(hunk)
	}
}

func (p *parser) path(text string) (string, *Error) {
	path := strings.TrimSpace(unclosed(text))
	switch {
	case path == "":
		return "", p.fail("the header names no file")
	case p.strict && path != strings.TrimSpace(text):
		return "", p.fail("the header ends in ***")
	}
	if err := p.used.addPath(path); err != nil {
		return "", err.at(p.lines.number)
	}
	return path, nil
}

// bodyLine returns the next line, unless it starts another hunk.
func (p *parser) bodyLine() (string, bool) {
	ahead := p.lines
	line, ok := ahead.next()
	if _, _, header := cutHeader(line); header || !ok {
		return "", false
	}
	p.lines = ahead
	return line, true
}

func (p *parser) addBody() ([]byte, *Error) {
	content := make([]byte, 0, len(p.lines.run("+")))
	blanks, firstBlank, closed := 0, 0, false
	for line, ok := p.bodyLine(); ok; line, ok = p.bodyLine() {
		switch {
		case strings.HasPrefix(line, "+") && blanks > 0 && len(content) == 0:
			return nil, newError(CodeSyntax, "a blank line before the first '+' line could be content or padding").
				at(firstBlank).hint("write it as '+', or remove it")
		case strings.HasPrefix(line, "+") && !closed:
			content = append(content, strings.Repeat("\n", blanks)...)
			content = append(append(content, line[1:]...), '\n')
			blanks = 0
		case !p.strict && isBlank(line):
			if blanks++; blanks == 1 {
				firstBlank = p.lines.number
			}
		case !p.strict && !closed && len(content) > 0 && trimEnd(line) == noNewlineMarker:
			content, closed = content[:len(content)-1], true
		default:
			return nil, p.fail(fault.Excerpt(line) + " does not belong in an added file").
				hint("start every line of the file with '+', and do not indent headers")
		}
	}
	return content, nil
}

func (p *parser) deleteBody() *Error {
	for line, ok := p.bodyLine(); ok; line, ok = p.bodyLine() {
		if p.strict || !isBlank(line) {
			return p.fail("a Delete hunk has no body, but " + fault.Excerpt(line) + " follows it").
				hint("remove the lines after the header, or use '" + updateMarker + "' to remove part of the file")
		}
	}
	return nil
}

func (p *parser) updateBody(hunk *Hunk) (err *Error) {
	ahead := p.lines
	line, _ := ahead.next()
	if path, ok := strings.CutPrefix(line, moveMarker); ok {
		p.lines = ahead
		if hunk.MoveTo, err = p.path(path); err != nil {
			return err
		}
	}
	p.skipFileNames()
	for {
		chunk, err := p.chunk()
		if err != nil {
			err.Chunk = len(hunk.Chunks) + 1
			return err
		}
		if len(chunk.Lines) == 0 {
			break
		}
		hunk.Chunks = append(hunk.Chunks, chunk)
	}
	if hunk.MoveTo == "" && len(hunk.Chunks) == 0 {
		return newError(CodeSyntax, "the update has neither chunks nor a move").at(hunk.Line)
	}
	return nil
}

// skipFileNames passes over the ---/+++ pair of a unified diff.
func (p *parser) skipFileNames() {
	ahead := p.lines
	old, _ := ahead.next()
	updated, _ := ahead.next()
	if !p.strict && strings.HasPrefix(old, "--- ") && strings.HasPrefix(updated, "+++ ") && strings.HasPrefix(ahead.rest, ahead.indent+"@@") {
		p.lines = ahead
	}
}

// chunk reads one chunk. It has no lines when the hunk has ended.
func (p *parser) chunk() (Chunk, *Error) {
	chunk := Chunk{Line: p.lines.number + 1}
	bareHeaders, headers := 0, 0
	for {
		before := p.lines
		line, ok := p.bodyLine()
		if ok && chunk.Lines == nil && !isChunkHeader(line) {
			count := strings.Count(before.run(" +-\r\n"), "\n")
			if err := p.used.checkRoomFor(count); err != nil {
				return chunk, err.at(p.lines.number)
			}
			chunk.Lines = make([]Line, 0, count)
		}
		startsNext := isChunkHeader(line) && len(chunk.Lines) > 0
		if ok && !startsNext {
			if err := p.used.addChunkLine(line); err != nil {
				return chunk, err.at(p.lines.number)
			}
		}
		switch {
		case !ok && p.strict && headers > 0 && len(chunk.Lines) == 0:
			return chunk, p.fail("the @@ block is empty")
		case !ok:
			return chunk, nil
		case line == "":
			chunk.add(Context, "", p.lines.number)
		case line[0] == ' ' || line[0] == '-' || line[0] == '+':
			chunk.add(LineKind(line[0]), line[1:], p.lines.number)
		case startsNext:
			p.lines = before
			return chunk, nil
		case isChunkHeader(line):
			if headers++; trimEnd(line) == "@@" {
				bareHeaders++
			}
			if p.strict && headers > 1 && bareHeaders > 0 {
				return chunk, p.fail("the @@ block is empty")
			}
			p.chunkHeader(&chunk, trimEnd(line))
		case len(chunk.Lines) > 0 && (trimEnd(line) == endOfFileMarker || !p.strict && unclosed(line) == endOfFileMarker):
			chunk.EndOfFile = true
			return chunk, p.afterEndOfFile()
		case len(chunk.Lines) > 0 && !p.strict && trimEnd(line) == noNewlineMarker:
			chunk.EndOfFile = true
			chunk.NoFinalNewline = chunk.NoFinalNewline || chunk.Lines[len(chunk.Lines)-1].Kind == Added
		case strings.HasPrefix(line, "***"):
			return chunk, p.fail(fault.Excerpt(line) + " is not a marker that can stand here")
		default:
			return chunk, p.fail(fault.Excerpt(line) + " has no prefix").
				hint("start each line of a chunk with ' ' (context), '-' (removed) or '+' (added)")
		}
	}
}

func (c *Chunk) add(kind LineKind, text string, number int) {
	if kind == Added {
		c.NoFinalNewline = false
	}
	c.Lines = append(c.Lines, Line{Kind: kind, Text: text, Number: int32(number)})
}

func isChunkHeader(line string) bool { return strings.HasPrefix(line, "@@ ") || trimEnd(line) == "@@" }

var numericHeader = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^@@ -(\d{1,9})(?:,(\d{1,9}))? \+\d+(?:,\d+)?(?: @@ ?(.*))?$`)
})

func (p *parser) chunkHeader(chunk *Chunk, line string) {
	anchor := Anchor{Text: strings.TrimPrefix(line[2:], " "), Line: p.lines.number}
	if !p.strict && strings.HasPrefix(line, "@@ -") {
		if parts := numericHeader().FindStringSubmatch(line); parts != nil {
			chunk.Range = &Range{Count: 1}
			chunk.Range.Start, _ = strconv.Atoi(parts[1])
			if parts[2] != "" {
				chunk.Range.Count, _ = strconv.Atoi(parts[2])
			}
			anchor.Text, anchor.Optional = parts[3], true
		}
	}
	if !p.strict && strings.HasSuffix(" "+anchor.Text, " @@") {
		anchor.Text = trimEnd(strings.TrimSuffix(anchor.Text, "@@"))
	}
	if anchor.Text != "" {
		chunk.Anchors = append(chunk.Anchors, anchor)
	}
}

func (p *parser) afterEndOfFile() *Error {
	for {
		before := p.lines
		line, ok := p.bodyLine()
		if !ok || isChunkHeader(line) {
			p.lines = before
			return nil
		}
		if !isBlank(line) {
			return p.fail(fault.Excerpt(line) + " follows '" + endOfFileMarker + "'").hint("start the next chunk with @@")
		}
	}
}
