package match

import "strings"

// Text is a file as lines: offsets into one buffer. A line ends in LF, CRLF or a lone CR.
type Text struct {
	body   string
	starts []uint32 // of each line, then len(body)
	loneCR bool
	// revision is set in place of all that in the view of a [Revision].
	revision *Revision
}

// NewText splits body, which must be shorter than 4 GiB, into lines. It does not copy it.
func NewText(body string) *Text {
	t := &Text{body: body}
	// There is a start after each LF, one for the first line, and one after a last line that has no LF.
	starts := make([]uint32, 1, strings.Count(body, "\n")+2)

	// This is a closure so that it is inlined; a call for each line would slow the split by a third.
	offsetOfNext := func(terminator byte, from int) int {
		if i := strings.IndexByte(body[from:], terminator); i >= 0 {
			return from + i
		}
		return len(body)
	}

	// The next of each terminator is remembered, or a file with no CR would be searched to its end for every line.
	nextLF, nextCR := -1, -1
	for at := 0; at < len(body); {
		if nextLF < at {
			nextLF = offsetOfNext('\n', at)
		}
		if nextCR < at {
			nextCR = offsetOfNext('\r', at)
		}
		if nextCR < nextLF && !strings.HasPrefix(body[nextCR:], "\r\n") {
			t.loneCR = true
			at = nextCR + 1
		} else {
			at = min(nextLF+1, len(body))
		}
		starts = append(starts, uint32(at))
	}
	t.starts = starts
	return t
}

// Body returns the whole text.
func (t *Text) Body() string { return t.body }

// Len returns the number of lines.
func (t *Text) Len() int {
	if t.revision != nil {
		return t.revision.length
	}
	return len(t.starts) - 1
}

// Offset returns where line i starts in the body. Line Len starts at its end.
func (t *Text) Offset(i int) int { return int(t.starts[i]) }

// Slice returns the lines from the first index up to the second, with their terminators.
func (t *Text) Slice(from, to int) string { return t.body[t.starts[from]:t.starts[to]] }

// Line returns line i without its terminator.
func (t *Text) Line(i int) string {
	if t.revision != nil {
		return t.revision.line(i)
	}
	line := t.Slice(i, i+1)
	end := len(line)
	if line[end-1] == '\n' {
		end--
	}
	if end > 0 && line[end-1] == '\r' {
		end--
	}
	return line[:end]
}

// Contains reports whether count lines from line start are all within the text.
func (t *Text) Contains(start, count int) bool { return start >= 0 && start+count <= t.Len() }

// HasLoneCR reports whether any line ends in a CR with no LF after it.
func (t *Text) HasLoneCR() bool { return t.loneCR }

// IsTerminated reports whether the last line, if there is one, has a terminator.
func (t *Text) IsTerminated() bool {
	return t.body == "" || strings.HasSuffix(t.body, "\n") || strings.HasSuffix(t.body, "\r")
}
