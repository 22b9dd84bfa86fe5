package patch

import (
	"slices"
	"strings"

	"git-codex-patch/patch/internal/lex"
	"git-codex-patch/patch/internal/match"
)

const (
	// The widest tab that is tried when lining up tabs with spaces.
	maxTabWidth = 16
	// A model that forgets the ' ' prefix of context lines seems to indent them this much too little.
	contextPrefix = string(Context)
)

// reindented is the lines of a chunk, with the added ones indented as the file is.
type reindented struct {
	lines []Line
	note  string // what was done to them; empty if nothing was
}

// indentPair is the indentation of one matched line, in the patch and in the file.
type indentPair struct {
	patch, file string
}

func (p indentPair) differs() bool { return p.patch != p.file }

// reindent does to the added lines of a loosely matched chunk what would make its old lines match exactly.
// It leaves them alone if the old lines differ from the file by no rule that it can see.
func reindent(placed place, text *match.Text) (reindented, *Error) {
	var pairs []indentPair
	for i, line := range placed.chunk.old {
		if !lex.IsBlank(line) {
			pairs = append(pairs, indentPair{patch: lex.IndentOf(line), file: lex.IndentOf(text.Line(placed.start + i))})
		}
	}
	if !placed.chunk.has(Added) || !slices.ContainsFunc(pairs, indentPair.differs) {
		return reindented{lines: placed.chunk.lines}, nil
	}
	if by, ok := commonShift(pairs); ok {
		return shiftAddedLines(placed, pairs, by)
	}
	return convertAddedLines(placed, pairs)
}

// shift is the indentation that every old line of a chunk has too much of, or lacks. One of the two is empty.
type shift struct {
	extra, missing string
}

// commonShift returns the shift of the first pair, and whether all the others have it too.
func commonShift(pairs []indentPair) (shift, bool) {
	var by shift
	first := pairs[0]
	if missing, ok := strings.CutSuffix(first.file, first.patch); ok {
		by.missing = missing
	} else {
		by.extra = strings.TrimSuffix(first.patch, first.file)
	}
	for _, pair := range pairs {
		if by.missing+pair.patch != by.extra+pair.file {
			return shift{}, false
		}
	}
	return by, true
}

// apply returns indent after the shift. It must start with s.extra.
func (s shift) apply(indent string) string { return s.missing + indent[len(s.extra):] }

// mixesStyles reports whether the shift would put tabs before the spaces of indent, or
// spaces before its tabs. One space after tabs is alignment, as in a C comment.
func (s shift) mixesStyles(indent string) bool {
	if hasTab(s.missing) {
		return strings.HasPrefix(indent, "  ")
	}
	return isSpaces(s.missing) && hasTab(indent)
}

func shiftAddedLines(placed place, pairs []indentPair, by shift) (reindented, *Error) {
	lines := placed.chunk.lines
	onlyContextMatched := !placed.chunk.has(Removed)
	if onlyContextMatched && by.missing == contextPrefix {
		return reindented{lines: lines}, nil // the context lines lost their prefix, not their indentation
	}
	fileMixesStyles := slices.ContainsFunc(pairs, func(pair indentPair) bool { return by.mixesStyles(pair.patch) })
	if !fileMixesStyles && anyAddedIndent(lines, by.mixesStyles) {
		return reindented{}, tabsAndSpaces(placed)
	}
	tooShallow := func(indent string) bool { return !strings.HasPrefix(indent, by.extra) }
	if anyAddedIndent(lines, tooShallow) {
		return reindented{lines: lines}, nil
	}
	return reindented{
		lines: mapAddedIndents(lines, by.apply),
		note:  "shifted the added lines to the file's indentation",
	}, nil
}

// conversion is the change of style that the old lines of a chunk need. If they need both, they contradict each other.
type conversion struct {
	toTabs, toSpaces bool
}

func conversionFor(pairs []indentPair) conversion {
	var needed conversion
	for _, pair := range pairs {
		if isSpaces(pair.patch) && hasTab(pair.file) {
			needed.toTabs = true
		}
		if hasTab(pair.patch) && isSpaces(pair.file) {
			needed.toSpaces = true
		}
	}
	return needed
}

