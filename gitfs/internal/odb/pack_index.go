package odb

import (
	"bytes"
	"crypto/sha1"
	"encoding/binary"
	"sort"

	"github.com/go-git/go-git/v5/plumbing"
)

// The layout of a version 2 pack index, from gitformat-pack(5). After the magic and the
// fan-out come four tables: the sorted ids, their CRCs, their offsets, and the large offsets.
const (
	packIndexMagic = "\xfftOc\x00\x00\x00\x02"
	wordSize       = 4
	fanOutSize     = 256 * wordSize
	idTableStart   = len(packIndexMagic) + fanOutSize

	idSize          = sha1.Size
	crcSize         = wordSize
	offsetSize      = wordSize
	largeOffsetSize = 8

	// largeOffsetBit marks an offset as a position in the table of large offsets.
	largeOffsetBit = 1 << 31
)

// packIndex searches a pack's index where it lies. go-git's own storage decodes every
// index whole, which costs more than the rest of a run in a large repository.
type packIndex struct {
	ids, offsets, largeOffsets []byte // the tables
}

// parsePackIndex takes an index that is damaged, or of another version, for an empty one.
func parsePackIndex(data []byte) packIndex {
	if len(data) <= idTableStart || !bytes.HasPrefix(data, []byte(packIndexMagic)) {
		return packIndex{}
	}
	// The last word of the fan-out counts all the objects.
	count := int(binary.BigEndian.Uint32(data[idTableStart-wordSize:]))
	tables := data[idTableStart:]
	if count > len(tables)/(idSize+crcSize+offsetSize) {
		return packIndex{}
	}
	offsetsStart := count * (idSize + crcSize)
	offsetsEnd := offsetsStart + count*offsetSize
	return packIndex{
		ids:          tables[:count*idSize],
		offsets:      tables[offsetsStart:offsetsEnd],
		largeOffsets: tables[offsetsEnd:],
	}
}

// find returns where an object starts in the pack.
func (x packIndex) find(hash plumbing.Hash) (offset int64, found bool) {
	position, found := sort.Find(len(x.ids)/idSize, func(i int) int {
		return bytes.Compare(hash[:], x.ids[i*idSize:(i+1)*idSize])
	})
	if !found {
		return 0, false
	}
	word := binary.BigEndian.Uint32(x.offsets[position*offsetSize:])
	if word&largeOffsetBit == 0 {
		return int64(word), true
	}
	start := int(word&^largeOffsetBit) * largeOffsetSize
	if start+largeOffsetSize > len(x.largeOffsets) {
		return 0, false
	}
	return int64(binary.BigEndian.Uint64(x.largeOffsets[start:])), true
}
