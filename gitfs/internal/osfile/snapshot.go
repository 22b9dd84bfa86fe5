package osfile

import (
	"errors"
	"io/fs"
	"os"
)

// Snapshot is the content of a file that git only ever replaces whole.
type Snapshot struct {
	name string
	info fs.FileInfo // nil if there is no such file
	data []byte
}

// OpenSnapshot takes a missing file for an empty one.
func OpenSnapshot(name string) (*Snapshot, error) {
	s := &Snapshot{name: name}
	file, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if s.info, err = file.Stat(); err == nil && s.info.Size() > 0 {
		s.data, err = mapFile(file, int(s.info.Size()))
	}
	return s, err
}

// Stale can trust the file's identity because the mapping keeps its inode from being reused.
func (s *Snapshot) Stale() bool {
	now, err := os.Stat(s.name)
	if s.info == nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	return err != nil || !mappingPinsFile || !os.SameFile(now, s.info) || !now.ModTime().Equal(s.info.ModTime())
}

// Close releases the content.
func (s *Snapshot) Close() {
	if s.data != nil {
		unmapFile(s.data)
		s.data = nil
	}
}

// Data is the content. It must not be changed, nor used after Close.
func (s *Snapshot) Data() []byte { return s.data }

// Info describes the file as it was. It is nil if there was none.
func (s *Snapshot) Info() fs.FileInfo { return s.info }

// Name is the path of the file.
func (s *Snapshot) Name() string { return s.name }
