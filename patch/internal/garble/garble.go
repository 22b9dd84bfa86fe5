// Package garble recognises text that has been read or written in the wrong encoding.
package garble

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"

	"git-codex-patch/patch/internal/match"
)

// legacyEncodings are the ones that a console or an editor is likely to take UTF-8 for.
func legacyEncodings() []encoding.Encoding {
	return []encoding.Encoding{
		charmap.Windows1252, charmap.ISO8859_1, charmap.Windows1250, charmap.Windows1251, charmap.Windows1254,
		charmap.CodePage437, charmap.CodePage850, charmap.CodePage866, charmap.Macintosh,
		simplifiedchinese.GBK, japanese.ShiftJIS, korean.EUCKR,
	}
}

// Line is one that may be garbled, made ready for comparing with many others.
type Line struct {
	text string
	// sources are the bytes that would show as text in each of the encodings.
	sources []string
}

// NewLine takes text as it stands. Folding its quotes or spaces would lose bytes.
func NewLine(text string) Line {
	line := Line{text: text}
	if match.IsASCII(text) || !utf8.ValidString(text) {
		return line
	}
	for _, legacy := range legacyEncodings() {
		if source, err := encoding.ReplaceUnsupported(legacy.NewEncoder()).String(text); err == nil {
			line.sources = append(line.sources, source)
		}
	}
	return line
}

// Explains reports whether either line is the other one, garbled.
func Explains(one, other string) bool {
	return NewLine(one).ComesFrom(other) || NewLine(other).ComesFrom(one)
}

// ComesFrom reports whether the line is what original looks like in a wrong encoding.
func (l Line) ComesFrom(original string) bool {
	if match.IsASCII(original) {
		return false
	}
	// Where an encoding has no character for a byte, a sign of that takes its place.
	if lossesIn(l.text) > lossesIn(original) && Skeleton(l.text) == Skeleton(original) {
		return true
	}
	// Garbling loses some bytes and swallows others, so it is enough that one stretch beyond ASCII starts alike.
	const enoughBytes = 4
	for stretch := range strings.FieldsFuncSeq(original, func(char rune) bool { return char < utf8.RuneSelf }) {
		start := stretch[:min(len(stretch), enoughBytes)]
		if len(start) < 2 && Skeleton(l.text) != Skeleton(original) || strings.Contains(l.text, stretch) {
			continue
		}
		for _, source := range l.sources {
			if strings.Contains(source, start) {
				return true
			}
		}
	}
	return false
}

func lossesIn(text string) int { return strings.Count(text, "?") + strings.Count(text, "\ufffd") }

// Skeleton is as much of text as any of the encodings leaves alone.
func Skeleton(text string) string {
	return strings.Map(func(char rune) rune {
		if char >= utf8.RuneSelf || char == '?' || char <= ' ' {
			return -1
		}
		return char
	}, text)
}
