package patch

import (
	"slices"
	"strings"

	"git-codex-patch/patch/internal/lex"
)

const maxTabWidth = 16

// indentPair is the indentation of one matched line, in the patch and in the file.
type indentPair struct {
	patch, file string
}

// reindent returns the lines of a loosely matched chunk with the added ones
// indented as the file is, and what it did to them, if anything.
func (p *placer) reindent(found place) (lines []Line, did string, err *Error) {
	var pairs []indentPair
	for i, line := range found.old {
		if !lex.IsBlank(line) {
			pairs = append(pairs, indentPair{lex.IndentOf(line), lex.IndentOf(p.text.line(found.start + i))})
		}
	}
	if !found.has(Added) || !slices.ContainsFunc(pairs, func(pair indentPair) bool { return pair.patch != pair.file }) {
		return found.lines, "", nil
	}
	onlyContext := !found.has(Removed)

	if extra, missing, uniform := commonShift(pairs); uniform {
		if onlyContext && missing == " " {
			return found.lines, "", nil // the context lines lost their prefix, not their indentation
		}
		if mixesStyles(found.lines, pairs, missing) {
			return nil, "", tabsAndSpaces(found)
		}
		shifted, ok := mapAddedIndents(found.lines, func(indent string) (string, bool) {
			rest, ok := strings.CutPrefix(indent, extra)
			return missing + rest, ok
		})
		if !ok {
			return found.lines, "", nil
		}
		return shifted, "shifted the added lines to the file's indentation", nil
	}

	toTabs := slices.ContainsFunc(pairs, func(pair indentPair) bool { return isSpaces(pair.patch) && hasTab(pair.file) })
	toSpaces := slices.ContainsFunc(pairs, func(pair indentPair) bool { return hasTab(pair.patch) && isSpaces(pair.file) })
	foreign := func(indent string) bool { return toTabs && isSpaces(indent) || toSpaces && hasTab(indent) }
	if !addsIndent(found.lines, foreign) {
		return found.lines, "", nil
	}
	width, ok := tabWidth(pairs, "")
	if wider, agreed := tabWidth(pairs, " "); onlyContext && toTabs && agreed &&
		(!ok || addsIndent(found.lines, func(indent string) bool { return columns(indent, width)%width != 0 })) {
		width, ok = wider, true // here too the context lines lost their prefix
	}
	if !ok || toTabs && toSpaces {
		return nil, "", tabsAndSpaces(found)
	}
	lines, _ = mapAddedIndents(found.lines, func(indent string) (string, bool) {
		n := columns(indent, width)
		switch {
		case !foreign(indent):
			return indent, true
		case toTabs:
			return strings.Repeat("\t", n/width) + strings.Repeat(" ", n%width), true
		}
		return strings.Repeat(" ", n), true
	})
	return lines, "converted the added lines between tabs and spaces", nil
}

func hasTab(indent string) bool   { return strings.Contains(indent, "\t") }
func isSpaces(indent string) bool { return indent != "" && !hasTab(indent) }

func tabsAndSpaces(found place) *Error {
	err := found.fail(CodeIndentation, "the chunk and the file differ in tabs and spaces, and the matched lines do not agree on one tab width")
	err.NearestLine = found.start + 1
	return err.hint("indent the chunk with the same characters as the file")
}

// commonShift finds the indentation that every line of the patch has too much of, or lacks.
func commonShift(pairs []indentPair) (extra, missing string, uniform bool) {
	if prefix, ok := strings.CutSuffix(pairs[0].file, pairs[0].patch); ok {
		missing = prefix
	} else {
		extra = strings.TrimSuffix(pairs[0].patch, pairs[0].file)
	}
	return extra, missing, !slices.ContainsFunc(pairs, func(pair indentPair) bool { return missing+pair.patch != extra+pair.file })
}

// mixesStyles reports whether a shift would put spaces after tabs, or the
// reverse, where no matched line does. One space is alignment, as in a C comment.
func mixesStyles(lines []Line, pairs []indentPair, missing string) bool {
	foreign := func(indent string) bool {
		return hasTab(missing) && strings.HasPrefix(indent, "  ") || isSpaces(missing) && hasTab(indent)
	}
	return addsIndent(lines, foreign) && !slices.ContainsFunc(pairs, func(pair indentPair) bool { return foreign(pair.patch) })
}

func addsIndent(lines []Line, test func(indent string) bool) bool {
	return slices.ContainsFunc(lines, func(line Line) bool {
		return line.Kind == Added && !lex.IsBlank(line.Text) && test(lex.IndentOf(line.Text))
	})
}

func mapAddedIndents(lines []Line, change func(indent string) (string, bool)) ([]Line, bool) {
	lines = slices.Clone(lines)
	for i, line := range lines {
		if line.Kind == Added && !lex.IsBlank(line.Text) {
			old := lex.IndentOf(line.Text)
			indent, ok := change(old)
			if !ok {
				return nil, false
			}
			lines[i].Text = indent + line.Text[len(old):]
		}
	}
	return lines, true
}

// tabWidth finds the width at which all pairs line up, once lost is put back in the patch.
func tabWidth(pairs []indentPair, lost string) (int, bool) {
	for width := 1; width <= maxTabWidth; width++ {
		if !slices.ContainsFunc(pairs, func(pair indentPair) bool {
			return pair.patch != pair.file && columns(lost+pair.patch, width) != columns(pair.file, width)
		}) {
			return width, true
		}
	}
	return 0, false
}

func columns(indent string, tabWidth int) int {
	n := 0
	for _, r := range indent {
		if n++; r == '\t' {
			n += (tabWidth - n%tabWidth) % tabWidth
		}
	}
	return n
}
