package quote

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"git-codex-patch/patch"
)

// Failure returns the first line of a failure, and the lines that give its details. The hint is not among them.
func Failure(failure *patch.Error) (headline string, details []string) {
	lines := strings.Split(failure.Error(), "\n")
	headline, details = lines[0], lines[1:]
	if failure.NearestLine > 0 && failure.Code == patch.CodeNotFound {
		details = append(details, fmt.Sprintf("the nearest place is %s:%d", Path(failure.Path), failure.NearestLine))
	}
	if failure.Mismatch != nil {
		details = append(details, mismatchLines(failure.Mismatch)...)
	}
	for _, excerpt := range failure.Excerpts {
		details = append(details, excerptLines(excerpt)...)
	}
	return headline, details
}

// excerptLines gives the numbers only in the heading. Before each line, they would get copied into the next patch.
func excerptLines(excerpt patch.Excerpt) []string {
	const widest = 600
	heading := fmt.Sprintf("the file has, at lines %d to %d", excerpt.FirstLine, excerpt.FirstLine+len(excerpt.Lines)-1)
	if len(excerpt.Lines) == 1 {
		heading = fmt.Sprintf("the file has, at line %d", excerpt.FirstLine)
	}
	if len(excerpt.Differing) > 0 {
		heading += " (! where the chunk differs)"
	}
	if excerpt.Place > 0 {
		heading += " (> where the chunk fits)"
	}
	lines := []string{heading + ":"}
	for i, line := range excerpt.Lines {
		mark := "  |"
		if slices.Contains(excerpt.Differing, excerpt.FirstLine+i) {
			mark = "! |"
		} else if excerpt.FirstLine+i == excerpt.Place {
			mark = "> |"
		}
		lines = append(lines, mark+Clip(line, widest))
	}
	return lines
}

// mismatchLines shows the patch's line above the file's, lined up so that the difference stands out.
func mismatchLines(mismatch *patch.Mismatch) []string {
	expectedTitle := fmt.Sprintf("expected (patch line %d)", mismatch.PatchLine)
	expected := "|" + trimToDifference(mismatch.Expected, mismatch.Actual)
	actualTitle := fmt.Sprintf("actual (file line %d)", mismatch.FileLine)
	actual := "|" + trimToDifference(mismatch.Actual, mismatch.Expected)
	if mismatch.FileLine == 0 {
		actualTitle = "actual"
		actual = "the edge of the file"
	}
	width := max(len(expectedTitle), len(actualTitle))
	return []string{
		fmt.Sprintf("%-*s %s", width, expectedTitle, expected),
		fmt.Sprintf("%-*s %s", width, actualTitle, actual),
	}
}

// trimToDifference cuts a very long line down to the part where it starts to differ from other.
func trimToDifference(line, other string) string {
	const (
		bytesBefore = 200
		bytesAfter  = 400
	)
	same := 0
	for same < min(len(line), len(other)) && line[same] == other[same] {
		same++
	}
	if same+bytesAfter < len(line) {
		line = line[:startOfCharacter(line, same+bytesAfter)] + ellipsis
	}
	if same > bytesBefore {
		line = ellipsis + line[startOfCharacter(line, same-bytesBefore):]
	}
	return line
}

// startOfCharacter moves an offset back to where the character that it falls in starts.
func startOfCharacter(text string, offset int) int {
	for back := 0; back < utf8.UTFMax-1 && offset > 0 && !utf8.RuneStart(text[offset]); back++ {
		offset--
	}
	return offset
}
