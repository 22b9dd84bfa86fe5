package index

import (
	"bufio"
	"context"
	"os"
	"sync"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/osfile"
)

const (
	// A smaller index is hashed and written sooner than another thread can start.
	largeIndex = 256 << 10
	// Only the small pieces need gathering. A larger one goes straight to the file.
	writeBufferSize = 32 << 10
	// As in git, the umask decides who may read the index.
	indexPermissions = 0o666
)

// splicer writes the next index in-process, from the bytes of the old one.
type splicer struct {
	old      *table
	worktree string
	// skipsChecksum writes zeros in its place.
	skipsChecksum bool

	hashing   sync.WaitGroup // is making the head start
	headStart *headStart     // nil unless a write has been anticipated
}

func (s *splicer) write(_ context.Context, draft string, _ git.Entries, updates []git.Update) error {
	content, err := splice(s.old, s.worktree, updates)
	if err != nil {
		return err
	}
	// A large index is hashed while it is being written.
	checksum := sync.OnceValue(func() []byte { return s.checksum(content) })
	if content.size() >= largeIndex {
		go checksum()
	}
	defer checksum() // even after a failure, the old index must not be unmapped while it is hashed

	fileSize := content.size() + s.old.idSize()
	return osfile.Create(draft, indexPermissions, func(file *os.File) error {
		out := bufio.NewWriterSize(newEagerWriter(file, fileSize), min(fileSize, writeBufferSize))
		for _, piece := range content {
			_, _ = out.Write(piece) // Flush reports it
		}
		_, _ = out.Write(checksum())
		return out.Flush()
	})
}

// checksum guards against damage, not attack, so it needs no collision detection.
func (s *splicer) checksum(content pieces) []byte {
	if s.skipsChecksum {
		return make([]byte, s.old.idSize())
	}
	hasher, unhashed := s.takeHeadStart(content)
	for _, piece := range unhashed {
		hasher.Write(piece)
	}
	return hasher.Sum(nil)
}
