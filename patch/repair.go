package patch

import (
	"fmt"
	"slices"
	"strings"

	"git-codex-patch/patch/internal/match"
)

// repair takes out of hunks the damage that their old lines or headers show. It returns nil if that changes nothing.
// The notes are by hunk. What one chunk shows is repaired in the others too, and in added files, if the whole patch bears it out.
func repair(hunks []Hunk, found damageByChunk) (repaired []Hunk, notes [][]string) {
	isPadded := func(hunk Hunk) bool { return hunk.PaddedTo > 0 }
	if len(found) == 0 && !slices.ContainsFunc(hunks, isPadded) {
		return nil, nil
	}
	everywhere := damageThroughout(hunks, found)
	repaired = slices.Clone(hunks)
	notes = make([][]string, len(hunks))
	for i := range repaired {
		notes[i] = repairHunk(&repaired[i], found, everywhere)
	}
	if len(slices.Concat(notes...)) == 0 {
		return nil, nil
	}
	return repaired, notes
}

// damageThroughout returns the kinds of damage that seem to have befallen the whole patch.
func damageThroughout(hunks []Hunk, found damageByChunk) (everywhere damage) {
	var lines []Line
	width := 0
	for i := range hunks {
		width = max(width, hunks[i].PaddedTo)
		lines = append(lines, linesOfContent(hunks[i].Content)...)
		for j := range hunks[i].Chunks {
			chunk := &hunks[i].Chunks[j]
			lines = append(lines, chunk.Lines...)
			everywhere = everywhere.with(found[chunk])
		}
	}
	anyLine := func(test func(Line) bool) bool { return slices.ContainsFunc(lines, test) }

	// Only some spaces are ever replaced, but a program that curls quotes leaves none straight. Dashes are a writer's own slip.
	hasCurled := strings.ContainsAny(everywhere.typography, curlyDoubleQuotes+curlySingleQuotes)
	everywhere.typography = keepRunes(everywhere.typography, func(char rune) bool { return match.Fold(char) == ' ' })
	for _, quotes := range [...][2]string{{`"`, curlyDoubleQuotes}, {"'", curlySingleQuotes}} {
		if hasCurled && !anyLine(func(line Line) bool { return strings.Contains(line.Text, quotes[0]) }) {
			everywhere.typography += quotes[1]
		}
	}
	everywhere.padding = (everywhere.padding || width > 0) && isPaddedThroughout(textsOf(lines), width)
	everywhere.spaceAfterSign = everywhere.spaceAfterSign && !anyLine(func(line Line) bool {
		return line.Kind != Context && isFilled(line.Text) && !strings.HasPrefix(line.Text, " ")
	})
	return everywhere
}

// with returns the damage that is in either. The indentation of context is d's.
func (d damage) with(other damage) damage {
	d.typography = union(d.typography, other.typography)
	d.escapes = union(d.escapes, other.escapes)
	d.padding = d.padding || other.padding
	d.spaceAfterSign = d.spaceAfterSign || other.spaceAfterSign
	return d
}

// notDisprovedBy returns as much of the damage of the whole patch as lines may share. Their old lines have matched the file as they are.
func (d damage) notDisprovedBy(lines []Line) damage {
	old := strings.Join(textsWithout(Added, lines), "\n")
	d.typography = keepRunes(d.typography, func(char rune) bool { return !strings.ContainsRune(old, char) })
	if unescape(old, d.escapes) != old || !isEscapedThroughout(strings.Join(textsOf(lines), "\n"), d.escapes) {
		d.escapes = ""
	}
	removesText := slices.ContainsFunc(lines, func(line Line) bool { return line.Kind == Removed && isFilled(line.Text) })
	d.spaceAfterSign = d.spaceAfterSign && !removesText && addsWithSpace(lines)
	return d
}

// repairHunk replaces what it changes, since the caller's patch shares it. It returns a note for each kind of repair.
func repairHunk(hunk *Hunk, found damageByChunk, everywhere damage) (notes []string) {
	var done damage
	if hunk.Op == Add {
		lines := linesOfContent(hunk.Content)
		lines, done = everywhere.notDisprovedBy(lines).takeOutOf(lines)
		hunk.Content = []byte(strings.Join(textsOf(lines), "\n"))
	}
	original := hunk.Chunks
	hunk.Chunks = slices.Clone(original)
	for i := range hunk.Chunks {
		chunk := &hunk.Chunks[i]
		own := found[&original[i]]
		suspected := own.with(everywhere.notDisprovedBy(chunk.Lines))
		if own.escapes != "" {
			suspected.escapes = own.escapes // it is known to give the file's lines
		}
		var inChunk damage
		chunk.Lines, inChunk = suspected.takeOutOf(chunk.Lines)
		done = done.with(inChunk)
	}
	return done.notes()
}

// linesOfContent has an empty last line for a final line break, so that joining the lines gives content again.
func linesOfContent(content []byte) (lines []Line) {
	for text := range strings.SplitSeq(string(content), "\n") {
		lines = append(lines, Line{Kind: Added, Text: text})
	}
	return lines
}

// takeOutOf returns lines without the damage, and as much of it as they had.
func (d damage) takeOutOf(lines []Line) (repaired []Line, done damage) {
	repaired = mapTexts(lines, func(line Line) string {
		text := unescape(line.Text, d.escapes)
		if text != line.Text {
			done.escapes = d.escapes
		}
		for _, char := range d.typography {
			if strings.ContainsRune(text, char) {
				text = strings.ReplaceAll(text, string(char), string(match.Fold(char)))
				done.typography = union(done.typography, string(char))
			}
		}
		if d.padding && strings.HasSuffix(text, " ") {
			text = strings.TrimRight(text, " ")
			done.padding = true
		}
		// Context that is off in some other way has its own rules, by which the added lines follow it.
		hasSpace := d.context != contextOtherwise && (line.Kind != Context || d.context == contextOneDeeper)
		if d.spaceAfterSign && hasSpace && strings.HasPrefix(text, " ") {
			text = text[1:]
			done.spaceAfterSign = true
		}
		return text
	})
	return repaired, done
}

func (d damage) notes() (notes []string) {
	const alsoAdded = ", in the added lines too"
	if d.escapes != "" {
		notes = append(notes, "took off one level of backslash escaping"+alsoAdded)
	}
	for _, char := range d.typography {
		notes = append(notes, fmt.Sprintf("read %U as %q", char, match.Fold(char))+alsoAdded)
	}
	if d.padding {
		notes = append(notes, "took off the padding at the end of each line"+alsoAdded)
	}
	if d.spaceAfterSign {
		notes = append(notes, "took off the space after each sign"+alsoAdded)
	}
	return notes
}

func keepRunes(text string, keep func(rune) bool) string {
	return strings.Map(func(char rune) rune {
		if keep(char) {
			return char
		}
		return -1
	}, text)
}
