package osfile

import (
	"errors"
	"io/fs"
	"os"
)

// Snapshot is the content of a file that git only ever replaces whole, such as the index.
// Where the system allows, the file is mapped, so only the pages that are looked at are read.
type Snapshot struct {
	name string
	info fs.FileInfo // nil if there is no such file
	data []byte
}

// OpenSnapshot takes a missing file for an empty one. The snapshot has to be closed.
func OpenSnapshot(name string) (*Snapshot, error) {
	file, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return &Snapshot{name: name}, nil
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() == 0 { // which cannot be mapped
		return &Snapshot{name: name, info: info}, nil
	}
	data, err := mapFile(file, int(info.Size()))
	if err != nil {
		return nil, err
	}
	return &Snapshot{name: name, info: info, data: data}, nil
}

// Data is the content. It must not be changed, nor used after Close.
func (s *Snapshot) Data() []byte { return s.data }

// Info describes the file as it was. It is nil if there was none.
func (s *Snapshot) Info() fs.FileInfo { return s.info }

// Stale reports whether the file may have been replaced since.
func (s *Snapshot) Stale() bool {
	now, err := os.Stat(s.name)
	if s.info == nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	// A new file can get the inode of a removed one, unless a mapping still holds that.
	if err != nil || !mappingPinsFile {
		return true
	}
	return !os.SameFile(now, s.info) || !now.ModTime().Equal(s.info.ModTime())
}

// Close releases the content.
func (s *Snapshot) Close() {
	if s.data != nil {
		unmapFile(s.data)
		s.data = nil
	}
}
