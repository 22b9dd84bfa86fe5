package patch

import (
	"bytes"
	"strings"

	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/internal/match"
)

// render returns the text of doc after the replacements, which are sorted and do not overlap.
// The spans are nil unless they describe every difference, in whole LF-terminated lines.
func render(doc *document, replacements []replacement, rules policy) ([]byte, []fsfile.Span) {
	old := doc.text
	r := renderer{
		old:             old,
		newline:         newlineFor(old, rules),
		rewritesEndings: rules.convertsToLF && strings.Contains(old.Body(), "\r"),
	}
	mostBytes := len(doc.bom) + len(old.Body()) + len(r.newline) + r.addedBytes(replacements)
	r.out = make([]byte, 0, mostBytes)
	r.out = append(r.out, doc.bom...)

	spans := make([]fsfile.Span, 0, len(replacements))
	next := 0 // the first old line that is neither kept nor replaced yet
	for i, change := range replacements {
		r.keep(next, change.start)
		r.terminateKept(next, change.start)
		next = change.end()

		newFrom := len(r.out)
		r.add(change.lines)
		endsFile := i == len(replacements)-1 && next == old.Len()
		if endsFile && change.noFinalNewline && rules.keepsMissingNewline {
			r.out = r.out[:len(r.out)-len(r.newline)]
		}
		spans = append(spans, fsfile.Span{
			OldFrom: old.Offset(change.start), OldTo: old.Offset(next),
			NewFrom: newFrom, NewTo: len(r.out),
		})
	}
	r.keep(next, old.Len())
	if !rules.keepsMissingNewline {
		r.terminateKept(next, old.Len())
	}
	if rules.neverAddsFinalNewline && !old.IsTerminated() {
		r.out = bytes.TrimSuffix(r.out, []byte(r.newline))
	}

	hasPlainLines := doc.bom == "" && !old.HasLoneCR() && old.IsTerminated()
	if !hasPlainLines || r.rewritesEndings {
		return r.out, nil
	}
	return r.out, spans
}

// newlineFor returns the terminator for the lines that are added to text.
func newlineFor(text *match.Text, rules policy) string {
	if rules.convertsToLF {
		return "\n"
	}
	firstLF := strings.IndexByte(text.Body(), '\n')
	if text.HasLoneCR() {
		firstLineEndsInCR := strings.HasSuffix(text.Slice(0, 1), "\r")
		if firstLF < 0 || firstLineEndsInCR && !rules.prefersLFToLoneCR {
			return "\r"
		}
	}
	if firstLF > 0 && text.Body()[firstLF-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// renderer builds a new text out of old lines and added ones.
type renderer struct {
	old             *match.Text
	newline         string // for added lines
	rewritesEndings bool   // the old lines get that terminator too
	out             []byte
}

// addedBytes returns the size of all the lines that replacements add.
func (r *renderer) addedBytes(replacements []replacement) int {
	size := 0
	for _, change := range replacements {
		for _, line := range change.lines {
			if line.Kind == Added {
				size += len(line.Text) + len(r.newline)
			}
		}
	}
	return size
}

// keep copies the old lines from the first index up to the second.
func (r *renderer) keep(from, to int) {
	if !r.rewritesEndings {
		r.out = append(r.out, r.old.Slice(from, to)...)
		return
	}
	for i := from; i < to; i++ {
		r.writeLine(r.old.Line(i))
	}
}

// terminateKept ends the lines that were just kept, if they include a last line that had no terminator.
func (r *renderer) terminateKept(from, to int) {
	keptLastLine := from < to && to == r.old.Len()
	if keptLastLine && !r.old.IsTerminated() && !r.rewritesEndings {
		r.out = append(r.out, r.newline...)
	}
}

// add writes the added ones of lines.
func (r *renderer) add(lines []Line) {
	for _, line := range lines {
		if line.Kind == Added {
			r.writeLine(line.Text)
		}
	}
}

func (r *renderer) writeLine(text string) {
	r.out = append(r.out, text...)
	r.out = append(r.out, r.newline...)
}
