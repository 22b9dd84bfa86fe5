//go:build !linux

package index

import (
	"io"
	"os"
)

// newEagerWriter returns file as it is, since only Linux can be told to start on the disk early.
func newEagerWriter(file *os.File, _ int) io.Writer { return file }
