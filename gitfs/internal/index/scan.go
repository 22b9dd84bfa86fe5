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
func scan(data []byte, info fs.FileInfo) (scanned *table, ok bool) {
	if info == nil {
		return &table{format: formatPlain, offsets: []uint32{0}, spliceable: true}, true
	}
	hasUsualSize := len(data) >= headerSize+checksumSize && len(data) < maxScannedSize
	if !hasUsualSize || !bytes.HasPrefix(data, []byte(signature)) {
		return nil, false
	}
	format := binary.BigEndian.Uint32(data[versionOffset:])
	count := binary.BigEndian.Uint32(data[countOffset:])
	body := data[headerSize : len(data)-checksumSize]
	if format < formatPlain || format > formatSharedNames || count > uint32(len(body)/fixedSize) {
		return nil, false
	}
	if format == formatSharedNames {
		body, ok = expandNames(body, int(count))
		if !ok {
			return nil, false
		}
	}

	scanned = &table{format: format, written: info.ModTime(), body: body, spliceable: format != formatSharedNames}
	extensions, ok := scanned.scanEntries(int(count))
	if !ok || !scanned.scanExtensions(extensions) {
		return nil, false
	}
	return scanned, true
}

// scanEntries fills in the offsets and the racy entries, and returns what follows the entries.
// Every run goes through this loop for each file of the repository, so it reads just two fields.
func (t *table) scanEntries(count int) (rest []byte, ok bool) {
	t.offsets = make([]uint32, count+1)
	writtenSecond := git.StampOf(t.written).Seconds
	end := 0
	for i := range count {
		entry, ok := cutEntry(t.body[end:])
		if !ok {
			return nil, false
		}
		if entry.word(modifiedOffset) >= writtenSecond {
			t.racy = append(t.racy, i)
		}
		end += len(entry)
		t.offsets[i+1] = uint32(end)
	}
	return t.body[end:], true
}

// scanExtensions finds the cache tree. It declines an extension that changes what the entries mean.
func (t *table) scanExtensions(rest []byte) bool {
	for len(rest) > 0 {
		if len(rest) < extensionHeaderSize {
			return false
		}
		name := rest[:extensionSizeOffset]
		size := binary.BigEndian.Uint32(rest[extensionSizeOffset:])
		rest = rest[extensionHeaderSize:]
		// The format lets a reader ignore an extension only if its name starts with a capital.
		isOptional := name[0] >= 'A' && name[0] <= 'Z'
		if !isOptional || uint64(size) > uint64(len(rest)) {
			return false
		}
		if string(name) == cacheTreeSignature {
			t.cacheTree = rest[:size]
		} else {
			t.spliceable = false // only git can keep it up to date
		}
		rest = rest[size:]
	}
	return true
}
