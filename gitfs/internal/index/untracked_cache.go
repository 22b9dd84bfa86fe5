package index

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"path"
	"slices"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch/folders"
)

// The UNTR extension lists the untracked files of each folder, so that git status need not read a folder whose stat data
// are as recorded. After a preamble come the folders, depth first; three bitmaps over them; the stat data
// of those in the first bitmap; the ids of the .gitignore files of those in the third; and a NUL.
const (
	statDataSize = 36
	// The preamble has stat data and an id for each of two global files of ignore rules, and a word of flags.
	globalRuleFiles = 2
	// With this flag a folder with no tracked file is listed as one name, so a path has a bearing on all the folders above it.
	listsFoldersFlag = 0x2
)

// invalidateListings returns the extension with a time that no folder has for those that git must read again.
// These are the folders of paths, which have become tracked or untracked, and the racy ones, as with entries.
func invalidateListings(cache []byte, old *table, paths []string) pieces {
	r := &cacheReader{rest: cache}
	r.take(r.number()) // the place and the system that it is valid for
	r.take(globalRuleFiles * statDataSize)
	listsFolders := r.unsigned(wordSize)&listsFoldersFlag != 0
	r.take(globalRuleFiles * old.idSize())
	r.text() // the name of each folder's own file of rules
	count := r.number()
	if count == 0 && !r.failed {
		return pieces{cache}
	}
	isChanged := r.folders(paths, listsFolders)
	withStatData := r.bitmap(len(isChanged))
	r.bitmap(len(isChanged))
	withRules := r.bitmap(len(isChanged))

	statStart := len(cache) - len(r.rest)
	statData := slices.Clone(r.take(len(withStatData) * statDataSize))
	if r.failed || count != len(isChanged) || len(r.rest) != len(withRules)*old.idSize()+1 {
		return nil
	}
	writtenSecond := git.StampOf(old.written).Seconds
	for i, folder := range withStatData {
		modified := statData[i*statDataSize+modifiedOffset:]
		if isChanged[folder] || binary.BigEndian.Uint32(modified) >= writtenSecond {
			binary.BigEndian.PutUint32(modified, math.MaxUint32)
		}
	}
	return pieces{cache[:statStart], statData, r.rest}
}

// cacheReader reads the extension from the start. Once it has failed, it returns zero values.
type cacheReader struct {
	rest   []byte
	failed bool
}

func (r *cacheReader) fail() { *r = cacheReader{failed: true} }

func (r *cacheReader) take(size int) []byte {
	if size < 0 || size > len(r.rest) {
		r.fail()
		return nil
	}
	taken := r.rest[:size]
	r.rest = r.rest[size:]
	return taken
}

func (r *cacheReader) number() int {
	number, size := readVarint(r.rest)
	if size == 0 {
		r.fail()
	}
	r.take(size)
	return number
}

// text reads up to a NUL.
func (r *cacheReader) text() []byte {
	text := r.take(bytes.IndexByte(r.rest, 0))
	r.take(1)
	return text
}

// unsigned reads a big-endian number of so many bytes.
func (r *cacheReader) unsigned(size int) (number uint64) {
	for _, part := range r.take(size) {
		number = number<<8 | uint64(part)
	}
	return number
}

// folders reads them all, and says for each whether one of paths lies in it: directly, or else at any depth.
func (r *cacheReader) folders(paths []string, atAnyDepth bool) (isChanged []bool) {
	const top = "."
	above := folders.Holding(paths)
	above[top] = len(paths) > 0
	holders := map[string]bool{}
	for _, name := range paths {
		holders[path.Dir(name)] = true
	}

	// The path of a folder is made only if its parent is above one of paths. Otherwise parent is empty.
	var readFolder func(parent string, depth int)
	readFolder = func(parent string, depth int) {
		files, subfolders, name := r.number(), r.number(), r.text()
		for i := 0; i < files && !r.failed; i++ {
			r.text()
		}
		folder := ""
		if parent != "" {
			folder = path.Join(parent, string(name))
		}
		isChanged = append(isChanged, holders[folder] || atAnyDepth && above[folder])
		if !above[folder] {
			folder = ""
		}
		if depth > maxTreeDepth {
			r.fail()
		}
		for i := 0; i < subfolders && !r.failed; i++ {
			readFolder(folder, depth+1)
		}
	}
	readFolder(top, 0)
	return isChanged
}

// bitmap reads one in the EWAH form, and returns the numbers of its set bits, which must be below limit. The form is two sizes, 64-bit
// words and a position. A marker word stands for a run of words whose bits are all alike, and says how many plain words follow.
func (r *cacheReader) bitmap(limit int) (set []int) {
	const bitsPerWord, runLengthBits = 64, 32
	r.take(wordSize) // the number of bits
	words := &cacheReader{rest: r.take(int(r.unsigned(wordSize)) * bitsPerWord / 8)}
	r.take(wordSize) // where the last marker is

	position := 0
	readBits := func(word uint64) {
		for ; word != 0; word &= word - 1 {
			set = append(set, position+bits.TrailingZeros64(word))
		}
		position += bitsPerWord
	}
	for len(words.rest) > 0 {
		marker := words.unsigned(bitsPerWord / 8)
		runWord, runLength, plainWords := -(marker & 1), int(uint32(marker>>1)), int(marker>>(1+runLengthBits))
		if position+(runLength+plainWords-1)*bitsPerWord >= limit {
			r.fail()
			return nil
		}
		for range runLength {
			readBits(runWord)
		}
		for range plainWords {
			readBits(words.unsigned(bitsPerWord / 8))
		}
	}
	if words.failed || len(set) > 0 && set[len(set)-1] >= limit {
		r.fail()
		return nil
	}
	return set
}
