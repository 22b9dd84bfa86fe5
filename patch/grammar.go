package patch

import (
	"bytes"
	"cmp"
	"iter"
	"strings"
	"unicode/utf8"

	"git-codex-patch/patch/internal/fault"
	"git-codex-patch/patch/internal/lex"
	"git-codex-patch/patch/internal/unwrap"
)

// parser collects the hunks of all the envelopes of one input. This is the
// grammar of an envelope's body, without the slips:
//
//	envelope   = [ "*** Environment ID:" name ] hunk { hunk }
//	hunk       = "*** Add File:" path addBody | "*** Delete File:" path | "*** Update File:" path updateBody
//	addBody    = { "+" text }
//	updateBody = [ "*** Move to:" path ] { chunk }
//	chunk      = { "@@" [ anchor ] } { ( " " | "-" | "+" ) text } [ "*** End of File" ]
type parser struct {
	strict bool      // accept no slips
	lines  lex.Lines // of the envelope being read
	used   tally
	hunks  []Hunk
	// failedChunk is the number of the chunk in which parsing failed, or 0 if it did not fail in one.
	failedChunk int
}

// fail reports a syntax error on the line last read.
func (p *parser) fail(message string) *fault.Fault {
	return fault.New(fault.Syntax, message).At(p.lines.Number)
}

// publicError is the error for the fault that parsing ended with.
func (p *parser) publicError(failure *fault.Fault) *Error {
	err := errorOf(failure)
	err.Chunk = p.failedChunk
	return err
}

// envelope adds the hunks of one envelope to p.hunks. It is an [unwrap.ParseFunc].
func (p *parser) envelope(envelope unwrap.Envelope) (int, *fault.Fault) {
	p.lines = envelope.Body
	if envelope.Operation != nil {
		return 1, p.operation(envelope.Operation, envelope.Dir)
	}

	count := 0
	for {
		line, ok := p.lines.NextFilled()
		if !ok {
			break
		}
		if count == 0 && strings.HasPrefix(strings.TrimSpace(line), lex.EnvironmentMarker) {
			continue
		}
		count++
		if err := p.hunk(line, envelope.Dir); err != nil {
			err.Hunk = count
			return 0, err
		}
	}
	if count == 0 {
		return 0, fault.New(fault.Syntax, "the patch has no hunks").At(envelope.Body.Number)
	}
	return count, nil
}

// hunk adds the hunk whose header is line, the one last read.
func (p *parser) hunk(line, dir string) *fault.Fault {
	header := strings.TrimSpace(line)
	op, afterMarker := lex.CutHunkHeader(header)
	if op == "" {
		const markers = "'" + lex.AddMarker + "', '" + lex.DeleteMarker + "' or '" + lex.UpdateMarker + "'"
		return p.fail(fault.Excerpt(header) + " is not a hunk header").
			WithHint("a hunk starts with " + markers + " and a path")
	}
	if err := p.used.addHunk(); err != nil {
		return err.At(p.lines.Number)
	}
	path, err := p.path(afterMarker)
	if err != nil {
		return err
	}

	hunk := Hunk{Op: Op(op), Path: path, Dir: dir, Line: p.lines.Number}
	if strings.HasSuffix(line, " ") {
		hunk.PaddedTo = utf8.RuneCountInString(line)
	}
	if err := p.body(&hunk); err != nil {
		return err.In(path)
	}
	p.hunks = append(p.hunks, hunk)
	return nil
}

// operation adds a hunk whose header came as JSON, so that all of p.lines is its body.
func (p *parser) operation(header *unwrap.Operation, dir string) *fault.Fault {
	if err := cmp.Or(p.used.addHunk(), p.used.addPath(header.Path), p.used.addPath(header.MoveTo)); err != nil {
		return err
	}
	hunk := Hunk{Op: Op(header.Op), Path: header.Path, MoveTo: header.MoveTo, Dir: dir, Line: 1, IsOperation: true}
	if err := p.body(&hunk); err != nil {
		return err.In(hunk.Path)
	}
	if line, ok := p.lines.Next(); ok {
		return p.fail("the diff of an operation cannot hold the header " + fault.Excerpt(line)).In(hunk.Path)
	}
	p.hunks = append(p.hunks, hunk)
	return nil
}

// path reads what follows the marker on the line last read.
func (p *parser) path(afterMarker string) (string, *fault.Fault) {
	path := strings.TrimSpace(lex.WithoutClosingStars(afterMarker))
	if path == "" {
		return "", p.fail("the header names no file")
	}
	if p.strict && path != strings.TrimSpace(afterMarker) {
		return "", p.fail("the header ends in ***")
	}
	if err := p.used.addPath(path); err != nil {
		return "", err.At(p.lines.Number)
	}
	return path, nil
}

