package patch

import (
	"errors"
	"fmt"
	"strings"

	"git-codex-patch/patch/internal/fault"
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
	CodeAlreadyApplied Code = "already-applied" // an insertion is already there
	CodeIndentation    Code = "indentation"     // tabs and spaces cannot be reconciled
	CodeChanged        Code = "changed"         // a file changed between planning and writing
	CodeIO             Code = "io"              // the filesystem failed
	CodeInterrupted    Code = "interrupted"     // the context ended
)

// Error is one failure. Numbers count from 1, and are 0 where they do not apply.
type Error struct {
	Code        Code   `json:"code"`
	Hunk        int    `json:"hunk,omitempty"`
	Chunk       int    `json:"chunk,omitempty"`
	PatchLine   int    `json:"patchLine,omitempty"`
	Path        string `json:"path,omitempty"`
	NearestLine int    `json:"nearestLine,omitempty"` // where the chunk comes closest to fitting
	Message     string `json:"message"`
	// Mismatch is the first line that differs at NearestLine.
	Mismatch *Mismatch `json:"mismatch,omitempty"`
	Cause    Cause     `json:"cause,omitempty"`
	// Hint says what probably went wrong and what to do about it.
	Hint string `json:"hint,omitempty"`
	Err  error  `json:"-"`
}

// Mismatch is a line of a chunk beside the line that the file has in its place.
type Mismatch struct {
	PatchLine int    `json:"patchLine"`
	FileLine  int    `json:"fileLine"` // 0 past the end of the file
	Expected  string `json:"expected"`
	Actual    string `json:"actual"`
}

func (e *Error) Error() string {
	var place []string
	for _, part := range []struct {
		name   string
		number int
	}{{"hunk", e.Hunk}, {"chunk", e.Chunk}, {"patch line", e.PatchLine}} {
		if part.number > 0 {
			place = append(place, fmt.Sprint(part.name, " ", part.number))
		}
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

func (e *Error) Unwrap() error { return e.Err }

// Errors is every failure of one patch, in patch order. errors.As finds the first *Error.
type Errors []*Error

func (list Errors) Error() string { return errors.Join(list.Unwrap()...).Error() }

func (list Errors) Unwrap() []error {
	all := make([]error, len(list))
	for i, err := range list {
		all[i] = err
	}
	return all
}

func (list Errors) orNil() error {
	if len(list) == 0 {
		return nil
	}
	return list
}

// Note is something that worked but is worth knowing, such as a loose match.
type Note struct {
	Path    string
	Message string
}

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
