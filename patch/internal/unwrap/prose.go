package unwrap

import (
	"strings"

	"git-codex-patch/patch/internal/fault"
	"git-codex-patch/patch/internal/lex"
)

// prose reads any text that is not JSON: a bare patch, a chat answer or a shell script.
func (u unwrapper) prose(text string) (int, *fault.Fault) {
	reader := proseReader{lines: lex.Lines{Rest: text}}
	hunks := 0
	for {
		line, ok := reader.lines.NextFilled()
		if !ok {
			break
		}
		found, err := reader.read(line, u)
		if err != nil {
			if err.Hunk > 0 {
				err.Hunk += hunks
			}
			return 0, err
		}
		reader.afterPatch = found > 0
		hunks += found
	}
	if hunks == 0 {
		return 0, explainNoPatch(text)
	}
	return hunks, nil
}

// proseReader walks the lines that are outside any envelope.
type proseReader struct {
	lines      lex.Lines
	shell      shellState
	afterPatch bool // the last line that was not blank ended a patch
}

// read takes the line that r.lines has just returned. If a patch starts there, it reads on to the end of that.
func (r *proseReader) read(line string, u unwrapper) (int, *fault.Fault) {
	trimmed := strings.TrimSpace(line)
	switch {
	case isBeginMarker(trimmed):
		return u.in(r.shell.dir).envelope(&r.lines, lex.IndentOf(line))
	case isEscapedPatch(trimmed):
		return u.in(r.shell.dir).prose(unescape(trimmed))
	case r.isPartOfAPatch(line):
		return 0, fault.New(fault.Syntax, fault.Excerpt(trimmed)+" is outside any patch").
			At(r.lines.Number).
			WithHint("every hunk goes between a '" + lex.BeginMarker + "' line and an '" + lex.EndMarker + "' line")
	case isFence(trimmed) && startsLikeJSON(r.lines.Rest):
		return u.in(r.shell.dir).fencedJSON(&r.lines)
	}
	return 0, r.shell.read(trimmed, r.lines)
}

// isPartOfAPatch reports whether skipping line as prose would silently lose an edit.
func (r *proseReader) isPartOfAPatch(line string) bool {
	trimmed := strings.TrimSpace(line)
	if lex.IsHunkHeader(trimmed) || lex.WithoutClosingStars(trimmed) == lex.EndMarker {
		return true
	}
	// A line that starts with '-' is left out: after a patch, that is usually a list item.
	return r.afterPatch && (lex.IsChunkHeader(line) || line[0] == '+')
}

func isBeginMarker(trimmed string) bool { return lex.WithoutClosingStars(trimmed) == lex.BeginMarker }

func isFence(trimmed string) bool {
	return strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~")
}

// explainNoPatch guesses what a text without any envelope is instead.
func explainNoPatch(text string) *fault.Fault {
	err := fault.New(fault.NotAPatch, "the input has no '"+lex.BeginMarker+"' line").At(1)
	switch {
	case lex.IsBlank(text):
		err.Message = "the input is empty"
	case strings.Contains(text, "\x00"):
		err.Hint = "it holds NUL bytes: if it is UTF-16, save it as UTF-8 or with a byte order mark"
	case isUnifiedDiff(text):
		err.Message = ErrUnifiedDiff.Error()
		err.Err = ErrUnifiedDiff
	case strings.Contains(text, lex.BeginMarker):
		err.Hint = "the marker must stand on a line of its own; " +
			"JSON must be the whole input, with no comments, or be in a fence"
	}
	return err
}

func isUnifiedDiff(text string) bool {
	if strings.Contains(text, "diff --git ") {
		return true
	}
	return strings.Contains(text, "\n+++ ") && strings.Contains(text, "\n@@")
}
