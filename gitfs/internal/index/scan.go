package index

import (
	"bytes"
	"encoding/binary"
	"io/fs"

	"git-codex-patch/gitfs/internal/git"
)

// A larger file is left to git, so that every offset fits in 32 bits.
const maxScannedSize = 1 << 30

// scan finds where each entry of an index file starts, and decodes none of them. info is
// nil if there is no file. It declines an index that is damaged, and one that does not
// hold all its entries itself, so a split or a sparse one.
func scan(data []byte, info fs.FileInfo, objects git.ObjectFormat) (scanned *table, ok bool) {
	if info == nil {
		return &table{format: formatPlain, objects: objects, offsets: []uint32{0}, spliceable: true}, true
	}
	checksumStart := len(data) - objects.IDSize()
	hasUsualSize := checksumStart >= headerSize && len(data) < maxScannedSize
	if !hasUsualSize || !bytes.HasPrefix(data, []byte(signature)) {
		return nil, false
	}
	format := binary.BigEndian.Uint32(data[versionOffset:])
	count := binary.BigEndian.Uint32(data[countOffset:])
	body := data[headerSize:checksumStart]
	if format < formatPlain || format > formatSharedNames || count > uint32(len(body)/minEntrySize) {
		return nil, false
	}

	scanned = &table{format: format, objects: objects, written: info.ModTime(), body: body, spliceable: true}
	scanned.lacksChecksum = len(bytes.Trim(data[checksumStart:], "\x00")) == 0
	extensions, ok := scanned.scanEntries(int(count))
	if !ok || !scanned.scanExtensions(extensions) {
		return nil, false
	}
	return scanned, true
}

// scanEntries fills in the offsets, the landmarks and the racy entries, and returns what follows the entries.
// Every run goes through this loop for each file of the repository, so it reads no more than it must.
func (t *table) scanEntries(count int) (rest []byte, ok bool) {
	t.offsets = make([]uint32, count+1)
	writtenSecond := git.StampOf(t.written).Seconds
	idSize := t.idSize()
	var name []byte
	rest = t.body
	for i := range count {
		head, nameLength, ok := cutHead(rest, idSize)
		if !ok {
			return nil, false
		}
		var size int
		if t.format == formatSharedNames {
			name, size = nextName(name, rest[len(head.data):], nameLength)
			if size == 0 {
				return nil, false
			}
			size += len(head.data)
			if i%namesPerLandmark == 0 {
				t.landmarks.add(name)
			}
		} else {
			nameEnd := len(head.data) + nameLength
			size = paddedSize(nameEnd)
			if size > len(rest) || rest[nameEnd] != 0 {
				return nil, false
			}
		}
		if head.word(modifiedOffset) >= writtenSecond {
			t.racy = append(t.racy, i)
		}
		rest = rest[size:]
		t.offsets[i+1] = uint32(len(t.body) - len(rest))
	}
	return rest, true
}
