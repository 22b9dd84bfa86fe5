// Package patch applies Codex apply_patch patches to any billy.Filesystem.
//
// Data flows one way. [Parse] turns text into a [Patch]; [NewPlan] reads the
// files and decides everything in memory; [Plan.Write] changes the filesystem
// and returns the [Delta] that it really made, also when it fails. [Apply] does
// the last two in one call.
//
// Every failure is an [*Error] with a stable [Code], and most have a hint that
// can be passed to the model as it is.
package patch

// Patch is a list of file operations, each of which sees the results of those before it.
type Patch struct {
	// Hunks are in the order of the text.
	Hunks []Hunk
}

// Op is the kind of a hunk or of a change.
type Op string

// A hunk is an Add, a Delete or an Update. A change can also be a Move.
const (
	Add    Op = "add"
	Delete Op = "delete"
	Update Op = "update"
	Move   Op = "move"
)

// Hunk is one file operation.
type Hunk struct {
	// Op is Add, Delete or Update.
	Op Op
	// Path is the file's name as written.
	Path string
	// MoveTo is the new name as written, if an Update has one.
	MoveTo string
	// Dir is the folder that a wrapper, such as a shell command, changed to, if any.
	Dir string
	// Line is that of the header in the patch, from 1.
	Line int
	// Content is the whole file of an Add.
	Content []byte
	// Chunks are the edits of an Update. A plain rename has none.
	Chunks []Chunk
	// IsOperation is set if it came as an apply_patch_call of the Responses API, whose SDKs read a few things in their own way.
	IsOperation bool
	// PaddedTo is the width of its header in characters if that ends in spaces, as when it was copied from a terminal.
	PaddedTo int
}

// Chunk is one @@ block of an update.
type Chunk struct {
	// Line is where it starts in the patch, from 1.
	Line int
	// Anchors are found one after the other, and the chunk's own lines after the last.
	Anchors []Anchor
	// Range comes from a numeric header, if it had one.
	Range *Range
	// Lines are its context, removed and added lines.
	Lines []Line
	// EndOfFile is set if it belongs at the end of the file.
	EndOfFile bool
	// NoFinalNewline is set if its last added line has no terminator.
	NoFinalNewline bool
}

// Anchor is a line to find before the chunk's own lines.
type Anchor struct {
	// Text is what follows the @@.
	Text string
	// Line is its own in the patch, from 1.
	Line int
	// Optional is set if it came with a numeric header, so that it may be missing from the file.
	Optional bool
}

// Range is the old side of a header such as "@@ -6,2 +6,3 @@".
type Range struct {
	// Start is a line of the file, from 1, and Count a number of lines.
	Start, Count int
}

// Line is one line of a chunk.
type Line struct {
	// Kind is its prefix.
	Kind LineKind
	// Number is its own in the patch, from 1.
	Number int32
	// Text has neither the prefix nor the terminator.
	Text string
}

// LineKind is the prefix of a line in a chunk.
type LineKind byte

// The kinds of line in a chunk.
const (
	Context LineKind = ' '
	Removed LineKind = '-'
	Added   LineKind = '+'
)
