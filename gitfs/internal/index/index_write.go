package index

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha1"
	"hash"
	"os"
	"slices"
	"sync"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/osfile"
)

// A smaller index is hashed and written sooner than another thread can start.
const largeIndex = 256 << 10

// headStart is a checksum that has taken in the header and the first entries.
type headStart struct {
	header  []byte
	entries int // in bytes
	hash    hash.Hash
}

// Anticipate hashes the entries before the first update. In a large repository the checksum is the longest step.
func (x *splicedIndex) Anticipate(updates []git.Update) {
	if len(x.entries) < largeIndex || len(updates) == 0 || x.headStart != nil {
		return
	}
	first := x.count()
	for _, update := range updates {
		first = min(first, x.search(update.Path))
	}
	start := &headStart{header: x.header(updates), entries: int(x.offsets[first]), hash: sha1.New()}
	x.headStart = start
	x.hashing.Go(func() {
		start.hash.Write(start.header)
		start.hash.Write(x.entries[:start.entries])
	})
}

// Close waits, since the entries must not be unmapped while they are read.
func (x *splicedIndex) Close() {
	x.hashing.Wait()
	x.Snapshot.Close()
}

// checksum guards against damage, not attack, so it needs no collision detection.
// The pieces are the header, then the old entries up to the first that differs.
func (x *splicedIndex) checksum(pieces [][]byte) []byte {
	x.hashing.Wait()
	sum := sha1.New()
	if start := x.headStart; start != nil && bytes.Equal(start.header, pieces[0]) && start.entries <= len(pieces[1]) {
		sum, pieces = start.hash, slices.Concat([][]byte{pieces[1][start.entries:]}, pieces[2:])
	}
	x.headStart = nil
	for _, piece := range pieces {
		sum.Write(piece)
	}
	return sum.Sum(nil)
}

func (x *splicedIndex) Write(_ context.Context, draft string, _ git.Entries, updates []git.Update) error {
	pieces, err := x.splice(updates)
	if err != nil {
		return err
	}
	size := totalSize(pieces)
	checksum := sync.OnceValue(func() []byte { return x.checksum(pieces) })
	if size >= largeIndex {
		go checksum()
	}
	defer checksum()
	return osfile.Create(draft, 0o666, func(file *os.File) error {
		out := bufio.NewWriterSize(newEagerWriter(file, size+hashSize), min(size+hashSize, 32<<10))
		for _, piece := range pieces {
			_, _ = out.Write(piece) // Flush reports it
		}
		_, _ = out.Write(checksum())
		return out.Flush()
	})
}

func totalSize(pieces [][]byte) (size int) {
	for _, piece := range pieces {
		size += len(piece)
	}
	return size
}
