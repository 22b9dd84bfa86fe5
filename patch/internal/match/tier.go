package match

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Tier is how loosely lines are compared. Lines that match at one tier match at all later ones.
type Tier int

const (
	// Exact compares every byte.
	Exact Tier = iota
	// TrailingSpace ignores space at the end of a line.
	TrailingSpace
	// OuterSpace ignores space at both ends.
	OuterSpace
	// Folded also reads typographic dashes, quotes and spaces as their ASCII forms.
	Folded

	tierCount = Folded + 1
)

var tierWords = [tierCount]string{
	Exact:         "exactly",
	TrailingSpace: "ignoring trailing space",
	OuterSpace:    "ignoring space at both ends",
	Folded:        "after folding Unicode",
}

// String completes the phrase "the lines matched ...".
func (t Tier) String() string { return tierWords[t] }

// Key returns what is left of line to compare at a tier. Two lines match if their keys are equal.
func (m *Matcher) Key(line string, tier Tier) string {
	if tier == Exact {
		return line
	}
	// Every line of a file comes here, so the general trim is kept for those that may end in a tab or a Unicode space.
	for line != "" && line[len(line)-1] == ' ' {
		line = line[:len(line)-1]
	}
	if line != "" && mayEndASpace(line[len(line)-1]) {
		line = strings.TrimRightFunc(line, unicode.IsSpace)
	}
	if tier == TrailingSpace {
		return line
	}
	line = strings.TrimSpace(line)
	if tier == OuterSpace || IsASCII(line) {
		return line
	}
	return m.fold(line)
}

// KeyAt returns the key of a line of the text.
func (m *Matcher) KeyAt(line int, tier Tier) string { return m.Key(m.text.Line(line), tier) }

// AppendKeys appends the key of each of lines to keys.
func (m *Matcher) AppendKeys(keys, lines []string, tier Tier) []string {
	for _, line := range lines {
		keys = append(keys, m.Key(line, tier))
	}
	return keys
}

// mayEndASpace reports whether char is a control character or part of a character beyond ASCII.
func mayEndASpace(char byte) bool { return char < ' ' || char >= utf8.RuneSelf }

// IsASCII reports whether every byte of text is ASCII.
func IsASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func (m *Matcher) fold(line string) string {
	if m.options.NFC {
		line = norm.NFC.String(line)
	}
	if !utf8.ValidString(line) {
		return line // Map would turn every invalid byte into U+FFFD, and so match é with è in Latin-1
	}
	return strings.Map(Fold, line)
}

// Fold returns the ASCII form of a typographic dash, quote or space, and any other character as it is. It folds the same ones as Codex does.
func Fold(char rune) rune {
	switch char {
	case '\u2010', '\u2011', '\u2012', '\u2013', '\u2014', '\u2015', '\u2212': // hyphens, dashes and the minus sign
		return '-'
	case '\u2018', '\u2019', '\u201A', '\u201B': // curly single quotes
		return '\''
	case '\u201C', '\u201D', '\u201E', '\u201F': // curly double quotes
		return '"'
	case '\u00A0', '\u202F', '\u205F', '\u3000', // no-break, mathematical and ideographic spaces
		'\u2002', '\u2003', '\u2004', '\u2005', '\u2006', '\u2007', '\u2008', '\u2009', '\u200A': // en space to hair space
		return ' '
	}
	return char
}
