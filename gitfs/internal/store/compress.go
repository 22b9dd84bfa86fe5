package store

import (
	"bytes"
	"hash/adler32"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"

	"git-codex-patch/patch"
)

// Compressors are large, so they are reused. The level is git's own for loose objects.
var compressors = sync.Pool{New: func() any {
	compressor, _ := flate.NewWriter(nil, flate.BestSpeed)
	return compressor
}}

const (
	zlibHeader = "\x78\x01"
	// Up to this size, setting a compressor up costs more than it saves.
	maxStatelessSize = 64 << 10
	// Content between these sizes is cut into segments for all cores. Larger content is streamed.
	segmentSize      = 512 << 10
	maxSegmentedSize = 128 << 20
)

// compress writes header and content to out as one zlib stream, and content to hasher.
func compress(out io.Writer, header string, content *patch.File, hasher io.Writer) error {
	if _, err := io.WriteString(out, zlibHeader); err != nil {
		return err
	}
	checksum := adler32.New()
	_, _ = io.WriteString(checksum, header)
	observer := io.MultiWriter(checksum, hasher)
	var err error
	switch data, loaded := content.Loaded(); {
	case loaded && len(data) <= maxStatelessSize:
		_, _ = observer.Write(data)
		err = flate.StatelessDeflate(out, append([]byte(header), data...), true, nil)
	case loaded && len(data) > 2*segmentSize && len(data) <= maxSegmentedSize:
		err = deflateSegments(out, header, data, observer)
	default:
		err = deflate(out, header, true, func(compressor io.Writer) error {
			_, err := content.WriteTo(io.MultiWriter(observer, compressor))
			return err
		})
	}
	if err == nil {
		_, err = out.Write(checksum.Sum(nil))
	}
	return err
}

// deflate ends on a byte boundary, so that another segment can follow unless this is the last.
func deflate(out io.Writer, header string, last bool, write func(io.Writer) error) error {
	compressor := compressors.Get().(*flate.Writer)
	defer compressors.Put(compressor)
	compressor.Reset(out)
	_, _ = io.WriteString(compressor, header) // Close and Flush report it
	if err := write(compressor); err != nil {
		return err
	}
	if last {
		return compressor.Close()
	}
	return compressor.Flush()
}

func deflateSegments(out io.Writer, header string, data []byte, observer io.Writer) error {
	segments := slices.Collect(slices.Chunk(data, segmentSize))
	deflated := make([]bytes.Buffer, len(segments))
	err := Each(len(segments)+1, func(job int) error {
		i, prefix := job-1, ""
		if i < 0 {
			_, err := observer.Write(data)
			return err
		} else if i == 0 {
			prefix = header
		}
		deflated[i].Grow(segmentSize / 3)
		return deflate(&deflated[i], prefix, i == len(segments)-1, func(compressor io.Writer) error {
			_, err := compressor.Write(segments[i])
			return err
		})
	})
	for i := 0; i < len(deflated) && err == nil; i++ {
		_, err = deflated[i].WriteTo(out)
	}
	return err
}
