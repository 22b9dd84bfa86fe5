//go:build !linux

package store

import (
	"io"
	"os"
)

func newEagerWriter(file *os.File, _ int) io.Writer { return file }
