package odb

import (
	"bytes"
	"hash/adler32"
	"io"
	"slices"

	"github.com/klauspost/compress/flate"

	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/parallel"
)

const (
	// zlibHeader announces deflate at the fastest level.
	zlibHeader = "\x78\x01"

	// Content that is in memory, and between these sizes, is cut into segments for all cores.
	segmentSize      = 512 << 10
	minSegmentedSize = 2*segmentSize + 1
	maxSegmentedSize = 128 << 20
	// Source code deflates to about a third.
	likelyDeflatedSegment = segmentSize / 3
)

// compress writes header and content to out as one zlib stream, and content alone to hasher.
// The stateless compressor packs about as well as git's own level for loose objects, and has no tables to set up.
func compress(out io.Writer, header string, content *fsfile.File, hasher io.Writer) error {
	if _, err := io.WriteString(out, zlibHeader); err != nil {
		return err
	}
	checksum := adler32.New()
	compressor := flate.NewStatelessWriter(out)
	if _, err := io.WriteString(io.MultiWriter(checksum, compressor), header); err != nil {
		return err
	}

	digests := io.MultiWriter(checksum, hasher)
	data, loaded := content.Loaded()
	if loaded && len(data) >= minSegmentedSize && len(data) <= maxSegmentedSize {
		if err := deflateSegments(out, data, digests); err != nil {
			return err
		}
	} else if _, err := content.WriteTo(io.MultiWriter(digests, compressor)); err != nil {
		return err
	}

	if err := compressor.Close(); err != nil {
		return err
	}
	_, err := out.Write(checksum.Sum(nil))
	return err
}

// deflateSegments compresses data on all cores, one of which first writes it to digests.
// The segments can simply be joined, because each ends on a byte boundary.
func deflateSegments(out io.Writer, data []byte, digests io.Writer) error {
	segments := slices.Collect(slices.Chunk(data, segmentSize))
	deflated := make([]bytes.Buffer, len(segments))
	err := parallel.Each(1+len(segments), func(job int) error {
		if job == 0 {
			_, err := digests.Write(data)
			return err
		}
		const isLast = false // the caller ends the stream
		i := job - 1
		deflated[i].Grow(likelyDeflatedSegment)
		return flate.StatelessDeflate(&deflated[i], segments[i], isLast, nil)
	})
	if err != nil {
		return err
	}
	for i := range deflated {
		if _, err := deflated[i].WriteTo(out); err != nil {
			return err
		}
	}
	return nil
}
