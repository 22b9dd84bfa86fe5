package index

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/hex"
	"io/fs"
	"sort"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/osfile"
	"git-codex-patch/patch/folders"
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
	Options
	*osfile.Snapshot
	info      fs.FileInfo
	version   uint32
	entries   []byte   // laid out as in version 3
	offsets   []uint32 // of each entry, then of their end
	racy      []int    // entries modified in the second that the index was written, or later
	cacheTree []byte
	// spliceable is set for versions 2 and 3 with no extension but the cache tree. Others are only read.
	spliceable bool

	headStart *headStart
	hashing   sync.WaitGroup
}

// scanIndex accepts an index that holds all its entries itself, so not a split or a sparse one.
func scanIndex(config Options, file *osfile.Snapshot) (*splicedIndex, bool) {
	return scanData(config, file, file.Data(), file.Info())
}

func scanData(config Options, file *osfile.Snapshot, data []byte, info fs.FileInfo) (*splicedIndex, bool) {
	x := &splicedIndex{Options: config, Snapshot: file, info: info, version: 2, offsets: []uint32{0}, spliceable: true}
	if info == nil {
		return x, true
	}
	if len(data) < indexHeaderSize+hashSize || len(data) >= 1<<30 || string(data[:4]) != "DIRC" {
		return nil, false
	}
	x.version, x.entries = binary.BigEndian.Uint32(data[4:]), data[indexHeaderSize:len(data)-hashSize]
	count := int(binary.BigEndian.Uint32(data[8:]))
	if x.version < 2 || x.version > 4 || count < 0 || count > len(x.entries)/nameOffset {
		return nil, false
	}
	if x.version == 4 {
		x.entries, x.spliceable = expandNames(x.entries, count), false
	}
	x.offsets = make([]uint32, count+1)
	written := git.StampOf(info.ModTime()).Seconds
	at := 0
	for i := range count {
		entry, ok := cutEntry(x.entries[at:])
		if !ok {
			return nil, false
		}
		if entry.word(modifiedOffset) >= written {
			x.racy = append(x.racy, i)
		}
		at += len(entry)
		x.offsets[i+1] = uint32(at)
	}
	return x, x.scanExtensions(x.entries[at:])
}

// scanExtensions refuses those that change what the entries mean, whose names start in lower case.
func (x *splicedIndex) scanExtensions(rest []byte) bool {
	for len(rest) > 0 {
		if len(rest) < 8 || rest[0] < 'A' || rest[0] > 'Z' || uint64(binary.BigEndian.Uint32(rest[4:])) > uint64(len(rest)-8) {
			return false
		}
		end := 8 + int(binary.BigEndian.Uint32(rest[4:]))
		if string(rest[:4]) == "TREE" {
			x.cacheTree = rest[8:end]
		} else {
			x.spliceable = false
		}
		rest = rest[end:]
	}
	return true
}

// expandNames undoes version 4's sharing of each name's start with the name before. It returns nil if data is malformed.
func expandNames(data []byte, count int) []byte {
	expanded := make([]byte, 0, 3*len(data)/2)
	var name []byte
	for range count {
		if len(data) < nameOffset+2 {
			return nil
		}
		from, to := rawEntry(data).nameRange()
		if len(data) < from+2 {
			return nil
		}
		// No name that is read here is long enough to need a third byte.
		dropped, rest := int(data[from]), data[from+1:]
		if dropped >= 0x80 {
			dropped, rest = (dropped-0x7f)<<7|int(rest[0]), rest[1:]
		}
		added := to - from - (len(name) - dropped)
		if dropped > len(name) || added < 0 || added >= len(rest) || rest[added] != 0 {
			return nil
		}
		name = append(name[:len(name)-dropped], rest[:added]...)
		expanded = append(append(append(expanded, data[:from]...), name...), "\x00\x00\x00\x00\x00\x00\x00\x00"[to%8:]...)
		data = rest[added+1:]
	}
	return append(expanded, data...)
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

func (e rawEntry) stat() git.StatData {
	return git.StatData{
		Changed:  git.Stamp{Seconds: e.word(0), Nanoseconds: e.word(4)},
		Modified: git.Stamp{Seconds: e.word(modifiedOffset), Nanoseconds: e.word(modifiedOffset + 4)},
		Inode:    e.word(inodeOffset), UID: e.word(uidOffset), GID: e.word(gidOffset), Size: e.word(sizeOffset),
	}
}

func (e rawEntry) decode() *git.Entry {
	entry := &git.Entry{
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

func (x *splicedIndex) entry(i int) rawEntry { return x.entries[x.offsets[i]:x.offsets[i+1]] }

// search returns the first entry that does not sort before name.
func (x *splicedIndex) search(name string) int {
	return sort.Search(x.count(), func(i int) bool { return string(x.entry(i).name()) >= name })
}

func (x *splicedIndex) Entries(_ context.Context, paths []string) (git.Entries, error) {
	entries := make(git.Entries, len(paths))
	take := func(i int) {
		entry := x.entry(i).decode()
		// A size of zero may be git's mark on an entry that it found racily clean.
		if stat := x.entry(i).stat(); stat.Size != 0 && stat.Modified.Seconds < git.StampOf(x.info.ModTime()).Seconds {
			entry.Stat = &stat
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
	for dir := range folders.Holding(paths) {
		all[dir] = false
	}
	for _, name := range paths {
		all[name] = true
	}
	return all
}
