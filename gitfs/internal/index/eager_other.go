//go:build !linux

package index

import (
	"io"
	"os"
)

func newEagerWriter(file *os.File, _ int) io.Writer { return file }
