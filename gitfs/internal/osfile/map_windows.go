package osfile

import (
	"io"
	"os"
)

// Windows cannot replace a mapped file, so it is read instead.
const mappingPinsFile = false

func mapFile(file *os.File, size int) ([]byte, error) {
	data := make([]byte, size)
	_, err := io.ReadFull(file, data)
	return data, err
}

func unmapFile([]byte) {}
