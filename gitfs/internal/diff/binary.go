package diff

import (
	"bytes"
	"encoding/ascii85"
	"fmt"
	"slices"
	"strings"

	"github.com/klauspost/compress/zlib"

	"git-codex-patch/patch"
)

const (
	// Git's base 85 differs from Ascii85 only in its digits.
	base85Digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~"
	ascii85Zero  = '!'
	groupSize    = 4 // bytes, which make five digits

	// A line starts with the letter for how many bytes it holds, from A for 1 to z for 52.
	lengthLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	bytesPerLine  = len(lengthLetters)
)

// writeBinary writes the whole of file in git's literal form: deflated, then in base 85.
func writeBinary(out *strings.Builder, file *patch.File) error {
	var deflated bytes.Buffer
	compressor := zlib.NewWriter(&deflated)
	if _, err := file.WriteTo(compressor); err != nil {
		return err
	}
	if err := compressor.Close(); err != nil {
		return err
	}
	fmt.Fprintf(out, "GIT binary patch\nliteral %d\n", file.Size())
	for line := range slices.Chunk(deflated.Bytes(), bytesPerLine) {
		out.WriteByte(lengthLetters[len(line)-1])
		for group := range slices.Chunk(line, groupSize) {
			writeBase85(out, group)
		}
		out.WriteByte('\n')
	}
	out.WriteByte('\n')
	return nil
}

// writeBase85 writes five digits for a group, which it fills up with zeros.
func writeBase85(out *strings.Builder, group []byte) {
	var padded [groupSize]byte
	copy(padded[:], group)
	encoded := []byte("!!!!!")
	if padded != [groupSize]byte{} { // Ascii85 would shorten four zeros to "z"
		ascii85.Encode(encoded, padded[:])
	}
	for _, digit := range encoded {
		out.WriteByte(base85Digits[digit-ascii85Zero])
	}
}
