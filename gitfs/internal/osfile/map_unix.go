//go:build unix

package osfile

import (
	"os"
	"syscall"
)

const mappingPinsFile = true

func mapFile(file *os.File, size int) ([]byte, error) {
	return syscall.Mmap(int(file.Fd()), 0, size, syscall.PROT_READ, syscall.MAP_PRIVATE)
}

func unmapFile(data []byte) { _ = syscall.Munmap(data) }
