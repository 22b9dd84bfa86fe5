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
func mixedContent(random *rand.Rand, size int) []byte {
	alphabets := []int{1, 4, 60, 256}
	var data []byte
	for len(data) < size {
		alphabet := alphabets[random.IntN(len(alphabets))]
		length := 1 + random.IntN(1<<random.IntN(18))
		for range length {
			data = append(data, byte(random.IntN(alphabet)))
		}
	}
	return data[:size]
}

func TestPropertyAnyContentInflatesAgain(t *testing.T) {
	const header = "header\x00"
	// Each content is within a few bytes of one of these, where the compressor changes its ways.
	sizes := []int{2, 32 << 10, 100 << 10, 2 * segmentSize, 3 * segmentSize}
	for seed := range gittest.Rounds("ROUNDS", 60) {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		data := mixedContent(random, sizes[seed%len(sizes)]+random.IntN(30)-2)
		loaded := fsfile.New(0, data)
		streamed := fsfile.NewAt(0, bytes.NewReader(data), int64(len(data)))
		for _, file := range []*fsfile.File{loaded, streamed} {
			var compressed, hashed bytes.Buffer
			gittest.Must(t, compress(&compressed, header, file, &hashed))
			reader, err := zlib.NewReader(&compressed)
			gittest.Must(t, err)
			inflated, err := io.ReadAll(reader)
			gittest.Must(t, err)

			what := fmt.Sprint("with seed ", seed)
			gittest.Equal(t, what+", whether it inflates", string(inflated) == header+string(data), true)
			gittest.Equal(t, what+", whether it was hashed", bytes.Equal(hashed.Bytes(), data), true)
			gittest.Equal(t, what+", the bytes after the stream", compressed.Len(), 0)
		}
	}
}
