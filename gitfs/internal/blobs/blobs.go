// Package blobs turns entries into files and files into blobs.
package blobs

import (
	"context"
	"io/fs"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/odb"
	"git-codex-patch/patch/fsfile"
)

// Store is the repository's blobs, and those that git gc has pruned but a record still had.
// It is safe for concurrent use, except for [Store.Revive].
type Store struct {
	// Objects is the object database.
	Objects odb.Objects
	// Format is how the repository names its objects.
	Format git.ObjectFormat
	// ReadOnly keeps a revived blob in memory alone.
	ReadOnly bool

	revived map[string]*fsfile.File // by id
}

// ID names file's bytes, as they are, the way the repository would.
func (s *Store) ID(file *fsfile.File) (string, error) { return s.Format.BlobID(file) }

// Read returns the content of entry, with its mode.
func (s *Store) Read(ctx context.Context, entry *git.Entry) (*fsfile.File, error) {
	if revived := s.revived[entry.ID]; revived != nil {
		return revived, nil
	}
	data, err := s.Objects.Read(ctx, entry.ID)
	return fsfile.New(ModeOf(entry), data), err
}

// ModeOf returns the mode with which git checks entry out.
func ModeOf(entry *git.Entry) fs.FileMode {
	mode, _ := entry.Mode.ToOSFileMode() // a mode that git does not know counts as none
	return mode
}

// Write stores one file's bytes as they are, and returns their id.
func (s *Store) Write(ctx context.Context, file *fsfile.File) (string, error) {
	ids, err := s.Objects.WriteBlobs(ctx, []*fsfile.File{file})
	if err != nil {
		return "", err
	}
	return ids[0], nil
}

// Revive makes content readable again under the id that it returns.
func (s *Store) Revive(ctx context.Context, content *fsfile.File) (string, error) {
	id, err := s.ID(content)
	if err != nil {
		return "", err
	}
	if s.revived == nil {
		s.revived = map[string]*fsfile.File{}
	}
	s.revived[id] = content
	if s.ReadOnly {
		return id, nil
	}
	return s.Write(ctx, content)
}
