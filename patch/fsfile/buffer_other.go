//go:build !linux

package fsfile

// NewBuffer returns room for the bytes of a file.
func NewBuffer(size int) []byte { return make([]byte, size) }
