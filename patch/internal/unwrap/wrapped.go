package unwrap

import (
	"strings"

	"git-codex-patch/patch/internal/fault"
	"git-codex-patch/patch/internal/lex"
)

// This file tells what a Begin marker among prose is wrapped in, from the text ahead of it.

// quotingMarks are what mail, Markdown and terminals put before every line of a block.
const quotingMarks = ">|│┃▌ \t"

// wrapped reads the patch whose marker is on the current line, after before. isPatch is false if that is only a mention of the marker.
func (r *proseReader) wrapped(before string) (hunks int, isPatch bool, err *fault.Fault) {
	// The opening is the line that leads up to the patch, as far as the marker.
	opening := position{line: before, start: r.current.start}
	if lex.TrimInvisible(strings.Trim(before, quotingMarks)) == "" {
		opening = r.previous
	} else if mayChangeFolder(r.previous.line) {
		r.commands = append(r.commands, r.previous.line)
		r.previous = position{}
	}

	trimmed := lex.TrimInvisible(r.current.line)
	isOneLine := strings.Contains(trimmed, lex.EndMarker)
	quoteAt := findOpeningQuote(opening.line)
	switch {
	case quoteAt >= 0 && opening.start.Rest != "" && (!isOneLine || r.mayHaveOneLineStrings()):
		hunks, err = r.inString(opening, quoteAt)
		return hunks, true, err
	case isEscapedPatch(trimmed) && quoteAt < 0:
		hunks, err = r.u.in(r.heredoc.dir).prose(unescape(trimmed, false))
		return hunks, true, err
	case isOneLine || !isBeginMarker(trimmed) && !r.isFollowedByHunk(before):
		return 0, false, nil
	}

	u, err := r.afterOpening(opening.line)
	if err != nil {
		return 0, true, err.At(max(opening.start.Number+1, 1))
	}
	if marks := quotingOf(before); marks != "" && strings.HasPrefix(r.lines.Rest, lex.TrimEnd(marks)) {
		hunks, err = u.proseFrom(r.unquoteBlock(marks))
		return hunks, true, err
	}
	hunks, err = u.envelope(&r.lines, lex.IndentOf(r.current.line))
	return hunks, true, err
}

// mayHaveOneLineStrings is false for broken JSON, whose strings are not to be taken without the rest of it.
func (r *proseReader) mayHaveOneLineStrings() bool { return !r.u.isBrokenJSON && r.callsApplyPatch() }

// quotingOf returns before if it is such as "> ", and otherwise "".
func quotingOf(before string) string {
	if lex.IsBlank(before) || strings.Trim(before, quotingMarks) != "" {
		return ""
	}
	return before
}

// isFollowedByHunk tells a marker with a wrapper before it from a sentence that ends in its name.
func (r *proseReader) isFollowedByHunk(before string) bool {
	ahead := r.lines
	line, _ := ahead.NextFilled()
	header := lex.TrimInvisible(strings.TrimPrefix(line, quotingOf(before)))
	return lex.IsHunkHeader(header) || strings.HasPrefix(header, lex.EnvironmentMarker)
}

// unquoteBlock reads the lines that start with marks, from the current one on, and returns them without.
func (r *proseReader) unquoteBlock(marks string) lex.Lines {
	var block strings.Builder
	r.lines = r.current.start
	for strings.HasPrefix(r.lines.Rest, lex.TrimEnd(marks)) {
		line, _ := r.lines.Next()
		inside, isWhole := strings.CutPrefix(line, marks)
		if !isWhole {
			inside = line[len(lex.TrimEnd(marks)):] // as when the space at the end of an empty line is cut
		}
		block.WriteString(inside + "\n")
		if inside == r.heredoc.terminator && inside != "" {
			r.heredoc = heredoc{}
			break
		}
	}
	return lex.Lines{Rest: block.String(), Number: r.current.start.Number}
}

// afterOpening returns the unwrapper for an envelope that follows the line opening: a heredoc's, a command, or prose.
func (r *proseReader) afterOpening(opening string) (u unwrapper, err *fault.Fault) {
	commands, opened, isHeredoc := cutHeredoc(opening)
	name, _, _ := strings.Cut(withoutPrompt(opening), " ")
	switch {
	case isHeredoc:
		opened.dir, err = r.folderFor(commands)
		r.heredoc = opened
	case namesApplyPatch(opening) && !strings.Contains(opening, "`") || changesFolder(name):
		dir, err := r.folderFor(opening)
		return r.u.in(dir), err
	}
	u = r.u.in(r.heredoc.dir)
	u.expands = u.expands || r.heredoc.expands
	return u, err
}

// folderFor returns the folder in which command, the last before a patch, hands that over.
func (r *proseReader) folderFor(command string) (string, *fault.Fault) {
	dir, err := folderAfter(append(r.commands, command))
	if err != nil {
		return "", err
	}
	if dir == "" && r.lastHadCD {
		// In one script the cd would still hold; in two separate tool calls it would not.
		return "", fault.New(fault.Ambiguous, "cannot tell whether the cd before an earlier patch still holds for this one").
			WithHint("give each patch its own cd, such as 'cd . &&'")
	}
	r.commands = nil
	r.lastHadCD = dir != ""
	return dir, nil
}

// inString reads the string that opens at an offset in opening, and goes on after it.
func (r *proseReader) inString(opening position, quoteAt int) (int, *fault.Fault) {
	before, source := opening.line[:quoteAt], opening.start.Rest[quoteAt:]
	dir, read, err := r.decodeString(before, source)
	if err != nil {
		return 0, err.At(opening.start.Number + 1)
	}
	// What is left of the string's last line is read next, and has that line's number.
	r.lines = lex.Lines{Rest: source[read.length:], Number: opening.start.Number + strings.Count(source[:read.length], "\n")}
	r.lines.Next()
	return r.u.in(dir).proseFrom(lex.Lines{Rest: read.content, Number: opening.start.Number})
}

func (r *proseReader) decodeString(before, source string) (dir string, read literal, err *fault.Fault) {
	read, err = readLiteral(before, source, r.isJavaScript())
	if err != nil {
		return "", literal{}, err
	}
	after, _, _ := strings.Cut(source[read.length:], lex.BeginMarker)
	if !strings.Contains(read.content, lex.EndMarker) && strings.Contains(after, lex.EndMarker) {
		return "", literal{}, fault.New(fault.Ambiguous, "the string that holds the patch ends before the patch does").WithHint(bareHint)
	}
	lastOfLine, _, _ := strings.Cut(after, "\n")
	if err := checkUsedAsItIs(r.sinceLastPatch(source), after); err != nil {
		return "", literal{}, err
	}
	if mayChangeFolder(lastOfLine) && namesApplyPatch(lastOfLine) {
		return "", literal{}, fault.New(fault.Ambiguous, "cannot tell which folder "+fault.Excerpt(lastOfLine)+" hands the patch over in").WithHint(bareHint)
	}
	dir, err = r.folderFor(strings.TrimRight(before, "@$<"))
	return dir, read, err
}

// sinceLastPatch returns the text between the last End marker and rest, which is how the text ends.
func (r *proseReader) sinceLastPatch(rest string) string {
	ahead := r.text[:max(0, len(r.text)-len(rest))]
	if _, since, found := strings.CutLast(ahead, lex.EndMarker); found {
		return since
	}
	return ahead
}
