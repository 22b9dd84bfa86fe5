package odb

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch/fsfile"
)

// mixedContent has stretches of noise, of text and of one byte, each of which gets its own kind of block.
func mixedContent(random *rand.Rand, size int) (data []byte) {
	for len(data) < size {
		alphabet := []int{1, 4, 60, 256}[random.IntN(4)]
		for range 1 + random.IntN(1<<random.IntN(18)) {
			data = append(data, byte(random.IntN(alphabet)))
		}
	}
	return data[:size]
}

func TestPropertyAnyContentInflatesAgain(t *testing.T) {
	for seed := range gittest.Rounds("ROUNDS", 60) {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		data := mixedContent(random, []int{2, 32 << 10, 100 << 10, 2 * segmentSize, 3 * segmentSize}[seed%5]+random.IntN(30)-2)
		for _, file := range []*fsfile.File{fsfile.New(0, data), fsfile.NewAt(0, bytes.NewReader(data), int64(len(data)))} {
			var compressed, hashed bytes.Buffer
			gittest.Must(t, compress(&compressed, "header\x00", file, &hashed))
			reader, err := zlib.NewReader(&compressed)
			gittest.Must(t, err)
			inflated, err := io.ReadAll(reader)
			gittest.Must(t, err)
			intact := string(inflated) == "header\x00"+string(data) && bytes.Equal(hashed.Bytes(), data) && compressed.Len() == 0
			gittest.Equal(t, fmt.Sprint("whether seed ", seed, " is intact"), intact, true)
		}
	}
}
