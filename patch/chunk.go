package patch

import (
	"slices"
	"strings"

	"git-codex-patch/patch/internal/lex"
)

// chunk is a Chunk made ready for matching against one file.
type chunk struct {
	*Chunk
	number int
	lines  []Line
	old    []string // the context and removed lines
	// withoutBlank is the other reading, once it has been made; see readings.
	withoutBlank *chunk
}

func newChunk(source *Chunk, number int, lines []Line) *chunk {
	c := &chunk{Chunk: source, number: number, lines: lines}
	c.old = c.side(Added)
	return c
}

// side returns the text of every line that is not of the omitted kind.
func (c *chunk) side(omitted LineKind) []string {
	texts := make([]string, 0, len(c.lines))
	for _, line := range c.lines {
		if line.Kind != omitted {
			texts = append(texts, line.Text)
		}
	}
	return texts
}

// oldLine returns the line whose text is old[i].
func (c *chunk) oldLine(i int) Line {
	at := slices.IndexFunc(c.lines, func(line Line) bool {
		if line.Kind != Added {
			i--
		}
		return i < 0
	})
	return c.lines[at]
}

func (c *chunk) has(kind LineKind) bool {
	return slices.ContainsFunc(c.lines, func(line Line) bool { return line.Kind == kind })
}

func (c *chunk) changes() bool { return c.has(Added) || c.has(Removed) }

func (c *chunk) fail(code Code, message string) *Error {
	return &Error{Code: code, Message: message, Chunk: c.number, PatchLine: c.Line}
}

// isPadding reports whether c is only blank lines that separate headers. As
// context they would move the cursor to some unrelated blank line.
func isPadding(c *Chunk) bool {
	return len(c.Anchors) == 0 && !slices.ContainsFunc(c.Lines, func(line Line) bool { return line.Kind != Context || line.Text != "" })
}

func prepareChunks(chunks []Chunk, t *text, compat bool) []*chunk {
	prepared := make([]*chunk, 0, len(chunks))
	for i := range chunks {
		switch source := &chunks[i]; {
		case compat:
			prepared = append(prepared, newChunk(source, i+1, source.Lines))
		case isPadding(source):
		case t.loneCR || t.bom != "":
			prepared = append(prepared, newChunk(source, i+1, asFileLines(source.Lines, t)))
		default:
			prepared = append(prepared, newChunk(source, i+1, source.Lines))
		}
	}
	return prepared
}

// asFileLines reads lines copied from t the way t was read: no BOM, and a lone CR ends a line.
func asFileLines(lines []Line, t *text) []Line {
	var split []Line
	for _, line := range lines {
		line.Text = strings.TrimPrefix(line.Text, t.bom)
		if line.Kind == Added {
			split = append(split, line)
			continue
		}
		for part := range strings.SplitSeq(line.Text, "\r") {
			split = append(split, Line{Kind: line.Kind, Number: line.Number, Text: part})
		}
	}
	return split
}

// readings returns the chunk and then, if its old lines end in a blank one, the chunk without it.
func (c *chunk) readings(compat bool) []*chunk {
	if len(c.old) == 0 || c.old[len(c.old)-1] != "" && (compat || !lex.IsBlank(c.old[len(c.old)-1])) {
		return []*chunk{c}
	}
	if compat {
		return []*chunk{c, c.dropFinalBlank(true)}
	}
	if c.withoutBlank == nil {
		c.withoutBlank = c.dropFinalBlank(false)
	}
	return []*chunk{c, c.withoutBlank}
}

func (c *chunk) dropFinalBlank(compat bool) *chunk {
	if last := len(c.lines) - 1; c.lines[last].Kind == Context {
		return &chunk{Chunk: c.Chunk, number: c.number, lines: c.lines[:last], old: c.old[:len(c.old)-1]}
	}
	lines := slices.Clone(c.lines)
	blank := len(lines) - 1
	for lines[blank].Kind == Added {
		blank--
	}
	if lines[blank].Kind == Context && blank < len(lines)-1 {
		// Added lines follow, so it is not padding: the new side needs it.
		lines[blank].Kind = Added
	} else {
		lines = slices.Delete(lines, blank, blank+1)
	}
	if compat {
		lines = dropFinalBlankOfNewSide(lines)
	}
	return newChunk(c.Chunk, c.number, lines)
}

// dropFinalBlankOfNewSide mirrors Codex, which shortens the two sides independently.
func dropFinalBlankOfNewSide(lines []Line) []Line {
	for i, line := range slices.Backward(lines) {
		switch {
		case line.Kind == Removed:
			continue
		case line.Text != "":
		case line.Kind == Added:
			return slices.Delete(lines, i, i+1)
		default:
			lines[i].Kind = Removed
		}
		break
	}
	return lines
}

// replacements turns lines, the chunk's own or a re-indented copy, into one
// replacement per run of changed lines, so that context keeps the file's bytes.
func (c *chunk) replacements(lines []Line, start int) []replacement {
	var all []replacement
	for len(lines) > 0 {
		length := slices.IndexFunc(lines, func(line Line) bool { return line.Kind == Context })
		if length == 0 {
			start, lines = start+1, lines[1:]
			continue
		} else if length < 0 {
			length = len(lines)
		}
		run := replacement{start: start, lines: lines[:length], chunk: c}
		for _, line := range run.lines {
			if line.Kind == Removed {
				run.count++
			}
		}
		run.noFinalNewline = c.NoFinalNewline && run.count < length
		all, start, lines = append(all, run), start+run.count, lines[length:]
	}
	return all
}
