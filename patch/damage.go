package patch

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"git-codex-patch/patch/internal/lex"
	"git-codex-patch/patch/internal/match"
)

// A chat window, a terminal or a word processor damages all the lines of a patch alike. Loose matching forgives that in
// the old lines, and this file reads it off them. repair.go then takes it out of the patch, which is planned again.

// damage is what the old lines of a chunk have and the file lacks.
type damage struct {
	typography     string // the characters that stand for ASCII ones, such as non-breaking spaces and curly quotes
	escapes        string // the characters that have one backslash too many
	padding        bool   // spaces at the end of every line
	spaceAfterSign bool
	context        contextIndent
}

// contextIndent is how the context of a chunk is indented, beside the file.
type contextIndent int

const (
	contextAsInFile contextIndent = iota
	contextOneDeeper
	contextOtherwise
)

// damageByChunk has an entry for each chunk that shows any.
type damageByChunk map[*Chunk]damage

// findDamage looks at the chunks that have not matched exactly. It refuses one whose added lines have two readings.
func (p *placer) findDamage(places []place) (damageByChunk, *Error) {
	if !p.rules.repairs {
		return nil, nil
	}
	var found damageByChunk
	for _, placed := range places {
		c := placed.chunk
		onlyFileHasSpace := placed.tier == match.TrailingSpace && !slices.ContainsFunc(c.old, endsInSpace)
		if c.rescue == nil && (placed.tier == match.Exact || onlyFileHasSpace) {
			continue
		}
		seen, err := p.damageAt(c, placed.start)
		if err != nil {
			return nil, err
		}
		if seen == (damage{}) {
			continue
		}
		if found == nil {
			found = damageByChunk{}
		}
		found[c.source] = seen
	}
	return found, nil
}

func endsInSpace(line string) bool { return lex.TrimEnd(line) != line }

func (p *placer) damageAt(c *chunk, start int) (seen damage, err *Error) {
	written := c.old
	if c.rescue != nil {
		seen.escapes = c.rescue.escapes
		if c.rescue.written != nil {
			written = c.rescue.written
		}
	}
	var genuine string
	for offset, line := range written {
		actual := p.text.Line(start + offset)
		forgiven, matched := typographyOf(line, actual)
		seen.typography = union(seen.typography, forgiven)
		genuine = union(genuine, matched)
		seen.padding = seen.padding || hasMorePadding(line, actual)
	}
	seen.padding = seen.padding && isPaddedThroughout(textsOf(c.source.Lines), 0)
	seen.spaceAfterSign, seen.context = p.spaceAfterSignAt(c, start)

	for _, char := range genuine {
		adds := func(line Line) bool { return line.Kind == Added && strings.ContainsRune(line.Text, char) }
		if strings.ContainsRune(seen.typography, char) && slices.ContainsFunc(c.lines, adds) {
			const format = "the chunk's old lines have %#U both where the file has it and where the file has %q, so its added lines have two readings"
			err := c.fail(CodeAmbiguous, fmt.Sprintf(format, char, match.Fold(char)))
			err.NearestLine = start + 1
			return damage{}, err.hint("copy the old lines from the file as they are")
		}
	}
	return seen, nil
}

// The curly quotes of each kind. A program that makes one of a pair makes the other too.
const (
	curlyDoubleQuotes = "\u201c\u201d"
	curlySingleQuotes = "\u2018\u2019"
)

// typographyOf returns the characters that written has in the place of ASCII ones of actual, and those that both have.
func typographyOf(written, actual string) (forgiven, matched string) {
	if match.IsASCII(written) {
		return "", ""
	}
	for _, char := range union("", written) {
		plain := match.Fold(char)
		if plain == char {
			continue
		}
		count := func(line string, char rune) int { return strings.Count(line, string(char)) }
		// The file's indentation may be tabs, so a space needs no counterpart.
		hasCounterpart := plain == ' ' || count(actual, plain) > count(written, plain)
		if count(written, char) > count(actual, char) && hasCounterpart {
			forgiven += withPartner(char)
		}
		if count(actual, char) > 0 {
			matched += string(char)
		}
	}
	return forgiven, matched
}

