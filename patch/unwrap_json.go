package patch

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"unicode/utf8"

	"git-codex-patch/patch/internal/fault"
)

// toolCall is every JSON shape that can carry a patch.
type toolCall struct {
	Input     json.RawMessage `json:"input"`
	Arguments json.RawMessage `json:"arguments"`
	Command   json.RawMessage `json:"command"`
	Cmd       json.RawMessage `json:"cmd"`
	Workdir   string          `json:"workdir"`
	Operation *fileOperation  `json:"operation"`
}

// fileOperation is the operation of a Responses API apply_patch_call.
type fileOperation struct {
	Type   string `json:"type"`
	Path   string `json:"path"`
	MoveTo string `json:"move_to"`
	Diff   string `json:"diff"`
}

// Tool calls nest three deep at most; the bound keeps decoding linear.
const maxJSONDepth = 8

func startsJSON(text string) bool {
	text = strings.TrimSpace(text)
	return text != "" && strings.ContainsAny(text[:1], `{["`)
}

// unwrapJSON reads a run of JSON values. It returns nothing for text that does
// not start like JSON, and an error with Err set for text that only starts so.
func (u *unwrapper) unwrapJSON(text string) ([]Hunk, *Error) {
	if !startsJSON(text) {
		return nil, nil
	}
	values, err := readValues(json.NewDecoder(strings.NewReader(text)), false)
	if err != nil {
		return nil, &Error{Code: CodeSyntax, PatchLine: 1, Message: "the input is not valid JSON: " + err.Error(), Err: err}
	}
	if !utf8.ValidString(text) {
		return nil, newError(CodeEncoding, "the JSON is not UTF-8").at(1)
	}
	return u.jsonItems(values, 0)
}

// readValues reads to the end of the input, or of the list that it holds. Each
// value has to give a hunk, so it stops at one more than a patch may have.
func readValues(decoder *json.Decoder, inList bool) (values []json.RawMessage, err error) {
	if inList {
		if _, err := decoder.Token(); err != nil {
			return nil, err
		}
	}
	for len(values) <= MaxHunks && (!inList || decoder.More()) {
		var value json.RawMessage
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

// fencedJSON reads a fenced block of JSON that mentions a patch; any other block is prose.
func (u *unwrapper) fencedJSON(lines *lineReader) ([]Hunk, *Error) {
	ahead, block := *lines, ""
	for line, ok := ahead.next(); ok && !isFence(strings.TrimSpace(line)); line, ok = ahead.next() {
		if unclosed(strings.TrimSpace(line)) == beginMarker {
			return nil, nil
		}
		block = lines.rest[:len(lines.rest)-len(ahead.rest)]
	}
	if !strings.Contains(block, beginMarker) && !strings.Contains(block, "apply_patch_call") {
		return nil, nil
	}
	*lines = ahead
	return u.unwrapJSON(block)
}

func (u *unwrapper) jsonItems(items []json.RawMessage, depth int) ([]Hunk, *Error) {
	if len(items) == 0 {
		return nil, notAPatch("an empty list")
	}
	var hunks []Hunk
	for i, item := range items {
		found, err := u.jsonItem(item, depth+1)
		if err != nil {
			if len(items) > 1 {
				err.Message = fmt.Sprintf("item %d: %s", i+1, err.Message)
			}
			return nil, err
		}
		hunks = append(hunks, found...)
	}
	return hunks, nil
}

func notAPatch(what string) *Error {
	return newError(CodeNotAPatch, "the JSON holds "+what+", which is not a patch").at(1)
}

func (u *unwrapper) jsonItem(item json.RawMessage, depth int) ([]Hunk, *Error) {
	var text string
	var call toolCall
	switch {
	case depth > maxJSONDepth:
		return nil, notAPatch("deeply nested data")
	case item[0] == '"' && json.Unmarshal(item, &text) == nil:
		if startsJSON(text) && json.Valid([]byte(text)) {
			return u.jsonItem(json.RawMessage(strings.TrimSpace(text)), depth+1)
		}
		return u.unwrapText(text)
	case item[0] == '[':
		if list, err := readValues(json.NewDecoder(bytes.NewReader(item)), true); err == nil {
			return u.jsonItems(list, depth)
		}
	case item[0] == '{' && json.Unmarshal(item, &call) == nil:
		hunks, err := u.callHunks(call, depth)
		return within(call.Workdir, hunks), err
	}
	return nil, notAPatch(fault.Excerpt(string(item)))
}

func (u *unwrapper) callHunks(c toolCall, depth int) ([]Hunk, *Error) {
	switch {
	case c.Operation != nil:
		return u.operationHunks(c.Operation)
	case c.Input != nil:
		return u.jsonItem(c.Input, depth+1)
	case c.Arguments != nil:
		return u.jsonItem(c.Arguments, depth+1)
	case c.Command != nil:
		return u.commandHunks(c.Command)
	case c.Cmd != nil:
		return u.commandHunks(c.Cmd)
	}
	return nil, notAPatch("an object with no input, arguments, command, cmd or operation")
}

// commandHunks accepts a command only if it would have run apply_patch.
func (u *unwrapper) commandHunks(command json.RawMessage) ([]Hunk, *Error) {
	words := make([]string, 1)
	if json.Unmarshal(command, &words[0]) != nil && json.Unmarshal(command, &words) != nil || len(words) == 0 {
		return nil, notAPatch("the command " + fault.Excerpt(string(command)))
	}
	script := words[len(words)-1]
	before, _, _ := strings.Cut(script, beginMarker)
	program := path.Base(words[0])
	if len(words) == 1 && isBlank(before) || len(words) == 2 && namesApplyPatch(program) || namesApplyPatch(before) {
		return u.unwrapText(script)
	}
	return nil, notAPatch("the command " + fault.Excerpt(strings.Join(words, " ")))
}

func namesApplyPatch(command string) bool {
	return strings.Contains(command, "apply_patch") || strings.Contains(command, "applypatch")
}

func (u *unwrapper) operationHunks(o *fileOperation) ([]Hunk, *Error) {
	op := map[string]Op{"create_file": Add, "update_file": Update, "delete_file": Delete}[o.Type]
	if op == "" || o.Path == "" {
		return nil, notAPatch("an operation of type " + fault.Excerpt(o.Type) + " on " + fault.Excerpt(o.Path))
	}
	if err := cmp.Or(u.used.addHunk(), u.used.addPath(o.Path), u.used.addPath(o.MoveTo)); err != nil {
		return nil, err
	}
	hunk := Hunk{Op: op, Path: o.Path, MoveTo: o.MoveTo, Line: 1}
	p := parser{lines: lineReader{rest: o.Diff}, used: &u.used}
	err := p.body(&hunk)
	if line, more := p.lines.next(); err == nil && more {
		err = p.fail("the diff of an operation cannot hold the header " + fault.Excerpt(line))
	}
	if err != nil {
		err.Path = o.Path
		return nil, err
	}
	return []Hunk{hunk}, nil
}
