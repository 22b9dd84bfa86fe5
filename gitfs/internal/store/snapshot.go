package store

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

// CopyIndex makes an index that can be changed without touching the original.
// It keeps the modification time, by which git knows the racily clean entries.
func CopyIndex(from, to string) error {
	source, err := OpenSnapshot(from)
	if err != nil || source.info == nil {
		return err
	}
	defer source.Close()
	if err := os.WriteFile(to, source.data, source.info.Mode()); err != nil {
		return err
	}
	return os.Chtimes(to, source.info.ModTime(), source.info.ModTime())
}