func withPartner(char rune) string {
	for _, pair := range [...]string{curlyDoubleQuotes, curlySingleQuotes} {
		if strings.ContainsRune(pair, char) {
			return pair
		}
	}
	return string(char)
}

// union adds to set, a string of different characters, those of more that it lacks.
func union(set, more string) string {
	for _, char := range more {
		if !strings.ContainsRune(set, char) {
			set += string(char)
		}
	}
	return set
}

// hasMorePadding reports whether written has text, and ends in more spaces than actual.
func hasMorePadding(written, actual string) bool {
	padding := written[len(strings.TrimRight(written, " ")):]
	return isFilled(written) && !strings.HasSuffix(actual, padding)
}

// isPaddedThroughout reports whether each of lines ends in a space, unless it is too long
// for that. width is the least that they were padded to, with the sign before them.
func isPaddedThroughout(lines []string, width int) bool {
	const sign = 1
	for _, line := range lines {
		if strings.HasSuffix(line, " ") {
			width = max(width, sign+utf8.RuneCountInString(line))
		}
	}
	return !slices.ContainsFunc(lines, func(line string) bool {
		return isFilled(line) && !strings.HasSuffix(line, " ") && sign+utf8.RuneCountInString(line) < width
	})
}

// spaceAfterSignAt reports whether c is written as "- old" and "+ new". The removed lines show that, or without any, the context.
func (p *placer) spaceAfterSignAt(c *chunk, start int) (hasSpace bool, context contextIndent) {
	kept, removed := p.countIndents(c, start, Context), p.countIndents(c, start, Removed)
	switch kept.lines {
	case kept.asInFile:
		context = contextAsInFile
	case kept.oneDeeper:
		context = contextOneDeeper
	default:
		context = contextOtherwise
	}
	isShown := removed.oneDeeper == removed.lines && (removed.lines > 0 || context == contextOneDeeper)
	return isShown && addsWithSpace(c.lines), context
}

// indentCounts says how many lines there are, and how many of them are indented as in the file or by one more space.
type indentCounts struct{ lines, asInFile, oneDeeper int }

// countIndents looks at the old lines of one kind that are not blank.
func (p *placer) countIndents(c *chunk, start int, kind LineKind) (counts indentCounts) {
	at := start - 1
	for _, line := range c.lines {
		if line.Kind != Added {
			at++
		}
		if line.Kind != kind || lex.IsBlank(line.Text) {
			continue
		}
		counts.lines++
		actual := lex.IndentOf(p.text.Line(at))
		switch lex.IndentOf(lex.WithPlainSpaces(line.Text)) {
		case actual:
			counts.asInFile++
		case " " + actual:
			counts.oneDeeper++
		}
	}
	return counts
}

// addsWithSpace reports whether the added lines have a space after their sign too. One removed line that
// is merely miscounted must not shift them, so they have to be level with a deeper line, or oddly indented.
func addsWithSpace(lines []Line) bool {
	oldIndents := map[string]bool{}
	for _, line := range lines {
		if line.Kind == Removed && isFilled(line.Text) {
			oldIndents[lex.IndentOf(line.Text)] = true
		}
	}
	added, telling := 0, 0
	for _, line := range lines {
		if !isAddedText(line) {
			continue
		}
		spaces := len(line.Text) - len(strings.TrimLeft(line.Text, " "))
		if spaces == 0 {
			return false
		}
		added++
		if spaces%2 == 1 || oldIndents[lex.IndentOf(line.Text)] {
			telling++
		}
	}
	return 2*telling >= added
}

func textsOf(lines []Line) []string { return textsWithout(0, lines) }