// affects reports whether indent is in the style that is to be converted.
func (c conversion) affects(indent string) bool {
	if hasTab(indent) {
		return c.toSpaces
	}
	return c.toTabs && indent != ""
}

// apply returns indent in the file's style.
func (c conversion) apply(indent string, tabWidth int) string {
	if !c.affects(indent) {
		return indent
	}
	width := columns(indent, tabWidth)
	if c.toTabs {
		return strings.Repeat("\t", width/tabWidth) + strings.Repeat(" ", width%tabWidth)
	}
	return strings.Repeat(" ", width)
}

func convertAddedLines(placed place, pairs []indentPair) (reindented, *Error) {
	lines := placed.chunk.lines
	needed := conversionFor(pairs)
	if !anyAddedIndent(lines, needed.affects) {
		return reindented{lines: lines}, nil
	}
	if needed.toTabs && needed.toSpaces {
		return reindented{}, tabsAndSpaces(placed)
	}
	tabWidth, ok := likeliestTabWidth(placed.chunk, pairs, needed)
	if !ok {
		return reindented{}, tabsAndSpaces(placed)
	}
	return reindented{
		lines: mapAddedIndents(lines, func(indent string) string { return needed.apply(indent, tabWidth) }),
		note:  "converted the added lines between tabs and spaces",
	}, nil
}

// likeliestTabWidth allows for context lines that lost their prefix. Three spaces in the
// place of a tab then mean a width of four, which shows in added lines that have four.
func likeliestTabWidth(c *chunk, pairs []indentPair, needed conversion) (int, bool) {
	asWritten, ok := commonTabWidth(pairs, "")
	mayHaveLostPrefix := needed.toTabs && !c.has(Removed)
	if !mayHaveLostPrefix {
		return asWritten, ok
	}
	endsBetweenTabs := func(indent string) bool { return columns(indent, asWritten)%asWritten != 0 }
	if ok && !anyAddedIndent(c.lines, endsBetweenTabs) {
		return asWritten, true
	}
	if withPrefix, ok := commonTabWidth(pairs, contextPrefix); ok {
		return withPrefix, true
	}
	return asWritten, ok
}

// commonTabWidth finds the least width at which all pairs line up, once lost is put back in the patch.
func commonTabWidth(pairs []indentPair, lost string) (int, bool) {
	for width := 1; width <= maxTabWidth; width++ {
		misaligned := func(pair indentPair) bool {
			return pair.differs() && columns(lost+pair.patch, width) != columns(pair.file, width)
		}
		if !slices.ContainsFunc(pairs, misaligned) {
			return width, true
		}
	}
	return 0, false
}

// columns returns how wide indent is on screen.
func columns(indent string, tabWidth int) int {
	column := 0
	for _, char := range indent {
		if char == '\t' {
			column += tabWidth - column%tabWidth
		} else {
			column++
		}
	}
	return column
}

func hasTab(indent string) bool { return strings.Contains(indent, "\t") }

func isSpaces(indent string) bool { return indent != "" && !hasTab(indent) }

// isAddedText reports whether line is one to reindent. Blank lines are not, as that would give them trailing space.
func isAddedText(line Line) bool { return line.Kind == Added && !lex.IsBlank(line.Text) }

// anyAddedIndent reports whether the indentation of any added line passes test.
func anyAddedIndent(lines []Line, test func(indent string) bool) bool {
	return slices.ContainsFunc(lines, func(line Line) bool { return isAddedText(line) && test(lex.IndentOf(line.Text)) })
}

// mapAddedIndents returns a copy of lines in which each added one has its indentation changed.
func mapAddedIndents(lines []Line, change func(indent string) string) []Line {
	changed := slices.Clone(lines)
	for i, line := range lines {
		if isAddedText(line) {
			indent := lex.IndentOf(line.Text)
			changed[i].Text = change(indent) + line.Text[len(indent):]
		}
	}
	return changed
}

func tabsAndSpaces(placed place) *Error {
	err := placed.chunk.fail(CodeIndentation,
		"the chunk and the file differ in tabs and spaces, and the matched lines do not agree on one tab width")
	err.NearestLine = placed.start + 1
	return err.hint("indent the chunk with the same characters as the file")
}
