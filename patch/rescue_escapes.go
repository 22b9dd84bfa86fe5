package patch

import (
	"slices"
	"strings"

	"git-codex-patch/patch/internal/lex"
	"git-codex-patch/patch/internal/match"
)

// byEscaping finds up to two places where the file has the old lines of c with one level of backslashes less.
func (r *rescuer) byEscaping(c *chunk) (found []correction) {
	for _, escapes := range escapeLevels(c) {
		for _, reading := range c.readings(blankIsPadding) {
			unescaped := mapTexts(reading.lines, func(line Line) string { return unescape(line.Text, escapes) })
			corrected := reading.correctedTo(unescaped, escapingNote)
			corrected.rescue.escapes = escapes
			for start := range r.matcher.Places(corrected.old, match.Folded, 0) {
				firstFilled := start + slices.IndexFunc(corrected.old, isFilled)
				found = append(found, correction{chunk: corrected, firstFilled: firstFilled, letters: lettersIn(corrected.old...)})
				if len(found) == 2 {
					break
				}
			}
			if len(found) > 0 {
				return found
			}
		}
	}
	return nil
}

const escapingNote = "with one level of backslash escaping less"

// escapeLevels returns the sets of characters that one level may have escaped in c, the widest first. A string of any language
// escapes the backslash and its own quote. A model may also have escaped only one of the two.
func escapeLevels(c *chunk) (levels []string) {
	old := strings.Join(c.old, "\n")
	if !strings.Contains(old, `\`) {
		return nil
	}
	others := ""
	for _, char := range "'`$" {
		if strings.Contains(strings.ReplaceAll(old, `\\`, ""), `\`+string(char)) {
			others += string(char)
		}
	}
	for _, escapes := range []string{`\"` + others, `\"t` + others, `\"`, `"` + others, `\`} {
		if unescape(old, escapes) != old && !slices.Contains(levels, escapes) {
			levels = append(levels, escapes)
		}
	}
	return levels
}

// appendWithUnescaped appends the text of each line of c, in every form that a rescue may look for.
func appendWithUnescaped(texts []string, c *chunk) []string {
	levels := escapeLevels(c)
	texts = append(texts, "") // for all the blank lines
	for _, line := range c.lines {
		if lex.IsBlank(line.Text) {
			continue
		}
		texts = append(texts, line.Text)
		for _, escapes := range levels {
			texts = append(texts, unescape(line.Text, escapes))
		}
	}
	return texts
}

// unescape takes the backslash from before each of the characters in escapes. Among them, t stands for a tab.
func unescape(text, escapes string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		char := text[i]
		if char == '\\' && i+1 < len(text) && strings.IndexByte(escapes, text[i+1]) >= 0 {
			i++
			char = text[i]
			if char == 't' {
				char = '\t'
			}
		}
		plain.WriteByte(char)
	}
	return plain.String()
}

// isEscapedThroughout reports whether text has none of the characters in escapes without a backslash before it.
func isEscapedThroughout(text, escapes string) bool {
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && strings.IndexByte(escapes, text[i+1]) >= 0 {
			i++
		} else if text[i] != 't' && strings.IndexByte(escapes, text[i]) >= 0 {
			return false
		}
	}
	return true
}

// mapTexts returns a copy of lines in which each has the text that change gives it.
func mapTexts(lines []Line, change func(Line) string) []Line {
	changed := slices.Clone(lines)
	for i, line := range lines {
		changed[i].Text = change(line)
	}
	return changed
}
