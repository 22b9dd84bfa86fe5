package index

import (
	"crypto/sha1"
	"encoding/binary"
	"encoding/hex"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"git-codex-patch/gitfs/internal/git"
)

// The layout of an index file in a SHA-1 repository, from gitformat-index(5):
// a header, the entries sorted by name, any extensions, and a checksum.
const (
	signature     = "DIRC"
	versionOffset = 4
	countOffset   = 8
	headerSize    = 12
	checksumSize  = sha1.Size

	// An extension starts with four letters and the size of the rest.
	extensionSizeOffset = 4
	extensionHeaderSize = 8
	cacheTreeSignature  = "TREE"
)

// The versions of the format.
const (
	formatPlain         = 2
	formatExtendedFlags = 3 // an entry may have a second word of flags
	formatSharedNames   = 4 // a name leaves out the start that it shares with the name before
)

// The layout of an entry.
const (
	changedOffset  = 0
	modifiedOffset = 8
	inodeOffset    = 20
	modeOffset     = 24
	uidOffset      = 28
	gidOffset      = 32
	sizeOffset     = 36
	idOffset       = 40
	flagsOffset    = 60
	// The name follows the fixed part, unless the extended flags come first.
	fixedSize         = 62
	extendedFlagsSize = 2
	// One to eight NULs follow the name, to make the size a multiple of this.
	entryAlignment = 8
	minEntrySize   = 64
)

// The bits of an entry's flags.
const (
	assumeValidFlag = 0x8000
	extendedFlag    = 0x4000
	stageMask       = 0x3000
	nameLengthMask  = 0x0fff // all set if the name is at least that long
)

// The bits of an entry's extended flags.
const (
	skipWorktreeFlag = 0x4000
	intentToAddFlag  = 0x2000
)

// rawEntry is one entry as the file has it, padding included.
type rawEntry []byte

// cutEntry returns the entry that data starts with. It declines one that is
// damaged, and one whose name is too long for the length field.
func cutEntry(data []byte) (entry rawEntry, ok bool) {
	if len(data) < minEntrySize {
		return nil, false
	}
	nameStart, nameEnd := rawEntry(data).nameRange()
	size := paddedSize(nameEnd)
	if nameEnd-nameStart == nameLengthMask || size > len(data) || data[nameEnd] != 0 {
		return nil, false
	}
	return data[:size], true
}

// paddedSize is the size of an entry whose name ends at nameEnd.
func paddedSize(nameEnd int) int { return (nameEnd + entryAlignment) &^ (entryAlignment - 1) }

func (e rawEntry) word(offset int) uint32  { return binary.BigEndian.Uint32(e[offset:]) }
func (e rawEntry) flags() uint16           { return binary.BigEndian.Uint16(e[flagsOffset:]) }
func (e rawEntry) mode() filemode.FileMode { return filemode.FileMode(e.word(modeOffset)) }
func (e rawEntry) id() string              { return hex.EncodeToString(e[idOffset:flagsOffset]) }

func (e rawEntry) nameRange() (start, end int) {
	flags := e.flags()
	start = fixedSize
	if flags&extendedFlag != 0 {
		start += extendedFlagsSize
	}
	return start, start + int(flags&nameLengthMask)
}

func (e rawEntry) name() []byte {
	start, end := e.nameRange()
	return e[start:end]
}

func (e rawEntry) stamp(offset int) git.Stamp {
	const nanosecondsOffset = 4
	return git.Stamp{Seconds: e.word(offset), Nanoseconds: e.word(offset + nanosecondsOffset)}
}

func (e rawEntry) stat() git.StatData {
	return git.StatData{
		Changed:  e.stamp(changedOffset),
		Modified: e.stamp(modifiedOffset),
		Inode:    e.word(inodeOffset),
		UID:      e.word(uidOffset),
		GID:      e.word(gidOffset),
		Size:     e.word(sizeOffset),
	}
}

// decode returns all but the name and the stat data.
func (e rawEntry) decode() *git.Entry {
	flags := e.flags()
	entry := &git.Entry{
		Mode:            e.mode(),
		ID:              e.id(),
		AssumeUnchanged: flags&assumeValidFlag != 0,
		Unmerged:        flags&stageMask != 0,
	}
	if flags&extendedFlag != 0 {
		extended := binary.BigEndian.Uint16(e[fixedSize:])
		entry.SkipWorktree = extended&skipWorktreeFlag != 0
		entry.IntentToAdd = extended&intentToAddFlag != 0
	}
	return entry
}
