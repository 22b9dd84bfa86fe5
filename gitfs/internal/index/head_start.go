package index

import (
	"bytes"
	"hash"
	"slices"

	"git-codex-patch/gitfs/internal/git"
)

// headStart is a checksum that has taken in the header and the first entries. In a
// large repository the checksum is the longest step, and this part of it needs no ids.
type headStart struct {
	header []byte
	hashed int // how many bytes of the old entries
	hasher hash.Hash
}

// anticipate hashes, in the background, the entries before the first update.
func (s *splicer) anticipate(updates []git.Update) {
	if s.skipsChecksum || len(s.old.body) < largeIndex || len(updates) == 0 || s.headStart != nil {
		return
	}
	firstUpdated := s.old.count()
	for _, update := range updates {
		firstUpdated = min(firstUpdated, s.old.search(update.Path))
	}
	untouched := s.old.stretch(0, firstUpdated)
	start := &headStart{header: headerAfter(s.old, updates), hashed: len(untouched), hasher: s.old.objects.NewHash()}
	s.headStart = start
	s.hashing.Go(func() {
		start.hasher.Write(start.header)
		start.hasher.Write(untouched)
	})
}

func (s *splicer) wait() { s.hashing.Wait() }

// takeHeadStart returns a hash, and the part of content, from [splice], that it has yet to take in.
// That is all of it if nothing was anticipated, or if the updates turned out differently.
func (s *splicer) takeHeadStart(content pieces) (hasher hash.Hash, unhashed pieces) {
	s.wait()
	start := s.headStart
	s.headStart = nil

	header := content[0]
	untouched := content[1]
	fits := start != nil && bytes.Equal(start.header, header) && start.hashed <= len(untouched)
	if !fits {
		return s.old.objects.NewHash(), content
	}
	return start.hasher, slices.Concat(pieces{untouched[start.hashed:]}, content[2:])
}
