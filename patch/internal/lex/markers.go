package lex

import "strings"

// The lines that give a patch its structure. Those that end in a colon are followed by a path or a name.
const (
	BeginMarker       = "*** Begin Patch"
	EndMarker         = "*** End Patch"
	AddMarker         = "*** Add File:"
	DeleteMarker      = "*** Delete File:"
	UpdateMarker      = "*** Update File:"
	MoveMarker        = "*** Move to:"
	EndOfFileMarker   = "*** End of File"
	EnvironmentMarker = "*** Environment ID:"
	NoNewlineMarker   = `\ No newline at end of file`
)

// Op is the text of a patch.Op.
type Op string

// The kinds of hunk.
const (
	Add    Op = "add"
	Delete Op = "delete"
	Update Op = "update"
)

// WithoutClosingStars drops the space and the stars that models put after a marker, as in "*** End Patch ***".
func WithoutClosingStars(line string) string {
	return TrimEnd(strings.TrimSuffix(TrimEnd(line), "***"))
}

// CutHunkHeader returns the kind of hunk that line starts, and the text after its marker.
// The kind is empty if line is not the header of a hunk.
func CutHunkHeader(line string) (op Op, rest string) {
	if rest, ok := strings.CutPrefix(line, UpdateMarker); ok {
		return Update, rest
	}
	if rest, ok := strings.CutPrefix(line, AddMarker); ok {
		return Add, rest
	}
	if rest, ok := strings.CutPrefix(line, DeleteMarker); ok {
		return Delete, rest
	}
	return "", ""
}

// IsHunkHeader reports whether line starts a hunk.
func IsHunkHeader(line string) bool {
	if !strings.HasPrefix(line, "*** ") {
		return false // every line of a patch comes here, and nearly all leave here
	}
	op, _ := CutHunkHeader(line)
	return op != ""
}

// IsChunkHeader reports whether line is "@@", alone or with text after a space.
func IsChunkHeader(line string) bool {
	rest, ok := strings.CutPrefix(line, "@@")
	return ok && (strings.HasPrefix(rest, " ") || IsBlank(rest))
}
