package quote

import (
	"fmt"
	"strings"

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
	return headline, details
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
		line = line[:same+bytesAfter] + "..."
	}
	if same > bytesBefore {
		line = "..." + line[same-bytesBefore:]
	}
	return line
}
