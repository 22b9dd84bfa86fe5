package linediff

import (
	"io"
	"slices"
)

// pieces is content made of parts of other content, which saves a copy.
type pieces struct {
	parts []string
	ends  []int64 // the offset at which each part ends
	size  int64
}

func (p *pieces) add(part string) {
	p.size += int64(len(part))
	p.parts = append(p.parts, part)
	p.ends = append(p.ends, p.size)
}

func (p *pieces) ReadAt(data []byte, offset int64) (filled int, err error) {
	first, _ := slices.BinarySearch(p.ends, offset)
	for i := first; filled < len(data); i++ {
		if i == len(p.parts) {
			return filled, io.EOF
		}
		part := p.parts[i]
		partStart := p.ends[i] - int64(len(part))
		unread := part[offset+int64(filled)-partStart:]
		filled += copy(data[filled:], unread)
	}
	return filled, nil
}
