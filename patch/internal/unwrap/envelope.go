package unwrap

import (
	"fmt"
	"slices"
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
			return u.parseBody(body, end.isInTags)
		}
	}
	message := fmt.Sprintf("'%s' is missing from the patch that begins on line %d", lex.EndMarker, lines.Number)
	return 0, fault.New(fault.Truncated, message).
		At(end.ofBody.Number).
		WithHint("the patch was probably cut off; get the whole of it")
}

// parseBody undoes what the wrappers have done to the body of an envelope.
func (u unwrapper) parseBody(body lex.Lines, isInTags bool) (int, *fault.Fault) {
	if isInTags && slices.ContainsFunc([]string{"&lt;", "&gt;", "&amp;", "&quot;"}, func(entity string) bool { return strings.Contains(body.Rest, entity) }) {
		return 0, fault.New(fault.Ambiguous, "the patch stands between XML tags and has entities such as &lt;, which may or may not be meant as written").
			At(body.Number).WithHint(bareHint)
	}
	if u.expands {
		var err *fault.Fault
		if body.Rest, err = decodeHeredoc(body.Rest); err != nil {
			return 0, err.At(body.Number)
		}
	}
	// No line can start with a non-breaking space, unless that has taken the place of a plain one. Then so may any other.
	if strings.Contains(body.Rest, "\n"+body.Indent+lex.NoBreakSpace) {
		body.Rest = lex.WithPlainSpaces(body.Rest)
	}
	return u.parse(Envelope{Body: body, Dir: u.dir()})
}

// ending is where an envelope stops.
type ending struct {
	hasMarker bool      // false if it was cut off
	isInTags  bool      // a closing tag follows the marker on its line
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
			return ending{hasMarker: true, isInTags: strings.Contains(line, "</"), ofBody: bodyEnd, ofMarker: lines}
		}
	}
}

// endsEnvelope reports whether line, which following comes after, is the End marker.
func endsEnvelope(line string, following lex.Lines) bool {
	unindented := strings.TrimLeft(line, " \t")
	after, isMarker := strings.CutPrefix(unindented, lex.EndMarker)
	if !isMarker || lex.TrimInvisible(lex.WithoutClosingStars(after)) != "" && !strings.HasPrefix(after, "</") {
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
