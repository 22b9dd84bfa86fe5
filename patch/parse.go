package patch

import (
	"strings"

	"git-codex-patch/patch/bom"
)

// Parse reads a patch as it arrives from a model: bare or wrapped in prose, a
// fence, a heredoc or JSON, and with the slips that have only one reading.
// The error is an [*Error].
func Parse(input []byte) (*Patch, error) {
	return parse(input, func() ([]Hunk, *Error) {
		text, err := bom.Decode(input)
		if err != nil {
			return nil, newError(CodeEncoding, err.Error())
		}
		return new(unwrapper).unwrap(text)
	})
}

// ParseStrict accepts the bare grammar only: one envelope, no wrappers, no repairs.
func ParseStrict(input []byte) (*Patch, error) {
	return parse(input, func() ([]Hunk, *Error) {
		lines := lineReader{rest: string(input)}
		if first, _ := lines.nextFilled(); strings.TrimSpace(first) != beginMarker {
			return nil, newError(CodeSyntax, "the first line is not '"+beginMarker+"'").at(max(lines.number, 1))
		}
		body := trimEnd(lines.rest)
		cut := strings.LastIndexByte(body, '\n') + 1
		if strings.TrimSpace(body[cut:]) != endMarker {
			return nil, newError(CodeTruncated, "the last line is not '"+endMarker+"'").at(lines.number + strings.Count(body, "\n") + 1)
		}
		lines.rest = body[:cut]
		return (&parser{lines: lines, strict: true, used: &tally{}}).hunks()
	})
}

func parse(input []byte, read func() ([]Hunk, *Error)) (*Patch, error) {
	if err := CheckSize(int64(len(input))); err != nil {
		return nil, err
	}
	hunks, err := read()
	if err != nil {
		return nil, err
	}
	return &Patch{Hunks: hunks}, nil
}
