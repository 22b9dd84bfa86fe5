package index

import "slices"

// In version 4 an entry has no padding, and its name is told by how many bytes
// to drop from the end of the name before, followed by the bytes to add and a NUL.

// The scan keeps the whole name of every so many entries. Any other is rebuilt from the last of those.
const namesPerLandmark = 16

// landmarks are those names, one after another.
type landmarks struct {
	text []byte
	ends []uint32
}

func (l *landmarks) add(name []byte) {
	l.text = append(l.text, name...)
	l.ends = append(l.ends, uint32(len(l.text)))
}

func (l *landmarks) at(number int) []byte {
	start := uint32(0)
	if number > 0 {
		start = l.ends[number-1]
	}
	return l.text[start:l.ends[number]]
}

// nextName turns name into the one of a length that data starts with. size is how much of data that takes, or 0 if it is damaged.
func nextName(name, data []byte, length int) (next []byte, size int) {
	dropped, countSize := readVarint(data)
	kept := len(name) - dropped
	end := countSize + length - kept
	if countSize == 0 || kept < 0 || kept > length || end >= len(data) || data[end] != 0 {
		return nil, 0
	}
	return append(name[:kept], data[countSize:end]...), end + 1
}

// sharedName rebuilds the name of an entry of version 4.
func (t *table) sharedName(i int) []byte {
	const usualRoom = 256
	name := append(make([]byte, 0, usualRoom), t.landmarks.at(i/namesPerLandmark)...)
	for later := i - i%namesPerLandmark + 1; later <= i; later++ {
		entry := t.stretch(later, later+1)
		head, length, _ := cutHead(entry, t.idSize())
		name, _ = nextName(name, entry[len(head.data):], length)
	}
	return name
}

// Git's variable-length numbers have seven bits to a byte, the high ones first, with one added to each byte that another follows.
const (
	moreFollows   = 0x80
	bitsPerByte   = 7
	maxVarintSize = 4 // no count in an index that is scanned needs more
)

// readVarint returns the number that data starts with, and its size in bytes, which is 0 if there is none.
func readVarint(data []byte) (number, size int) {
	for i, part := range data[:min(len(data), maxVarintSize)] {
		number |= int(part &^ moreFollows)
		if part&moreFollows == 0 {
			return number, i + 1
		}
		number = (number + 1) << bitsPerByte
	}
	return 0, 0
}

func appendVarint(data []byte, number int) []byte {
	start := len(data)
	data = append(data, byte(number)&^moreFollows)
	for number >>= bitsPerByte; number > 0; number >>= bitsPerByte {
		number--
		data = append(data, byte(number)|moreFollows)
	}
	slices.Reverse(data[start:])
	return data
}
