package patch

import (
	"strings"

	"git-codex-patch/patch/bom"
	"git-codex-patch/patch/internal/fault"
	"git-codex-patch/patch/internal/lex"
	"git-codex-patch/patch/internal/unwrap"
)

// Parse reads a patch as it arrives from a model: bare, or wrapped in prose, a Markdown
// fence, a shell heredoc, a string of a script or a JSON tool call. It accepts the slips that
// have only one reading, such as "***" after a marker or a numeric chunk header.
//
// Several envelopes in one input make one patch. The input may be UTF-16 if it
// has a byte order mark. Parse keeps no reference to it. The error is an [*Error].
func Parse(input []byte) (*Patch, error) {
	if err := CheckSize(int64(len(input))); err != nil {
		return nil, err
	}
	text, err := bom.Decode(input)
	if err != nil {
		return nil, newError(CodeEncoding, err.Error())
	}
	p := &parser{}
	if err := unwrap.Each(text, maxHunks, p.envelope); err != nil {
		return nil, p.publicError(err)
	}
	return &Patch{Hunks: p.hunks}, nil
}

// ParseStrict reads the bare grammar only: one envelope, from "*** Begin Patch" to
// "*** End Patch", with no wrappers and none of the slips that [Parse] accepts.
// The error is an [*Error].
func ParseStrict(input []byte) (*Patch, error) {
	if err := CheckSize(int64(len(input))); err != nil {
		return nil, err
	}
	body, err := bareBody(string(input))
	if err != nil {
		return nil, errorOf(err)
	}
	p := &parser{strict: true}
	if _, err := p.envelope(unwrap.Envelope{Body: body}); err != nil {
		return nil, p.publicError(err)
	}
	return &Patch{Hunks: p.hunks}, nil
}

// bareBody returns the lines between the first and the last of text, which must be the two markers.
func bareBody(text string) (lex.Lines, *fault.Fault) {
	lines := lex.Lines{Rest: text}
	first, _ := lines.NextFilled()
	if strings.TrimSpace(first) != lex.BeginMarker {
		err := fault.New(fault.Syntax, "the first line is not '"+lex.BeginMarker+"'")
		return lex.Lines{}, err.At(max(lines.Number, 1))
	}

	rest := lex.TrimEnd(lines.Rest)
	startOfLast := strings.LastIndexByte(rest, '\n') + 1
	if strings.TrimSpace(rest[startOfLast:]) != lex.EndMarker {
		err := fault.New(fault.Truncated, "the last line is not '"+lex.EndMarker+"'")
		return lex.Lines{}, err.At(lines.Number + strings.Count(rest, "\n") + 1)
	}
	return lex.Lines{Rest: rest[:startOfLast], Number: lines.Number}, nil
}
