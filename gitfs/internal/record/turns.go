package record

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"git-codex-patch/gitfs/internal/home"
)

// The file of turns holds this much of a hash of each one's key. A turn's number is its place there.
const turnHashSize = 8

// Turn returns the number of the turn that an agent calls key, which is the next
// one if the key is new, and 0 if it is empty. It needs the worktree's lock.
func (j Journal) Turn(key string) (int, error) {
	if key == "" {
		return 0, nil
	}
	name := filepath.Join(string(j), "turns")
	known, err := os.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, err
	}
	sum := sha256.Sum256([]byte(key))
	hash := sum[:turnHashSize]
	count := len(known) / turnHashSize // a torn end is written over
	for number := count; number > 0; number-- {
		if bytes.HasSuffix(known[:number*turnHashSize], hash) {
			return number, nil
		}
	}

	file, err := home.Create(name, os.O_WRONLY)
	if err != nil {
		return 0, err
	}
	_, err = file.WriteAt(hash, int64(count*turnHashSize))
	return count + 1, errors.Join(err, file.Close())
}
