package odb

import (
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"

	"git-codex-patch/gitfs/internal/osfile"
)

const (
	// The most that is allocated on the word of an object's header, which may be damaged.
	maxTrustedSize = 64 << 20
	// Git makes no longer chain of deltas. The limit also ends one that goes in a circle.
	maxDeltaDepth = 4095
)

var (
	errNotPacked = errors.New("the object is in no pack")
	errNoBase    = errors.New("a delta has no base")
)

// packSet is the packs of a repository, as they were when the first object was looked for.
type packSet struct {
	dir string

	opening sync.Once
	packs   []*pack
}

func (s *packSet) has(hash plumbing.Hash) bool {
	holder, _ := s.find(hash)
	return holder != nil
}

func (s *packSet) read(hash plumbing.Hash) ([]byte, error) {
	holder, offset := s.find(hash)
	if holder == nil {
		return nil, errNotPacked
	}
	return holder.read(offset)
}

// find returns the pack that holds an object, or nil.
func (s *packSet) find(hash plumbing.Hash) (holder *pack, offset int64) {
	s.opening.Do(s.open)
	for _, candidate := range s.packs {
		if offset, found := candidate.index.find(hash); found {
			return candidate, offset
		}
	}
	return nil, 0
}

// open skips what it cannot read; those objects are then asked of git.
func (s *packSet) open() {
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		stem, isIndex := strings.CutSuffix(filepath.Join(s.dir, entry.Name()), ".idx")
		if !isIndex {
			continue
		}
		indexFile, err := osfile.OpenSnapshot(stem + ".idx")
		if err != nil {
			continue
		}
		s.packs = append(s.packs, &pack{
			name:      stem + ".pack",
			indexFile: indexFile,
			index:     parsePackIndex(indexFile.Data()),
		})
	}
}

func (s *packSet) close() {
	for _, opened := range s.packs {
		opened.close()
	}
}

// pack is one pack and its index.
type pack struct {
	name      string
	indexFile *osfile.Snapshot // the memory that index points into
	index     packIndex

	opening sync.Once // most packs are only searched, so the file is opened for the first read
	file    *os.File
	openErr error
}

func (p *pack) close() {
	p.indexFile.Close()
	if p.file != nil {
		_ = p.file.Close()
	}
}

// read returns the object at offset. That may be a delta on another object, which may be a delta too.
func (p *pack) read(offset int64) ([]byte, error) {
	p.opening.Do(func() { p.file, p.openErr = os.Open(p.name) })
	if p.openErr != nil {
		return nil, p.openErr
	}
	// The section has a position of its own, so that reads can run side by side.
	scanner := packfile.NewScanner(io.NewSectionReader(p.file, 0, math.MaxInt64))
	var deltas [][]byte
	for len(deltas) <= maxDeltaDepth {
		header, content, err := inflateAt(scanner, offset)
		if err != nil {
			return nil, err
		}
		if !header.Type.IsDelta() {
			return applyDeltas(content, deltas)
		}
		deltas = append(deltas, content)
		base, found := p.baseOf(header)
		if !found {
			return nil, errNoBase
		}
		offset = base
	}
	return nil, errNoBase
}

// baseOf returns the offset of the object that a delta applies to. The delta names it by offset or by id.
func (p *pack) baseOf(delta *packfile.ObjectHeader) (offset int64, found bool) {
	if delta.Type == plumbing.OFSDeltaObject {
		return delta.OffsetReference, true
	}
	return p.index.find(delta.Reference)
}

func inflateAt(scanner *packfile.Scanner, offset int64) (*packfile.ObjectHeader, []byte, error) {
	header, err := scanner.SeekObjectHeader(offset)
	if err != nil {
		return nil, nil, err
	}
	var content bytes.Buffer
	content.Grow(int(min(max(header.Length, 0), maxTrustedSize)))
	if _, _, err := scanner.NextObject(&content); err != nil {
		return nil, nil, err
	}
	return header, content.Bytes(), nil
}

// applyDeltas starts with the last delta, which is the one that applies to base.
func applyDeltas(base []byte, deltas [][]byte) ([]byte, error) {
	content := base
	for _, delta := range slices.Backward(deltas) {
		patched, err := packfile.PatchDelta(content, delta)
		if err != nil {
			return nil, err
		}
		content = patched
	}
	return content, nil
}
