// Package unwrap finds the envelopes of a patch in whatever carries them: prose,
// Markdown fences and quotations, shell heredocs, the strings of scripts, and JSON tool calls.
//
// An envelope is the text between "*** Begin Patch" and "*** End Patch". This
// package does not read what is inside; it hands each one to a [ParseFunc].
package unwrap

import (
	"errors"
	"slices"
	"strings"

	"git-codex-patch/patch/internal/fault"
	"git-codex-patch/patch/internal/lex"
	"git-codex-patch/patch/internal/pathtext"
)

// ErrUnifiedDiff is the Err of the fault for an input that is a unified diff.
var ErrUnifiedDiff = errors.New("the input is a unified diff, not a Codex patch")

// Envelope is a piece of the input that holds hunks.
type Envelope struct {
	// Body is the lines between the two markers, with their indentation and their place in the input.
	Body lex.Lines
	// Dir is the folder that the wrappers changed to, if any.
	Dir string
	// Operation is set if there are no markers, and Body is the body of this one hunk.
	Operation *Operation
}

// Operation is what a Responses API apply_patch_call has in place of a hunk's header.
type Operation struct {
	// Op is the kind of the hunk.
	Op lex.Op
	// Path is the file, as written. It is never empty.
	Path string
	// MoveTo is the file's new path, if it has one.
	MoveTo string
}

// ParseFunc reads one envelope and says how many hunks it held, which is at
// least one. The hunk number of a fault counts from the start of that envelope.
type ParseFunc func(Envelope) (hunks int, err *fault.Fault)

// Each calls parse for every envelope of text, in order, and stops at the first
// fault, be it its own or one of parse. It is a fault to have no envelope.
//
// It renumbers the hunk of a fault to count from the start of the text or, in a JSON
// list, from the start of the item, which it then names in the message. parse must
// refuse more than maxHunks hunks in all, since JSON lists are read no further than that.
func Each(text string, maxHunks int, parse ParseFunc) *fault.Fault {
	if !strings.Contains(text, "\n") {
		// Some terminals paste every line break as a CR.
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	u := unwrapper{parse: parse, maxHunks: maxHunks}
	if !startsLikeJSON(text) {
		_, err := u.prose(text)
		return err
	}

	values, notJSON := u.splitJSON(text)
	if notJSON != nil {
		return u.proseThatStartsLikeJSON(text, notJSON)
	}
	_, err := u.jsonDocument(text, values)
	return err
}

// unwrapper reads what is inside some wrappers. It is a value, and going into
// a further wrapper makes a copy. Its methods return how many hunks they found.
type unwrapper struct {
	parse    ParseFunc
	maxHunks int
	dirs     []string // the folders that the wrappers changed to, outermost first
	depth    int      // how many there are around text

	expands      bool // one of them is a heredoc whose terminator has no quotes
	isBrokenJSON bool // the text starts as JSON does, and is none
}

// in returns the unwrapper for what runs after a change to dir, which may be empty.
func (u unwrapper) in(dir string) unwrapper {
	if dir != "" {
		u.dirs = append(slices.Clip(u.dirs), dir)
	}
	return u
}

// dir returns the folder that all the changes lead to.
func (u unwrapper) dir() string {
	joined := ""
	for _, outer := range slices.Backward(u.dirs) {
		joined = pathtext.Join(outer, joined)
	}
	return joined
}

// proseThatStartsLikeJSON reads text such as "[note] Apply this: ...". If that
// holds no patch it was probably meant as JSON, and notJSON is the better report.
func (u unwrapper) proseThatStartsLikeJSON(text string, notJSON *fault.Fault) *fault.Fault {
	u.isBrokenJSON = true
	_, err := u.prose(text)
	if err != nil && err.Code == fault.NotAPatch {
		return notJSON
	}
	return err
}
