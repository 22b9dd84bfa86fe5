package patch

import (
	"cmp"
	"fmt"
	"slices"

	"git-codex-patch/patch/internal/lex"
	"git-codex-patch/patch/internal/match"
)

const skippedHint = "the chunk skips lines: the expected one is line %d; include the lines between, or start a new chunk with @@"

// classify gives the cause and the hint for expected, the keys of the rest of a chunk, differing
// from the file at a line. kind is that of the first of them. Both are empty if it cannot be told.
func (d diagnoser) classify(kind LineKind, expected []string, line int) (Cause, string) {
	expected = expected[:min(match.LookAhead, len(expected))]
	actual := d.keysAhead(line)
	want, got := expected[0], actual[0]

	if kind == Removed && isBulletTakenForSign(want, got) {
		const format = "the line's own '-' was read as the prefix; write '-%s' to remove it, or ' %s' to keep it"
		return CauseBullet, fmt.Sprintf(format, got, got)
	}
	if differInBlankLines(expected, actual) {
		return CauseBlankLines, "the chunk and the file differ in blank lines; copy them as the file has them"
	}
	cause, hint := explainDifference(want, got)
	if want != "" && got != "" && (cause == CauseWhitespace || cause == CauseEscaping) {
		return cause, hint
	}
	// If the next lines of both match, this one was altered, not skipped or added.
	if len(expected) > 1 && len(actual) > 1 && expected[1] == actual[1] && cause != CauseStale && want != "" {
		return cause, hint
	}
	if moved, hint := d.classifyGap(expected, actual, line); moved != "" {
		return moved, hint
	}
	if want == "" || cause == CauseStale && !d.isAbsent(want) {
		return "", ""
	}
	return cause, hint
}

// differInBlankLines reports whether one side starts with a blank line, and both go on alike after those.
func differInBlankLines(expected, actual []string) bool {
	if expected[0] != "" && actual[0] != "" {
		return false
	}
	nextExpected, nextActual := slices.IndexFunc(expected, isFilled), slices.IndexFunc(actual, isFilled)
	return nextExpected < 0 || nextActual >= 0 && expected[nextExpected] == actual[nextActual]
}

// classifyGap looks for each side's next line further down the other. actual are the file's keys from a line on.
func (d diagnoser) classifyGap(expected, actual []string, line int) (Cause, string) {
	want, got := firstFilled(expected), firstFilled(actual)
	laterInFile := slices.Index(actual, want)
	laterInChunk := slices.Index(expected, got)
	switch {
	case want == "" || got == "":
		return "", ""
	case laterInFile > 0 && laterInChunk > 0 && lex.HasWord(want) && lex.HasWord(got):
		return CauseReordered, "the chunk has these lines in another order than the file"
	case laterInFile > 0 && (laterInChunk < 0 || lex.HasWord(want)):
		return CauseSkippedLines, fmt.Sprintf(skippedHint, line+laterInFile+1)
	case laterInChunk > 0:
		return CauseExtraLines, "the chunk has lines that the file does not; remove them, or start them with '+' if they are new"
	}

	// A line that the file has just once is that line, however far away.
	elsewhere := d.matcher.LinesLike(want)
	switch {
	case len(elsewhere) != 1 || !lex.HasWord(want):
		return "", ""
	case int(elsewhere[0]) > line:
		return CauseSkippedLines, fmt.Sprintf(skippedHint, elsewhere[0]+1)
	default:
		return CauseReordered, fmt.Sprintf("the chunk has these lines in another order than the file: the expected one is line %d", elsewhere[0]+1)
	}
}

// firstFilled is empty if all keys are.
func firstFilled(keys []string) string { return cmp.Or(keys...) }

// keysAhead returns the keys of the next few lines of the file, from line first on.
func (d diagnoser) keysAhead(first int) []string {
	var keys []string
	for line := first; line < min(first+match.LookAhead, d.text.Len()); line++ {
		keys = append(keys, d.matcher.KeyAt(line, match.Folded))
	}
	return keys
}

// explainDifference gives the cause and the hint for the file having one line where the patch wants another.
func explainDifference(want, got string) (Cause, string) {
	switch match.Compare(want, got) {
	case match.OnlySpace:
		return CauseWhitespace, "the lines differ only in whitespace; copy the line from the file"
	case match.OnlyBackslashes:
		return CauseEscaping, "the lines differ only in backslashes; the patch was escaped once too often or too seldom"
	case match.OnlyAPart:
		return CausePartOfLine, "the chunk has only part of the line; patches match whole lines"
	case match.Slight:
		return CauseNearMiss, "the line is nearly right; copy it from the file"
	default:
		return CauseStale, staleHint
	}
}
