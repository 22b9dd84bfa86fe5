package unwrap

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"git-codex-patch/patch/internal/fault"
	"git-codex-patch/patch/internal/lex"
)

// Tool calls and strings nest a few levels deep at most. Each level decodes its text again, so the bound keeps decoding linear.
const maxDepth = 12

func startsLikeJSON(text string) bool {
	text = strings.TrimSpace(text)
	return text != "" && strings.ContainsAny(text[:1], `{["`)
}

// splitJSON returns the JSON values that text is a run of, or a fault if it is not JSON.
func (u unwrapper) splitJSON(text string) ([]json.RawMessage, *fault.Fault) {
	decoder := json.NewDecoder(strings.NewReader(text))
	values, err := u.decodeWhile(decoder, func() bool { return true })
	if err != nil {
		notJSON := fault.New(fault.Syntax, "the input is not valid JSON: "+err.Error()).At(1)
		notJSON.Err = err
		return nil, notJSON
	}
	return values, nil
}

// splitList returns the items of a JSON list.
func (u unwrapper) splitList(list json.RawMessage) ([]json.RawMessage, error) {
	decoder := json.NewDecoder(bytes.NewReader(list))
	if _, err := decoder.Token(); err != nil { // the opening bracket
		return nil, err
	}
	return u.decodeWhile(decoder, decoder.More)
}

// decodeWhile reads values until the input ends or more says that there are none.
// Each value has to give a hunk, so it stops at one more than a patch may have.
func (u unwrapper) decodeWhile(decoder *json.Decoder, more func() bool) ([]json.RawMessage, error) {
	var values []json.RawMessage
	for len(values) <= u.maxHunks && more() {
		var value json.RawMessage
		err := decoder.Decode(&value)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

// fencedJSON reads from just after an opening fence. If the block is JSON that mentions
// a patch, it leaves lines after the closing fence. Any other block is left to be read as prose.
func (u unwrapper) fencedJSON(lines *lex.Lines) (int, *fault.Fault) {
	ahead := *lines
	block := ""
	for {
		line, ok := ahead.Next()
		trimmed := strings.TrimSpace(line)
		if !ok || isFence(trimmed) {
			break
		}
		if isBeginMarker(trimmed) {
			return 0, nil // in JSON the marker cannot have a line to itself
		}
		block = lines.Until(ahead)
	}
	if !strings.Contains(block, lex.BeginMarker) && !strings.Contains(block, "apply_patch_call") {
		return 0, nil
	}

	*lines = ahead
	values, err := u.splitJSON(block)
	if err != nil {
		return 0, err
	}
	return u.jsonDocument(block, values)
}

// jsonDocument reads the values that text was split into.
func (u unwrapper) jsonDocument(text string, values []json.RawMessage) (int, *fault.Fault) {
	if !utf8.ValidString(text) {
		// The decoder would put U+FFFD in place of such bytes, and so into the files.
		return 0, fault.New(fault.Encoding, "the JSON is not UTF-8").At(1)
	}
	return u.jsonItems(values, 0)
}

// jsonItems reads values that must each hold a patch.
func (u unwrapper) jsonItems(items []json.RawMessage, depth int) (int, *fault.Fault) {
	if len(items) == 0 {
		return 0, notAPatch("an empty list")
	}
	hunks := 0
	for i, item := range items {
		found, err := u.jsonValue(item, depth+1)
		if err != nil {
			if len(items) > 1 {
				err.Message = fmt.Sprintf("item %d: %s", i+1, err.Message)
			}
			return 0, err
		}
		hunks += found
	}
	return hunks, nil
}

// jsonValue reads a string, a list or a tool call.
func (u unwrapper) jsonValue(value json.RawMessage, depth int) (int, *fault.Fault) {
	if depth > maxDepth {
		return 0, notAPatch("deeply nested data")
	}
	switch value[0] {
	case '"':
		var text string
		if err := json.Unmarshal(value, &text); err == nil {
			return u.jsonString(text, depth)
		}
	case '[':
		if items, err := u.splitList(value); err == nil {
			return u.jsonItems(items, depth)
		}
	case '{':
		var call toolCall
		if err := json.Unmarshal(value, &call); err == nil {
			return u.in(call.Workdir).toolCall(call, depth)
		}
	}
	return 0, notAPatch(fault.Excerpt(string(value)))
}

// jsonString reads the text of a string, which is JSON again in the arguments of a function call.
func (u unwrapper) jsonString(text string, depth int) (int, *fault.Fault) {
	if startsLikeJSON(text) && json.Valid([]byte(text)) {
		return u.jsonValue(json.RawMessage(strings.TrimSpace(text)), depth+1)
	}
	return u.prose(text)
}

func notAPatch(what string) *fault.Fault {
	return fault.New(fault.NotAPatch, "the JSON holds "+what+", which is not a patch").At(1)
}
