// Package scratch hands out private folders that go when an operation ends.
package scratch

import (
	"os"
	"sync"
)

// Space is one folder, made on first use, that holds the others. It is safe for concurrent use.
type Space struct {
	makeRoot func() (string, error)

	mutex sync.Mutex
	root  string // empty until it is made
}

// At returns a space at dir, and clears what a killed run has left there.
func At(dir string) *Space {
	_ = os.RemoveAll(dir) // if that matters, making it fails
	return &Space{makeRoot: func() (string, error) { return dir, os.Mkdir(dir, 0o700) }}
}

// Temporary returns a space among the system's temporary files.
func Temporary() *Space {
	return &Space{makeRoot: func() (string, error) { return os.MkdirTemp("", "git-codex-patch-") }}
}

// Root returns the folder that holds the others.
func (s *Space) Root() (string, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.root != "" {
		return s.root, nil
	}
	root, err := s.makeRoot()
	if err != nil {
		return "", err
	}
	s.root = root
	return root, nil
}

// NewFolder returns a new empty folder.
func (s *Space) NewFolder() (string, error) {
	root, err := s.Root()
	if err != nil {
		return "", err
	}
	return os.MkdirTemp(root, "")
}

// Remove takes the space away with all that is in it.
func (s *Space) Remove() {
	if s.root != "" {
		_ = os.RemoveAll(s.root) // what stays is cleared by the next run, or by the system
	}
}
