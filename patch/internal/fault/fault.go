// Package fault is how the packages below patch report a failure. Package patch
// turns each into the public patch.Error, with the same code.
package fault

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
)

// Code is the text of a patch.Code.
type Code string

// The codes that arise below package patch, which documents them.
const (
	Syntax      Code = "syntax"
	Truncated   Code = "truncated"
	NotAPatch   Code = "not-a-patch"
	TooLarge    Code = "too-large"
	BadPath     Code = "bad-path"
	Outside     Code = "outside"
	Protected   Code = "protected"
	Exists      Code = "exists"
	NotAFile    Code = "not-a-file"
	Binary      Code = "binary"
	Encoding    Code = "encoding"
	Ambiguous   Code = "ambiguous"
	Changed     Code = "changed"
	IO          Code = "io"
	Interrupted Code = "interrupted"
)

// Fault is one failure. Only Code and Message are always set.
type Fault struct {
	Code    Code
	Message string
	// Hint says what to do about it.
	Hint string
	// Path is the file that it concerns.
	Path string
	// Hunk and PatchLine are its place in the patch, from 1.
	Hunk, PatchLine int
	// Err is the error behind it.
	Err error
}

// New returns a fault with no place and no hint.
func New(code Code, message string) *Fault { return &Fault{Code: code, Message: message} }

// OfIO describes a call of the filesystem that failed; action is a verb, such as "read".
func OfIO(action string, err error) *Fault {
	return &Fault{Code: IO, Message: fmt.Sprintf("cannot %s: %v", action, WithoutName(err)), Err: err}
}

// OverLimit describes an input that has more than limit of some unit, such as "lines".
func OverLimit(what string, limit int, unit string) *Fault {
	return New(TooLarge, fmt.Sprintf("%s is over the limit of %d %s", what, limit, unit))
}

// WithHint sets the hint and returns f.
func (f *Fault) WithHint(hint string) *Fault {
	f.Hint = hint
	return f
}

// At sets the line of the patch and returns f.
func (f *Fault) At(patchLine int) *Fault {
	f.PatchLine = patchLine
	return f
}

// In sets the path and returns f.
func (f *Fault) In(path string) *Fault {
	f.Path = path
	return f
}

// Error puts the path, if there is one, before the message.
func (f *Fault) Error() string {
	if f.Path == "" {
		return f.Message
	}
	return f.Path + ": " + f.Message
}

// Unwrap returns the error behind the fault.
func (f *Fault) Unwrap() error { return f.Err }

// WithoutName drops the file name from an error of the system, since it may be that of a temporary file.
func WithoutName(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if inner := errors.Unwrap(err); inner != nil {
		return inner
	}
	return err
}

// Excerpt quotes a line for a message, and cuts it if it would swamp the rest.
func Excerpt(line string) string {
	const longest = 120
	if len(line) > longest {
		line = strings.ToValidUTF8(line[:longest], "") + "..."
	}
	return "'" + line + "'"
}
