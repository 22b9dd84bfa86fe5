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
	zlibHeader = "\x78\x01"
	// Content that is in memory is cut into segments for all cores, if it is no larger than this.
	maxSegmentedSize = 128 << 20
	segmentSize      = 512 << 10
)

// compress writes header and content to out as one zlib stream, and content to hasher.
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
	observer := io.MultiWriter(checksum, hasher)
	var err error
	if data, loaded := content.Loaded(); loaded && len(data) > 2*segmentSize && len(data) <= maxSegmentedSize {
		err = deflateSegments(out, data, observer)
	} else {
		_, err = content.WriteTo(io.MultiWriter(observer, compressor))
	}
	if err == nil {
		err = compressor.Close()
	}
	if err == nil {
		_, err = out.Write(checksum.Sum(nil))
	}
	return err
}

// deflateSegments can join the segments because each ends on a byte boundary.
func deflateSegments(out io.Writer, data []byte, observer io.Writer) error {
	segments := slices.Collect(slices.Chunk(data, segmentSize))
	deflated := make([]bytes.Buffer, len(segments))
	err := parallel.Each(len(segments)+1, func(job int) error {
		if job == 0 {
			_, err := observer.Write(data)
			return err
		}
		deflated[job-1].Grow(segmentSize / 3)
		return flate.StatelessDeflate(&deflated[job-1], segments[job-1], false, nil)
	})
	for i := 0; i < len(deflated) && err == nil; i++ {
		_, err = deflated[i].WriteTo(out)
	}
	return err
}
