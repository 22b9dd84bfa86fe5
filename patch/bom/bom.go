// Package bom reads the byte order mark that editors put at the start of a text.
// It serves this module and is not part of the public API.
package bom

import (
	"bytes"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// UTF8 is the mark as UTF-8 spells it.
const UTF8 = "\uFEFF"

// UTF16 returns the encoding that data's mark announces, or nil if it has none for UTF-16.
// The encoding treats the mark as a character, so decoding and encoding again gives the same bytes.
func UTF16(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

// Decode returns text that a user saved: without its mark, and as UTF-8 if the mark says UTF-16.
// Any other bytes stay as they are, since a patch may quote lines of a file in another encoding.
func Decode(saved []byte) (string, error) {
	if UTF16(saved) == nil {
		return string(bytes.TrimPrefix(saved, []byte(UTF8))), nil
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), saved)
	return string(text), err
}
