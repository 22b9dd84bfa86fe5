package unwrap

import (
	"fmt"
	"strings"

	"git-codex-patch/patch/internal/fault"
	"git-codex-patch/patch/internal/lex"
)

// envelope reads from just after a Begin marker, and leaves lines after the End marker.
func (u unwrapper) envelope(lines *lex.Lines, beginIndent string) (int, *fault.Fault) {
	ahead := *lines
	firstHeader, _ := ahead.NextFilled()

	// A paste often loses the indentation of its first line, so that of the header is tried first.
	var end ending
	for _, indent := range []string{lex.IndentOf(firstHeader), beginIndent, ""} {
		end = findEnd(*lines, indent)
		if end.hasMarker {
			body := lex.Lines{Rest: lines.Until(end.ofBody), Indent: indent, Number: lines.Number}
			*lines = end.ofMarker
			return u.parse(Envelope{Body: body, Dir: u.dir()})
		}
	}
	message := fmt.Sprintf("'%s' is missing from the patch that begins on line %d", lex.EndMarker, lines.Number)
	return 0, fault.New(fault.Truncated, message).
		At(end.ofBody.Number).
		WithHint("the patch was probably cut off; get the whole of it")
}

// ending is where an envelope stops.
type ending struct {
	hasMarker bool      // false if it was cut off
	ofBody    lex.Lines // the position after the last line of the body
	ofMarker  lex.Lines // the position after the End marker
}

// findEnd looks for the End marker of an envelope whose lines all start with indent.
func findEnd(lines lex.Lines, indent string) ending {
	for {
		bodyEnd := lines
		line, ok := lines.NextFilled()
		line, indented := strings.CutPrefix(line, indent)
		if !ok || !indented || strings.HasPrefix(line, lex.BeginMarker) {
			return ending{ofBody: bodyEnd}
		}
		if endsEnvelope(line, lines) {
			// Blank lines before the marker are part of the body.
			for bodyEnd.Number+1 < lines.Number {
				bodyEnd.Next()
			}
			return ending{hasMarker: true, ofBody: bodyEnd, ofMarker: lines}
		}
	}
}

// endsEnvelope reports whether line, which following comes after, is the End marker.
func endsEnvelope(line string, following lex.Lines) bool {
	unindented := strings.TrimLeft(line, " \t")
	if !strings.HasPrefix(unindented, lex.EndMarker) || lex.WithoutClosingStars(unindented) != lex.EndMarker {
		return false
	}
	// In a patch to a file that quotes a patch, " *** End Patch" is a context line.
	return unindented == line || !couldContinue(following)
}

// couldContinue reports whether lines may be more of the same envelope.
func couldContinue(lines lex.Lines) bool {
	const bodyLineStarts = " \t+-@*\\"
	line, ok := lines.NextFilled()
	if !ok {
		return false
	}
	return strings.ContainsAny(line[:1], bodyLineStarts) || strings.Contains(lines.Rest, lex.EndMarker)
}
