package record

import (
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"git-codex-patch/gitfs/internal/home"
)

const (
	// The file of hints is a list of a lineage's key and a record's id, each a 32-bit number.
	numberSize = 4
	hintSize   = 2 * numberSize
	// Beyond this many, those of the oldest records are dropped.
	mostHints = 2048
)

// hints has, by the key of a lineage, the id of the record that holds its latest
// version. One that is wrong or missing costs space and nothing else, so no failure is reported.
type hints map[uint32]int

func (l lineage) key() uint32 {
	return crc32.ChecksumIEEE(append([]byte{byte(l.place)}, l.path...))
}

func (j Journal) hintsName() string { return filepath.Join(string(j), "latest") }

func (j Journal) readHints() hints {
	data, _ := os.ReadFile(j.hintsName())
	read := make(hints, len(data)/hintSize)
	for ; len(data) >= hintSize; data = data[hintSize:] {
		read[binary.BigEndian.Uint32(data)] = int(binary.BigEndian.Uint32(data[numberSize:]))
	}
	return read
}

// addHints needs the worktree's lock.
func (j Journal) addHints(lineages []lineage, id int) {
	all := j.readHints()
	for _, l := range lineages {
		all[l.key()] = id
	}
	newestFirst := slices.SortedFunc(maps.Keys(all), func(a, b uint32) int { return cmp.Compare(all[b], all[a]) })
	var data []byte
	for _, key := range newestFirst[:min(len(all), mostHints)] {
		data = binary.BigEndian.AppendUint32(data, key)
		data = binary.BigEndian.AppendUint32(data, uint32(all[key]))
	}

	// It is written over and then cut, since ext4 flushes a file that was emptied and filled again.
	file, err := home.Create(j.hintsName(), os.O_WRONLY)
	if err != nil {
		return
	}
	_, _ = file.Write(data)
	_ = file.Truncate(int64(len(data)))
	_ = file.Close()
}
