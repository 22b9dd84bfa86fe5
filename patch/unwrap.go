package patch

import (
	"encoding/json"
	"strconv"
	"strings"

	"git-codex-patch/patch/folders"
	"git-codex-patch/patch/internal/fault"
)

// unwrapper reads one input, which may hold many envelopes.
type unwrapper struct {
	used tally
}

// unwrap finds the envelopes in whatever carries them and parses each.
func (u *unwrapper) unwrap(text string) ([]Hunk, *Error) {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	hunks, jsonErr := u.unwrapJSON(text)
	if hunks != nil || jsonErr != nil && jsonErr.Err == nil {
		return hunks, jsonErr
	}
	hunks, err := u.unwrapText(text)
	if err != nil && err.Code == CodeNotAPatch && jsonErr != nil {
		return nil, jsonErr
	}
	return hunks, err
}

func (u *unwrapper) unwrapText(text string) ([]Hunk, *Error) {
	var hunks []Hunk
	var shell shellState
	justEnded := false
	lines := lineReader{rest: text}
	for line, ok := lines.nextFilled(); ok; line, ok = lines.nextFilled() {
		var found []Hunk
		var err *Error
		trimmed := strings.TrimSpace(line)
		_, _, header := cutHeader(trimmed)
		switch {
		case unclosed(trimmed) == beginMarker:
			found, err = u.readEnvelope(&lines, indentOf(line))
		case isEscapedPatch(trimmed):
			found, err = u.unwrapText(unescape(trimmed))
		case header, unclosed(trimmed) == endMarker, justEnded && (isChunkHeader(line) || line[0] == '+'):
			err = newError(CodeSyntax, fault.Excerpt(trimmed)+" is outside any patch").at(lines.number).
				hint("every hunk goes between a '" + beginMarker + "' line and an '" + endMarker + "' line")
		case isFence(trimmed) && startsJSON(lines.rest):
			found, err = u.fencedJSON(&lines)
		default:
			err = shell.read(trimmed, lines)
		}
		if err != nil {
			if err.Hunk > 0 {
				err.Hunk += len(hunks)
			}
			return nil, err
		}
		justEnded = found != nil
		hunks = append(hunks, within(shell.dir, found)...)
	}
	if hunks == nil {
		return nil, explainNoPatch(text)
	}
	return hunks, nil
}

// within records that hunks apply from dir.
func within(dir string, hunks []Hunk) []Hunk {
	for i := range hunks {
		hunks[i].Dir = folders.Join(dir, hunks[i].Dir)
	}
	return hunks
}

func isFence(trimmed string) bool {
	return strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~")
}

// readEnvelope parses from just after a Begin marker and leaves lines after the End marker.
func (u *unwrapper) readEnvelope(lines *lineReader, beginIndent string) ([]Hunk, *Error) {
	ahead := *lines
	header, _ := ahead.nextFilled()
	// A paste often loses the first line's indentation, so the header's is tried too.
	for _, indent := range []string{indentOf(header), beginIndent, ""} {
		if end, after, ok := findEnd(*lines, indent); ok {
			body := lineReader{rest: lines.rest[:len(lines.rest)-len(end.rest)], indent: indent, number: lines.number}
			*lines = after
			return (&parser{lines: body, used: &u.used}).hunks()
		}
	}
	_, last, _ := findEnd(*lines, "")
	return nil, newError(CodeTruncated, "'"+endMarker+"' is missing from the patch that begins on line "+strconv.Itoa(lines.number)).
		at(last.number).hint("the patch was probably cut off; get the whole of it")
}

// findEnd returns the positions before and after the End marker of an envelope
// whose lines all start with indent.
func findEnd(lines lineReader, indent string) (before, after lineReader, found bool) {
	for {
		position := lines
		line, ok := lines.nextFilled()
		line, indented := strings.CutPrefix(line, indent)
		switch {
		case !ok || !indented || strings.HasPrefix(line, beginMarker):
			return position, position, false
		case !strings.HasPrefix(strings.TrimLeft(line, " \t"), endMarker) || strings.TrimSpace(unclosed(line)) != endMarker:
		case indentOf(line) == "" || endsInput(lines):
			// Blank lines before the marker are part of the body.
			for position.number+1 < lines.number {
				position.next()
			}
			return position, lines, true
		}
	}
}

// endsInput reports whether nothing that could continue a chunk comes next.
// Only then is an indented End marker a marker rather than context.
func endsInput(lines lineReader) bool {
	line, ok := lines.nextFilled()
	return !ok || !strings.ContainsAny(line[:1], " \t+-@*\\") && !strings.Contains(lines.rest, endMarker)
}

// isEscapedPatch reports whether line is a whole patch with \n for its line breaks.
func isEscapedPatch(line string) bool {
	first, _, escaped := strings.Cut(line, `\n`)
	return escaped && strings.Contains(line, endMarker) &&
		(unclosed(strings.TrimSuffix(first, `\r`)) == beginMarker || strings.Contains(first, "<<") && strings.Contains(line, `\n`+beginMarker))
}

func unescape(line string) (text string) {
	if strings.Contains(line, `\u`) && json.Unmarshal([]byte(`"`+line+`"`), &text) == nil {
		return text
	}
	return strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\r`, "\r", `\t`, "\t", `\"`, `"`).Replace(line)
}

func explainNoPatch(text string) *Error {
	err := newError(CodeNotAPatch, "the input has no '"+beginMarker+"' line").at(1)
	switch {
	case isBlank(text):
		err.Message = "the input is empty"
	case strings.Contains(text, "\x00"):
		err.Hint = "it holds NUL bytes: if it is UTF-16, save it as UTF-8 or with a byte order mark"
	case strings.Contains(text, "diff --git ") || strings.Contains(text, "\n+++ ") && strings.Contains(text, "\n@@"):
		err.Message, err.Hint = "the input is a unified diff, not a Codex patch", "use 'git apply' for it"
	case strings.Contains(text, beginMarker):
		err.Hint = "the marker must stand on a line of its own; JSON must be the whole input, with no comments, or be in a fence"
	}
	return err
}
