package unwrap

import (
	"strings"
	"sync"

	"git-codex-patch/patch/internal/fault"
	"git-codex-patch/patch/internal/lex"
)

// prose reads any text that is not JSON: a bare patch, a chat answer or a script.
func (u unwrapper) prose(text string) (int, *fault.Fault) { return u.proseFrom(lex.Lines{Rest: text}) }

// proseFrom is prose for a text that starts further down in the input.
func (u unwrapper) proseFrom(start lex.Lines) (int, *fault.Fault) {
	u.depth++
	if u.depth > maxDepth {
		return 0, fault.New(fault.NotAPatch, "the patch is inside too many wrappers").At(start.Number + 1)
	}
	reader := proseReader{
		u: u, text: start.Rest, lines: start,
		callsApplyPatch: sync.OnceValue(func() bool { return namesApplyPatch(start.Rest) }),
		isJavaScript:    sync.OnceValue(func() bool { return strings.Contains(start.Rest, "tools.") }),
	}
	hunks := 0
	for reader.next() {
		found, err := reader.read()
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
		return 0, explainNoPatch(start.Rest)
	}
	return hunks, nil
}

// proseReader walks the lines that are outside any envelope.
type proseReader struct {
	u     unwrapper
	text  string    // all of it
	lines lex.Lines // after the current line
	// These are asked of the whole text, and only if a patch stands in a string.
	callsApplyPatch, isJavaScript func() bool

	current, previous position // previous is the last line before it that is not blank, if that was prose
	afterPatch        bool     // that line ended a patch

	commands  []string // the lines that may change the folder, since the last patch or fence
	lastHadCD bool     // the last command to take a patch had a change of folder before it
	heredoc   heredoc
}

// position is a line, and where it starts.
type position struct {
	line  string
	start lex.Lines
}

// next moves to the next line that is not blank.
func (r *proseReader) next() bool {
	r.previous = r.current
	if r.afterPatch {
		r.previous = position{}
	}
	for {
		start := r.lines
		line, ok := r.lines.Next()
		if !ok || !lex.IsBlank(line) {
			r.current = position{line: line, start: start}
			return ok
		}
	}
}

// read takes the current line. If a patch starts there, it reads on to the end of that.
func (r *proseReader) read() (int, *fault.Fault) {
	trimmed := strings.TrimSpace(r.current.line)
	if before, found := r.cutBeginMarker(); found {
		if hunks, isPatch, err := r.wrapped(before); isPatch {
			return hunks, err
		}
	}
	switch {
	case r.isPartOfAPatch(r.current.line):
		return 0, fault.New(fault.Syntax, fault.Excerpt(trimmed)+" is outside any patch").
			At(r.lines.Number).
			WithHint("every hunk goes between a '" + lex.BeginMarker + "' line and an '" + lex.EndMarker + "' line")
	case isFence(trimmed):
		r.commands = nil // a cd in another block of code is advice about something else
		if startsLikeJSON(r.lines.Rest) {
			return r.u.in(r.heredoc.dir).fencedJSON(&r.lines)
		}
	case withoutPrompt(trimmed) == r.heredoc.terminator:
		r.heredoc = heredoc{}
	}
	if mayChangeFolder(r.previous.line) && !isFence(trimmed) {
		r.commands = append(r.commands, r.previous.line)
	}
	return 0, nil
}

// cutBeginMarker returns what stands before a Begin marker that ends the current line, or an escaped line within it.
func (r *proseReader) cutBeginMarker() (before string, found bool) {
	// Where the marker's spaces have become non-breaking ones, so may any others.
	if line := r.current.line; !strings.Contains(line, lex.BeginMarker) && strings.Contains(lex.WithPlainSpaces(line), lex.BeginMarker) {
		r.lines = r.current.start
		r.lines.Rest = lex.WithPlainSpaces(r.lines.Rest)
		r.current.start = r.lines
		r.current.line, _ = r.lines.Next()
		r.previous = position{line: lex.WithPlainSpaces(r.previous.line)}
	}
	before, after, found := strings.Cut(r.current.line, lex.BeginMarker)
	after = strings.TrimPrefix(lex.TrimInvisible(after), "***")
	return before, found && (after == "" || strings.HasPrefix(after, `\n`) || strings.HasPrefix(after, `\r\n`))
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
		err.Hint = "the marker must end its line, and a hunk's header must follow it; " +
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
