//go:build !linux

package patch

func newBuffer(size int) []byte { return make([]byte, size) }
