package patch

import (
	"errors"
	"fmt"
	"strings"

	"git-codex-patch/patch/internal/fault"
	"git-codex-patch/patch/internal/unwrap"
	"git-codex-patch/patch/overlay"
)

// Code is a stable name for a kind of failure.
type Code string

// The ways in which parsing, planning and writing fail.
const (
	CodeSyntax         Code = "syntax"          // the text breaks the grammar
	CodeTruncated      Code = "truncated"       // *** End Patch is missing
	CodeNotAPatch      Code = "not-a-patch"     // the input holds something else
	CodeTooLarge       Code = "too-large"       // past one of the limits
	CodeBadPath        Code = "bad-path"        // a quoted, backslashed or impossible name
	CodeOutside        Code = "outside"         // the path leaves the root
	CodeProtected      Code = "protected"       // the path enters .git
	CodeMissingFile    Code = "missing-file"    // nothing to update or delete
	CodeExists         Code = "exists"          // an overwrite that would lose bytes
	CodeNotAFile       Code = "not-a-file"      // a folder, link or device is in the way
	CodeBinary         Code = "binary"          // an edit to a binary file
	CodeEncoding       Code = "encoding"        // the result would mix encodings
	CodeNotFound       Code = "not-found"       // a chunk's lines or anchor are not in the file
	CodeAmbiguous      Code = "ambiguous"       // a chunk has more than one place
	CodeAlreadyApplied Code = "already-applied" // the chunk's new lines are already there
	CodeIndentation    Code = "indentation"     // tabs and spaces cannot be reconciled
	CodeChanged        Code = "changed"         // a file changed between planning and writing
	CodeIO             Code = "io"              // the filesystem failed
	CodeInterrupted    Code = "interrupted"     // the context ended
)

// Where a Code covers several situations, errors.Is tells these apart, so that a caller can give advice in its own terms.
var (
	// ErrUnrecoverable is a [CodeExists] for a file that [Options.Recoverable] has not vouched for.
	ErrUnrecoverable = errors.New("the file exists, and its content is not safe anywhere else")
	// ErrOverwritesHunk is a [CodeExists] for a file that the same patch has written.
	ErrOverwritesHunk = errors.New("the file exists, and an earlier hunk wrote it")
	// ErrAbsolutePath is a [CodeOutside] that [Options.StripPrefix] may cure.
	ErrAbsolutePath = overlay.ErrAbsolutePath
	// ErrUnifiedDiff is a [CodeNotAPatch] for an input that other tools can apply.
	ErrUnifiedDiff = unwrap.ErrUnifiedDiff
)

// Error is one failure. Numbers count from 1, and are 0 where they do not apply.
type Error struct {
	// Code is its kind.
	Code Code `json:"code"`
	// Hunk counts through the patch, and Chunk through that hunk.
	Hunk  int `json:"hunk,omitempty"`
	Chunk int `json:"chunk,omitempty"`
	// PatchLine is the line of the input that it is about.
	PatchLine int `json:"patchLine,omitempty"`
	// Path is the file that it is about.
	Path string `json:"path,omitempty"`
	// NearestLine is where in the file the chunk comes closest to fitting.
	NearestLine int `json:"nearestLine,omitempty"`
	// Message says what went wrong, without the place.
	Message string `json:"message"`
	// Mismatch is the first line that differs at NearestLine.
	Mismatch *Mismatch `json:"mismatch,omitempty"`
	// Excerpts are the file's own lines at NearestLine, or around each of the first places of an ambiguous chunk.
	Excerpts []Excerpt `json:"excerpts,omitempty"`
	// Cause is the likely reason, where one can be told.
	Cause Cause `json:"cause,omitempty"`
	// Hint says what probably went wrong and what to do about it.
	Hint string `json:"hint,omitempty"`
	// Err is the error behind it, such as one of the filesystem.
	Err error `json:"-"`
}

// Mismatch is a line of a chunk beside the line that the file has in its place.
type Mismatch struct {
	// PatchLine is the number of the chunk's line.
	PatchLine int `json:"patchLine"`
	// FileLine is the number of the file's line, or 0 past the edge of the file.
	FileLine int `json:"fileLine"`
	// Expected is the chunk's text, and Actual the file's.
	Expected string `json:"expected"`
	Actual   string `json:"actual"`
}

// Error returns the message after its path and its place in the patch. It leaves out the hint.
func (e *Error) Error() string {
	var place []string
	if e.Hunk > 0 {
		place = append(place, fmt.Sprint("hunk ", e.Hunk))
	}
	if e.Chunk > 0 {
		place = append(place, fmt.Sprint("chunk ", e.Chunk))
	}
	if e.PatchLine > 0 {
		place = append(place, fmt.Sprint("patch line ", e.PatchLine))
	}

	message := e.Message
	if len(place) > 0 {
		message = strings.Join(place, ", ") + ": " + message
	}
	if e.Path != "" {
		message = e.Path + ": " + message
	}
	return message
}

// Unwrap returns Err.
func (e *Error) Unwrap() error { return e.Err }

// Errors is every failure of one patch, in patch order. errors.As finds the first *Error.
type Errors []*Error

// Error puts each failure on a line of its own.
func (list Errors) Error() string { return errors.Join(list.Unwrap()...).Error() }

// Unwrap lets errors.Is and errors.As look at each failure.
func (list Errors) Unwrap() []error {
	all := make([]error, len(list))
	for i, err := range list {
		all[i] = err
	}
	return all
}

// listOf returns an empty list for nil.
func listOf(err *Error) Errors {
	if err == nil {
		return nil
	}
	return Errors{err}
}

func (list Errors) orNil() error {
	if len(list) == 0 {
		return nil
	}
	return list
}

// Note is something that worked but is worth knowing, such as a loose match.
type Note struct {
	// Path is the hunk's, as written.
	Path string
	// Message says what was done.
	Message string
}

// String puts the path before the message.
func (n Note) String() string { return n.Path + ": " + n.Message }

func newError(code Code, message string) *Error { return &Error{Code: code, Message: message} }

func (e *Error) at(patchLine int) *Error {
	e.PatchLine = patchLine
	return e
}

func (e *Error) hint(hint string) *Error {
	e.Hint = hint
	return e
}

func ioError(action string, err error) *Error { return errorOf(fault.OfIO(action, err)) }

// errorOf gives a failure of one of the packages below its public form.
func errorOf(f *fault.Fault) *Error {
	if f == nil {
		return nil
	}
	return &Error{
		Code: Code(f.Code), Message: f.Message, Hint: f.Hint,
		Path: f.Path, Hunk: f.Hunk, PatchLine: f.PatchLine, Err: f.Err,
	}
}

// listNumbers names the first few of a list that may be long.
func listNumbers(numbers []int) string {
	const most = 8
	var names []string
	for _, n := range numbers[:min(most, len(numbers))] {
		names = append(names, fmt.Sprint(n))
	}
	if len(numbers) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(numbers)-most)
	}
	return strings.Join(names, ", ")
}
