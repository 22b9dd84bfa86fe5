package patch

// Cause is the likely reason why a chunk is not in its file, or why the file is not there.
// Unlike a [Code] it is a guess, and it is empty when there is none to make.
type Cause string

// The causes that can be told apart.
const (
	// CauseAlreadyApplied means that the file already has the chunk's result.
	CauseAlreadyApplied Cause = "already-applied"
	// CauseOutOfOrder means that the lines or the anchor are in the file, but above an earlier chunk or anchor.
	CauseOutOfOrder Cause = "out-of-order"
	// CauseBullet means that a line of the file starts with '-', which was read as the prefix of a removed line.
	CauseBullet Cause = "list-bullet"
	// CauseWhitespace means that a line differs from the file's only in the space between its words.
	CauseWhitespace Cause = "whitespace"
	// CauseEscaping means that a line differs from the file's only in backslashes.
	CauseEscaping Cause = "escaping"
	// CauseBlankLines means that the chunk has a blank line where the file has none, or the reverse.
	CauseBlankLines Cause = "blank-lines"
	// CauseReordered means that the chunk has the file's lines in another order.
	CauseReordered Cause = "reordered-lines"
	// CauseSkippedLines means that the chunk leaves out lines that the file has between two of its own.
	CauseSkippedLines Cause = "skipped-lines"
	// CauseExtraLines means that the chunk has old lines that the file lacks, often new ones without their '+'.
	CauseExtraLines Cause = "extra-lines"
	// CausePartOfLine means that a line or an anchor is only a part of the file's line.
	CausePartOfLine Cause = "part-of-line"
	// CauseNearMiss means that a line or an anchor is much like the file's line, but not the same.
	CauseNearMiss Cause = "near-miss"
	// CauseGarbled means that a line is the file's as it looks in a wrong encoding, or the reverse.
	CauseGarbled Cause = "garbled"
	// CauseEntities means that the chunk has HTML entities, such as &lt;, where the file has the characters.
	CauseEntities Cause = "html-entities"
	// CauseEllipsis means that a line such as "..." stands for lines that the chunk leaves out.
	CauseEllipsis Cause = "ellipsis"
	// CauseGutter means that the lines start with their numbers, as in a listing.
	CauseGutter Cause = "line-numbers"
	// CauseStale means that the file has nothing like the line, so it may have changed since the patch was written.
	CauseStale Cause = "stale"
	// CauseSimilarFile means that the file does not exist, but one with a similar path does. The hint names it.
	CauseSimilarFile Cause = "similar-file"
)

// because sets the cause of e, and the hint that goes with it.
func (e *Error) because(cause Cause, hint string) {
	e.Cause = cause
	e.Hint = hint
}
