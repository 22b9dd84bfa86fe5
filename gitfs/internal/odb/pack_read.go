package odb

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"

	"git-codex-patch/gitfs/internal/osfile"
)

// pack searches a pack's index where it lies. go-git's own storage decodes every
// index whole, which costs more than the rest of a run in a large repository.
type pack struct {
	index *osfile.Snapshot
	count int

	opening sync.Once
	file    *os.File
	openErr error
}

// The layout of a version 2 pack index, from gitformat-pack(5).
const (
	packIndexMagic = "\xfftOc\x00\x00\x00\x02"
	packIDsOffset  = len(packIndexMagic) + 256*4
	largeOffsetBit = 1 << 31
	maxTrustedSize = 64 << 20 // to allocate on the word of a header
	maxDeltaDepth  = 4095
)

// openPacks skips what it cannot read; those objects are then asked of git.
func openPacks(dir string) []*pack {
	var packs []*pack
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".idx") {
			continue
		}
		index, err := osfile.OpenSnapshot(filepath.Join(dir, entry.Name()))
		if err != nil {
			continue
		}
		p := &pack{index: index}
		if len(index.Data()) > packIDsOffset && bytes.HasPrefix(index.Data(), []byte(packIndexMagic)) {
			if count := int(binary.BigEndian.Uint32(index.Data()[packIDsOffset-4:])); count <= (len(index.Data())-packIDsOffset)/(hashSize+8) {
				p.count = count
			}
		}
		packs = append(packs, p)
	}
	return packs
}

func (p *pack) close() {
	p.index.Close()
	if p.file != nil {
		_ = p.file.Close()
	}
}

func (p *pack) find(hash plumbing.Hash) (offset int64, ok bool) {
	data := p.index.Data()
	i, ok := sort.Find(p.count, func(i int) int { return bytes.Compare(hash[:], data[packIDsOffset+i*hashSize:][:hashSize]) })
	if !ok {
		return 0, false
	}
	offsets := data[packIDsOffset+p.count*(hashSize+4):]
	small := binary.BigEndian.Uint32(offsets[i*4:])
	if small&largeOffsetBit == 0 {
		return int64(small), true
	}
	if at := p.count*4 + int(small&^largeOffsetBit)*8; at+8 <= len(offsets) {
		return int64(binary.BigEndian.Uint64(offsets[at:])), true
	}
	return 0, false
}

func (p *pack) read(offset int64) ([]byte, error) {
	p.opening.Do(func() { p.file, p.openErr = os.Open(strings.TrimSuffix(p.index.Name(), ".idx") + ".pack") })
	if p.openErr != nil {
		return nil, p.openErr
	}
	scanner := packfile.NewScanner(io.NewSectionReader(p.file, 0, math.MaxInt64))
	var deltas [][]byte
	for found := true; found && len(deltas) <= maxDeltaDepth; {
		header, err := scanner.SeekObjectHeader(offset)
		if err != nil {
			return nil, err
		}
		var content bytes.Buffer
		content.Grow(int(min(max(header.Length, 0), maxTrustedSize)))
		if _, _, err := scanner.NextObject(&content); err != nil {
			return nil, err
		}
		switch header.Type {
		case plumbing.OFSDeltaObject:
			offset = header.OffsetReference
		case plumbing.REFDeltaObject:
			offset, found = p.find(header.Reference)
		default:
			return applyDeltas(content.Bytes(), deltas)
		}
		deltas = append(deltas, content.Bytes())
	}
	return nil, errors.New("a delta has no base")
}

func applyDeltas(data []byte, deltas [][]byte) (_ []byte, err error) {
	for _, delta := range slices.Backward(deltas) {
		if data, err = packfile.PatchDelta(data, delta); err != nil {
			return nil, err
		}
	}
	return data, nil
}
