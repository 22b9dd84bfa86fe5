package record

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// thisRecord stands for the id of the record that a description is in, which has none while it is only expected.
const thisRecord = 0

// piece is a run of bytes in the file of a record: a whole text, or a difference.
type piece struct {
	record int
	offset int64
	Sum
}

// chain is a whole text, and then the differences that lead from it to another.
type chain []piece

// pieces is the blob's chain, which for one that is stored whole is just that text.
func (b *Blob) pieces() chain {
	if len(b.Chain) > 0 {
		return b.Chain
	}
	return chain{b.lastPiece()}
}

// lastPiece is the one that was written for this blob, and so tells it from the others.
func (b *Blob) lastPiece() piece {
	if len(b.Chain) > 0 {
		return b.Chain[len(b.Chain)-1]
	}
	return piece{record: thisRecord, offset: b.Offset, Sum: b.sum()}
}

// seenFromOutside returns a chain of the record id as another record has to spell it.
func (c chain) seenFromOutside(id int) chain {
	spelled := slices.Clone(c)
	for i := range spelled {
		if spelled[i].record == thisRecord {
			spelled[i].record = id
		}
	}
	return spelled
}

// bases returns the ids of the other records that hold a piece of r's contents.
func (r *Record) bases() map[int]bool {
	ids := map[int]bool{}
	for content := range r.contents() {
		for _, p := range content.Blob.Chain {
			ids[p.record] = true
		}
	}
	delete(ids, thisRecord)
	return ids
}

// MarshalText writes "RECORD,OFFSET,SIZE,CRC" for each piece, with a space between them.
func (c chain) MarshalText() ([]byte, error) {
	var text []byte
	for i, p := range c {
		if i > 0 {
			text = append(text, ' ')
		}
		text = fmt.Appendf(text, "%d,%d,%d,%d", p.record, p.offset, p.Size, p.CRC)
	}
	return text, nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *chain) UnmarshalText(text []byte) error {
	const usualLength = 2 // a file's old text, and the edits
	*c = make(chain, 0, usualLength)
	for item := range strings.SplitSeq(string(text), " ") {
		var record, offset, size, crc int64
		if !parseNumbers(item, ",", &record, &offset, &size, &crc) {
			return errDamaged
		}
		*c = append(*c, piece{record: int(record), offset: offset, Sum: Sum{Size: size, CRC: uint32(crc)}})
	}
	return nil
}

// parseNumbers reports whether text is just so many decimal numbers, none of them negative.
func parseNumbers(text, separator string, numbers ...*int64) bool {
	for _, number := range numbers {
		var field string
		field, text, _ = strings.Cut(text, separator)
		value, err := strconv.ParseInt(field, 10, 64)
		if err != nil || value < 0 {
			return false
		}
		*number = value
	}
	return text == ""
}
