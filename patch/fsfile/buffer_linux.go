package fsfile

import "syscall"

// NewBuffer asks for huge pages for a large buffer. Filling one otherwise costs
// more in page faults than reading, matching and copying the file together.
func NewBuffer(size int) []byte {
	const hugePage = 2 << 20
	buffer := make([]byte, size)
	if size >= 2*hugePage {
		_ = syscall.Madvise(buffer, syscall.MADV_HUGEPAGE) // only advice
	}
	return buffer
}
