package index

import "encoding/binary"

// With index.threads, git divides the entries into blocks that it can read side by side. The IEOT extension
// has its version and then, for each block, the offset and the number of entries. A splice keeps the division.
const (
	blocksVersion = 1
	wordSize      = 4
	blockSize     = 2 * wordSize
)

// block is where one starts.
type block struct {
	offset int // in the file
	first  int // the number of its first entry
}

// blockStarts returns the first entry of each block. It returns none if the extension does not fit the entries.
func (t *table) blockStarts() (starts []int) {
	content := t.extension(blocksSignature)
	if len(content)%blockSize != wordSize || binary.BigEndian.Uint32(content) != blocksVersion {
		return nil
	}
	first := 0
	for rest := content[wordSize:]; len(rest) > 0; rest = rest[blockSize:] {
		offset, count := binary.BigEndian.Uint32(rest), binary.BigEndian.Uint32(rest[wordSize:])
		if count == 0 || count > uint32(t.count()-first) || offset != headerSize+t.offsets[first] {
			return nil
		}
		starts = append(starts, first)
		first += int(count)
	}
	return starts
}

// encodeBlocks leaves out a block that has lost all its entries. It returns nil if none is left. total is the number of entries.
func encodeBlocks(blocks []block, total int) pieces {
	content := binary.BigEndian.AppendUint32(nil, blocksVersion)
	for i, current := range blocks {
		end := total
		if i+1 < len(blocks) {
			end = blocks[i+1].first
		}
		if end > current.first {
			content = binary.BigEndian.AppendUint32(content, uint32(current.offset))
			content = binary.BigEndian.AppendUint32(content, uint32(end-current.first))
		}
	}
	if len(content) == wordSize {
		return nil
	}
	return pieces{content}
}
