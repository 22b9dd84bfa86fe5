package index

import (
	"encoding/binary"
	"encoding/hex"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"git-codex-patch/gitfs/internal/git"
)

// The layout of an index file, from gitformat-index(5): a header, the entries
// sorted by name, any extensions, and a checksum that is as long as an object id.
const (
	signature     = "DIRC"
	versionOffset = 4
	countOffset   = 8
	headerSize    = 12
)

// The versions of the format.
const (
	formatPlain         = 2
	formatExtendedFlags = 3 // an entry may have a second word of flags
	formatSharedNames   = 4 // a name leaves out the start that it shares with the name before
)

// The layout of an entry: stat data, the object id, one or two words of flags, and the name.
const (
	changedOffset  = 0
	modifiedOffset = 8
	inodeOffset    = 20
	modeOffset     = 24
	uidOffset      = 28
	gidOffset      = 32
	sizeOffset     = 36
	idOffset       = 40
	flagsSize      = 2
	// Before version 4, one to eight NULs follow the name, to make the size a multiple of this.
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

// entryHead is all of an entry before its name, which is alike in every version.
type entryHead struct {
	data   []byte
	idSize int
}

// cutHead returns the head that data starts with, and the length of the name. It declines
// an entry that is cut off, and one whose name is too long for the length field.
func cutHead(data []byte, idSize int) (head entryHead, nameLength int, ok bool) {
	size := idOffset + idSize + flagsSize
	if len(data) < size+flagsSize { // a name takes at least as much as the extended flags
		return entryHead{}, 0, false
	}
	flags := binary.BigEndian.Uint16(data[size-flagsSize:])
	if flags&extendedFlag != 0 {
		size += flagsSize
	}
	nameLength = int(flags & nameLengthMask)
	return entryHead{data: data[:size], idSize: idSize}, nameLength, nameLength != nameLengthMask
}

// paddedSize is the size, before version 4, of an entry whose name ends at nameEnd.
func paddedSize(nameEnd int) int { return (nameEnd + entryAlignment) &^ (entryAlignment - 1) }

func (h entryHead) word(offset int) uint32  { return binary.BigEndian.Uint32(h.data[offset:]) }
func (h entryHead) flagsOffset() int        { return idOffset + h.idSize }
func (h entryHead) flags() uint16           { return binary.BigEndian.Uint16(h.data[h.flagsOffset():]) }
func (h entryHead) mode() filemode.FileMode { return filemode.FileMode(h.word(modeOffset)) }
func (h entryHead) id() string              { return hex.EncodeToString(h.data[idOffset:h.flagsOffset()]) }

func (h entryHead) stamp(offset int) git.Stamp {
	const nanosecondsOffset = 4
	return git.Stamp{Seconds: h.word(offset), Nanoseconds: h.word(offset + nanosecondsOffset)}
}

func (h entryHead) stat() git.StatData {
	return git.StatData{
		Changed:  h.stamp(changedOffset),
		Modified: h.stamp(modifiedOffset),
		Inode:    h.word(inodeOffset),
		UID:      h.word(uidOffset),
		GID:      h.word(gidOffset),
		Size:     h.word(sizeOffset),
	}
}

// decode returns all but the stat data.
func (h entryHead) decode() *git.Entry {
	flags := h.flags()
	entry := &git.Entry{
		Mode:            h.mode(),
		ID:              h.id(),
		AssumeUnchanged: flags&assumeValidFlag != 0,
		Unmerged:        flags&stageMask != 0,
	}
	if flags&extendedFlag != 0 {
		extended := binary.BigEndian.Uint16(h.data[h.flagsOffset()+flagsSize:])
		entry.SkipWorktree = extended&skipWorktreeFlag != 0
		entry.IntentToAdd = extended&intentToAddFlag != 0
	}
	return entry
}
