package store

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/hex"
	"sort"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// The layout of an index file, from gitformat-index(5).
const (
	indexHeaderSize = 12
	hashSize        = 20

	modifiedOffset = 8
	inodeOffset    = 20
	modeOffset     = 24
	uidOffset      = 28
	gidOffset      = 32
	sizeOffset     = 36
	idOffset       = 40
	flagsOffset    = 60
	nameOffset     = 62

	assumeValidFlag  = 0x8000
	extendedFlag     = 0x4000
	stageMask        = 0x3000
	nameLengthMask   = 0x0fff
	skipWorktreeFlag = 0x4000
	intentToAddFlag  = 0x2000
)

// splicedIndex changes an index by copying the untouched entries as bytes.
type splicedIndex struct {
	Config
	*snapshot
	version   uint32
	offsets   []uint32 // of each entry, then of their end
	racy      []int    // entries modified in the second that the index was written, or later
	cacheTree []byte
}

// scanIndex accepts versions 2 and 3 with no extension but the cache tree.
func scanIndex(config Config, file *snapshot) (*splicedIndex, bool) {
	x := &splicedIndex{Config: config, snapshot: file, version: 2, offsets: []uint32{0}}
	if file.info == nil {
		return x, true
	}
	data := file.data
	if len(data) < indexHeaderSize+hashSize || len(data) >= 1<<31 || string(data[:4]) != "DIRC" {
		return nil, false
	}
	data = data[:len(data)-hashSize]
	count := int(binary.BigEndian.Uint32(data[8:]))
	if x.version = binary.BigEndian.Uint32(data[4:]); x.version != 2 && x.version != 3 || count < 0 || count > len(data)/nameOffset {
		return nil, false
	}
	x.offsets = make([]uint32, count+1)
	written := stampOf(file.info.ModTime()).seconds
	at := indexHeaderSize
	for i := range count {
		entry, ok := cutEntry(data[at:])
		if !ok {
			return nil, false
		}
		if entry.word(modifiedOffset) >= written {
			x.racy = append(x.racy, i)
		}
		x.offsets[i] = uint32(at)
		at += len(entry)
	}
	x.offsets[count] = uint32(at)
	if rest := data[at:]; len(rest) > 0 {
		if len(rest) < 8 || string(rest[:4]) != "TREE" || int(binary.BigEndian.Uint32(rest[4:])) != len(rest)-8 {
			return nil, false
		}
		x.cacheTree = rest[8:]
	}
	return x, true
}

// rawEntry is one entry as the file has it, padding included.
type rawEntry []byte

// cutEntry leaves names too long for the length field to git.
func cutEntry(data []byte) (rawEntry, bool) {
	if len(data) < nameOffset+2 {
		return nil, false
	}
	from, to := rawEntry(data).nameRange()
	size := (to + 8) &^ 7
	if to-from == nameLengthMask || size > len(data) || data[to] != 0 {
		return nil, false
	}
	return data[:size], true
}

func (e rawEntry) word(offset int) uint32 { return binary.BigEndian.Uint32(e[offset:]) }
func (e rawEntry) flags() uint16          { return binary.BigEndian.Uint16(e[flagsOffset:]) }

func (e rawEntry) nameRange() (from, to int) {
	flags := e.flags()
	from = nameOffset
	if flags&extendedFlag != 0 {
		from += 2
	}
	return from, from + int(flags&nameLengthMask)
}

func (e rawEntry) name() []byte {
	from, to := e.nameRange()
	return e[from:to]
}

func (e rawEntry) stat() statData {
	return statData{
		changed:  stamp{e.word(0), e.word(4)},
		modified: stamp{e.word(modifiedOffset), e.word(modifiedOffset + 4)},
		inode:    e.word(inodeOffset), uid: e.word(uidOffset), gid: e.word(gidOffset), size: e.word(sizeOffset),
	}
}

func (e rawEntry) decode() *Entry {
	entry := &Entry{
		Mode:            filemode.FileMode(e.word(modeOffset)),
		ID:              hex.EncodeToString(e[idOffset:flagsOffset]),
		AssumeUnchanged: e.flags()&assumeValidFlag != 0,
		Unmerged:        e.flags()&stageMask != 0,
	}
	if e.flags()&extendedFlag != 0 {
		extended := binary.BigEndian.Uint16(e[nameOffset:])
		entry.SkipWorktree, entry.IntentToAdd = extended&skipWorktreeFlag != 0, extended&intentToAddFlag != 0
	}
	return entry
}

func (x *splicedIndex) count() int { return len(x.offsets) - 1 }

func (x *splicedIndex) entry(i int) rawEntry { return x.data[x.offsets[i]:x.offsets[i+1]] }

// search returns the first entry that does not sort before name.
func (x *splicedIndex) search(name string) int {
	return sort.Search(x.count(), func(i int) bool { return string(x.entry(i).name()) >= name })
}

func (x *splicedIndex) Entries(_ context.Context, paths []string) (Entries, error) {
	entries := make(Entries, len(paths))
	take := func(i int) {
		entry := x.entry(i).decode()
		// A size of zero may be git's mark on an entry that it found racily clean.
		if stat := x.entry(i).stat(); stat.size != 0 && stat.modified.seconds < stampOf(x.info.ModTime()).seconds {
			entry.stat = &stat
		}
		entries[string(x.entry(i).name())] = entry
	}
	for name := range withAncestors(paths) {
		if i := x.search(name); i < x.count() && string(x.entry(i).name()) == name {
			take(i)
		}
	}
	for _, name := range paths {
		for i := x.search(name + "/"); i < x.count() && bytes.HasPrefix(x.entry(i).name(), []byte(name+"/")); i++ {
			take(i)
		}
	}
	return entries, nil
}

// withAncestors returns the paths, set to true, and the other folders above them, set to false.
func withAncestors(paths []string) map[string]bool {
	all := make(map[string]bool, 2*len(paths))
	for _, name := range paths {
		all[name] = true
		for i := strings.LastIndexByte(name, '/'); i > 0; i = strings.LastIndexByte(name[:i], '/') {
			all[name[:i]] = all[name[:i]] || false
		}
	}
	return all
}