// body fills in hunk from the lines up to the next hunk.
func (p *parser) body(hunk *Hunk) *fault.Fault {
	switch hunk.Op {
	case Add:
		return p.addBody(hunk)
	case Delete:
		return p.deleteBody()
	default:
		return p.updateBody(hunk)
	}
}

// linesBefore reads and yields lines, and stops short of the first for which isHeader is true.
func (p *parser) linesBefore(isHeader func(line string) bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		for {
			ahead := p.lines
			line, ok := ahead.Next()
			if !ok || isHeader(line) {
				return
			}
			p.lines = ahead
			if !yield(line) {
				return
			}
		}
	}
}

// isNoNewlineSlip reports whether line is the marker of a unified diff for a missing final newline, and is allowed.
func (p *parser) isNoNewlineSlip(line string) bool {
	return !p.strict && lex.TrimEnd(line) == lex.NoNewlineMarker
}

func (p *parser) addBody(hunk *Hunk) *fault.Fault {
	p.skipGitHeader(Add)
	content := make([]byte, 0, len(p.lines.Run("+")))
	// Blank lines that lost their '+' are content if a '+' line follows them, and padding if none does.
	blanks := 0
	firstBlank := 0       // the line number of the first of them
	isComplete := false   // a marker has said so, and no more lines may follow
	lacksNewline := false // that was the no-newline marker
	for line := range p.linesBefore(lex.IsHunkHeader) {
		text, hasPlus := strings.CutPrefix(line, "+")
		switch {
		case hasPlus && blanks > 0 && len(content) == 0:
			return fault.New(fault.Syntax, "a blank line before the first '+' line could be content or padding").
				At(firstBlank).
				WithHint("write it as '+', or remove it")
		case hasPlus && !isComplete:
			content = append(content, strings.Repeat("\n", blanks)...)
			content = append(content, text...)
			content = append(content, '\n')
			blanks = 0
		case !p.strict && lex.IsBlank(line):
			if blanks == 0 {
				firstBlank = p.lines.Number
			}
			blanks++
		case p.isNoNewlineSlip(line) && !lacksNewline && len(content) > 0:
			content = content[:len(content)-1]
			isComplete = true
			lacksNewline = true
		case !p.strict && p.isEndOfFileMarker(line):
			isComplete = true
		default:
			return p.fail(fault.Excerpt(line) + " does not belong in an added file").
				WithHint("start every line of the file with '+', and do not indent headers")
		}
	}
	// In an operation, a line break only parts two lines. The file ends in one if its last line is an empty '+'.
	if hunk.IsOperation && !lacksNewline {
		content = bytes.TrimSuffix(content, []byte("\n"))
	}
	hunk.Content = content
	return nil
}

func (p *parser) deleteBody() *fault.Fault {
	p.skipGitHeader(Delete)
	for line := range p.linesBefore(lex.IsHunkHeader) {
		if p.strict || !lex.IsBlank(line) {
			return p.fail("a Delete hunk has no body, but " + fault.Excerpt(line) + " follows it").
				WithHint("remove the lines after the header, or use '" + lex.UpdateMarker + "' to remove part of the file")
		}
	}
	return nil
}

func (p *parser) updateBody(hunk *Hunk) *fault.Fault {
	if err := p.moveLine(hunk); err != nil {
		return err
	}
	p.skipGitHeader(Update)
	for {
		chunk, err := p.chunk()
		if err != nil {
			p.failedChunk = len(hunk.Chunks) + 1
			return err
		}
		if len(chunk.Lines) == 0 {
			break
		}
		hunk.Chunks = append(hunk.Chunks, chunk)
	}
	if hunk.MoveTo == "" && len(hunk.Chunks) == 0 {
		return fault.New(fault.Syntax, "the update has neither chunks nor a move").At(hunk.Line)
	}
	return nil
}

// moveLine reads the next line if it is a Move marker.
func (p *parser) moveLine(hunk *Hunk) *fault.Fault {
	ahead := p.lines
	line, _ := ahead.Next()
	afterMarker, isMove := strings.CutPrefix(line, lex.MoveMarker)
	if !isMove {
		return nil
	}
	p.lines = ahead
	path, err := p.path(afterMarker)
	if err != nil {
		return err
	}
	hunk.MoveTo = path
	return nil
}
