package patch

import (
	"bytes"
	"strings"

	"golang.org/x/text/encoding"

	"git-codex-patch/patch/bom"
	"git-codex-patch/patch/fsfile"
)

// text is a file as lines: offsets into one buffer, terminators included.
type text struct {
	body   string
	starts []uint32 // of each line, then len(body)
	bom    string
	utf16  encoding.Encoding
	loneCR bool
}

func newText(data []byte, skipBOM bool) (*text, *Error) {
	t := &text{body: fsfile.AsString(data), utf16: bom.UTF16(data)}
	if t.utf16 != nil {
		decoded, err := t.utf16.NewDecoder().Bytes(data)
		if encoded, _ := t.utf16.NewEncoder().Bytes(decoded); err != nil || !bytes.Equal(encoded, data) {
			return nil, newError(CodeEncoding, "the file starts like UTF-16 but is not valid UTF-16, so an edit would change other bytes")
		}
		t.body = fsfile.AsString(decoded)
	}
	if fsfile.LooksBinary(t.body) {
		return nil, newError(CodeBinary, "the file is binary, or UTF-16 without a byte order mark, and cannot be edited").
			hint("it can still be moved or deleted")
	}
	if rest, found := strings.CutPrefix(t.body, bom.UTF8); found && skipBOM {
		t.body, t.bom = rest, bom.UTF8
	}
	if err := checkFileLines(t.body); err != nil {
		return nil, err
	}
	t.split()
	return t, nil
}

func countLineEnds(body string) int {
	return strings.Count(body, "\n") + strings.Count(body, "\r") - strings.Count(body, "\r\n")
}

func (t *text) split() {
	body := t.body
	t.starts = append(make([]uint32, 0, strings.Count(body, "\n")+2), 0)
	// The next of each terminator is remembered, so that neither is sought twice.
	next := func(terminator byte, from int) int {
		if i := strings.IndexByte(body[from:], terminator); i >= 0 {
			return from + i
		}
		return len(body)
	}
	lf, cr := -1, -1
	for at := 0; at < len(body); {
		if lf < at {
			lf = next('\n', at)
		}
		if cr < at {
			cr = next('\r', at)
		}
		if cr < lf && (cr+1 < lf || lf == len(body)) {
			at, t.loneCR = cr+1, true
		} else {
			at = min(lf+1, len(body))
		}
		t.starts = append(t.starts, uint32(at))
	}
}

func (t *text) len() int { return len(t.starts) - 1 }

// lines returns lines from up to to, with their terminators.
func (t *text) lines(from, to int) string { return t.body[t.starts[from]:t.starts[to]] }

// line returns line i without its terminator.
func (t *text) line(i int) string {
	line := t.lines(i, i+1)
	end := len(line)
	if line[end-1] == '\n' {
		end--
	}
	if end > 0 && line[end-1] == '\r' {
		end--
	}
	return line[:end]
}

func (t *text) terminated() bool {
	return t.body == "" || strings.HasSuffix(t.body, "\n") || strings.HasSuffix(t.body, "\r")
}

// newline is the terminator for new lines.
func (t *text) newline(opts *Options) string {
	lf := strings.IndexByte(t.body, '\n')
	switch {
	case opts.EOL == LF:
		return "\n"
	case t.loneCR && (lf < 0 || opts.Compat && t.lines(0, 1) == t.line(0)+"\r"):
		return "\r"
	case lf > 0 && t.body[lf-1] == '\r':
		return "\r\n"
	}
	return "\n"
}

// replacement puts the added ones of lines in the place of count lines from start.
type replacement struct {
	start, count   int
	lines          []Line
	noFinalNewline bool
	chunk          *chunk
}

// render makes the replacements, which are sorted and do not overlap. The spans
// are nil unless they describe every difference, in whole LF-terminated lines.
func (t *text) render(replacements []replacement, opts *Options) ([]byte, []fsfile.Span, error) {
	newline := t.newline(opts)
	alwaysTerminate := opts.Compat || opts.EOL == LF
	toLF := opts.EOL == LF && strings.Contains(t.body, "\r")
	size := len(t.bom) + len(t.body) + len(newline)
	for _, r := range replacements {
		for _, line := range r.lines {
			if line.Kind == Added {
				size += len(line.Text) + len(newline)
			}
		}
	}
	out := fsfile.NewBuffer(size)[:0]
	out = append(out, t.bom...)
	keep := func(from, to int, more bool) {
		if toLF {
			for i := from; i < to; i++ {
				out = append(append(out, t.line(i)...), '\n')
			}
			return
		}
		out = append(out, t.lines(from, to)...)
		if from < to && to == t.len() && !t.terminated() && (more || alwaysTerminate) {
			out = append(out, newline...)
		}
	}

	spans := make([]fsfile.Span, 0, len(replacements))
	next := 0
	for i, r := range replacements {
		keep(next, r.start, true)
		next = r.start + r.count
		from := len(out)
		for _, line := range r.lines {
			if line.Kind == Added {
				out = append(append(out, line.Text...), newline...)
			}
		}
		if r.noFinalNewline && !alwaysTerminate && next == t.len() && i == len(replacements)-1 {
			out = out[:len(out)-len(newline)]
		}
		spans = append(spans, fsfile.Span{OldFrom: int(t.starts[r.start]), OldTo: int(t.starts[next]), NewFrom: from, NewTo: len(out)})
	}
	keep(next, t.len(), false)

	if t.utf16 != nil {
		encoded, err := t.utf16.NewEncoder().Bytes(out)
		return encoded, nil, err
	}
	if toLF || t.loneCR || t.bom != "" || !t.terminated() {
		spans = nil
	}
	return out, spans, nil
}
