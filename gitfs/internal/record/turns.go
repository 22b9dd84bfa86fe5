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

func (j Journal) turnsName() string { return filepath.Join(string(j), "turns") }

// Turn returns the number of the turn that an agent calls key, which is the next
// one if the key is new, and 0 if it is empty. It needs the worktree's lock.
func (j Journal) Turn(key string) (int, error) {
	number, count, err := j.findTurn(key)
	if key == "" || number != 0 || err != nil {
		return number, err
	}
	file, err := home.Create(j.turnsName(), os.O_WRONLY)
	if err != nil {
		return 0, err
	}
	_, err = file.WriteAt(turnHash(key), int64(count*turnHashSize)) // a torn end is written over
	return count + 1, errors.Join(err, file.Close())
}

// KnownTurn is [Journal.Turn], but returns 0 for a turn that has no number yet.
func (j Journal) KnownTurn(key string) (int, error) {
	number, _, err := j.findTurn(key)
	return number, err
}

// findTurn also returns how many turns there are.
func (j Journal) findTurn(key string) (number, count int, err error) {
	if key == "" {
		return 0, 0, nil
	}
	known, err := os.ReadFile(j.turnsName())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, 0, err
	}
	hash := turnHash(key)
	count = len(known) / turnHashSize
	number = count
	for number > 0 && !bytes.HasSuffix(known[:number*turnHashSize], hash) {
		number--
	}
	return number, count, nil
}

func turnHash(key string) []byte {
	sum := sha256.Sum256([]byte(key))
	return sum[:turnHashSize]
}
