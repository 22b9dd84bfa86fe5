package patch

import (
	"io"
	"slices"
)

// pieces is content made of parts of other content, which saves a copy.
type pieces struct {
	parts []string
	ends  []int64
	size  int64
}

func (p *pieces) add(part string) {
	p.size += int64(len(part))
	p.parts, p.ends = append(p.parts, part), append(p.ends, p.size)
}

func (p *pieces) ReadAt(data []byte, at int64) (n int, err error) {
	for i, _ := slices.BinarySearch(p.ends, at); n < len(data); i++ {
		if i == len(p.parts) {
			return n, io.EOF
		}
		left := p.ends[i] - at - int64(n)
		n += copy(data[n:], p.parts[i][int64(len(p.parts[i]))-left:])
	}
	return n, nil
}
