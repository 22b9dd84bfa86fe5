// Package patch parses Codex apply_patch patches and applies them to any
// billy.Filesystem.
//
// Data flows one way. [Parse] turns text into a [Patch]; [NewPlan] reads the
// files and decides everything in memory; [Plan.Write] changes the filesystem
// and returns the [Delta] that it really made, also when it fails. [Apply] does
// the last two in one call.
package patch

import (
	"context"

	"github.com/go-git/go-billy/v5"

	"git-codex-patch/patch/fsfile"
)

// Op is the kind of a hunk or of a change.
type Op string

// A hunk is an Add, a Delete or an Update. A change can also be a Move.
const (
	Add    Op = "add"
	Delete Op = "delete"
	Update Op = "update"
	Move   Op = "move"
)

// Patch is a list of file operations, each of which sees the results of those before it.
type Patch struct {
	Hunks []Hunk
}

// Hunk is one file operation.
type Hunk struct {
	Op      Op
	Path    string  // as written
	MoveTo  string  // as written; Update only
	Dir     string  // the folder that a wrapper changed to, if any
	Line    int     // of the header in the patch, from 1
	Content []byte  // Add only
	Chunks  []Chunk // Update only
}

// Chunk is one @@ block of an update.
type Chunk struct {
	Line           int // where it starts in the patch, from 1
	Anchors        []Anchor
	Range          *Range // from a numeric header, if it had one
	Lines          []Line
	EndOfFile      bool // belongs at the end of the file
	NoFinalNewline bool // its last added line has no terminator
}

// Anchor is a line to find before the chunk's own lines.
type Anchor struct {
	Text     string
	Line     int  // in the patch
	Optional bool // came with a numeric header, so it may be missing from the file
}

// Range is the old side of a header such as "@@ -6,2 +6,3 @@".
type Range struct {
	Start, Count int
}

// LineKind is the prefix of a line in a chunk.
type LineKind byte

// The kinds of line in a chunk.
const (
	Context LineKind = ' '
	Removed LineKind = '-'
	Added   LineKind = '+'
)

// Line is one line of a chunk, without its prefix and terminator.
type Line struct {
	Kind   LineKind
	Number int32 // in the patch
	Text   string
}

// EOL says what happens to the line endings of an updated file.
type EOL string

// The line-ending modes. The zero value means Preserve.
const (
	Preserve EOL = "preserve" // bytes that the patch does not name never change
	LF       EOL = "lf"       // the file comes out all LF, with a final newline
)

// Options control planning and writing. The zero value is the safe default.
type Options struct {
	// Dir is the folder that relative paths start from: a slash-separated path
	// in the filesystem, or an absolute one. Empty means the root.
	Dir string
	// StripPrefix makes paths under this POSIX or Windows folder relative to the root.
	StripPrefix string
	// EOL is the line-ending mode.
	EOL EOL
	// Atomic makes the patch apply whole or not at all.
	Atomic bool
	// Force allows overwrites, and insertions that are already there.
	Force bool
	// Compat uses Codex's own placement and bytes.
	Compat bool
	// Protected lists folders that no path may enter, besides any named .git.
	Protected []string
	// Recoverable picks, from the files that an Add or a Move would overwrite,
	// those whose bytes are safe elsewhere. Nil means none.
	Recoverable func(files map[string]*File) (map[string]bool, error)
	// Veto, if set, is asked before a file that was there is edited or moved. An error refuses the hunk.
	Veto func(step Step) *Error
	// Spelling and Precompose decide how the delta spells a name on a disk that
	// ignores case or Unicode form. By default it is spelled as the disk lists it.
	// Precompose asks for NFC, except where Spelling knows better.
	Spelling   Spelling
	Precompose bool
	// Resume is the output of an earlier, stopped run. The patch is planned as
	// if those paths were still as they were before that run.
	Resume []Transition
	// FolderAccess is for [Restore]: the owners and ACLs of the folders that it may have to make again.
	FolderAccess map[string]*fsfile.Access
	// Workers is how many files are read or written at once. More than one
	// needs a filesystem that is safe for concurrent use; memfs is not.
	Workers int
}

// Step is what one Update hunk is about to do, for [Options.Veto].
type Step struct {
	File     *File  // as the hunks before have left it
	From, To string // where it was before the patch, and where the hunk leaves it
	Edits    bool   // false for a plain rename
}

// Apply plans and writes p. The delta is never nil, and says what changed even
// when there is an error.
func Apply(ctx context.Context, fsys billy.Filesystem, p *Patch, opts Options) (*Delta, error) {
	return NewPlan(fsys, p, opts).Write(ctx)
}
