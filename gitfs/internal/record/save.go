package record

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"strconv"

	"git-codex-patch/gitfs/internal/home"
)

// A record's file is the signature and then one or more frames:
//
//	SIZE LF             of the contents, in decimal
//	contents            of files, one after another
//	LENGTH SP CRC LF    of the description, in decimal
//	description LF      the whole Record, as JSON
const (
	magic     = "git-codex-patch record "
	signature = magic + "1\n"
)

const (
	// With this much room for the description, a small frame takes one write.
	likelyDescriptionSize = 4096
	maxWriteBufferSize    = 256 << 10
)

// Save appends a frame: the contents kept since the last one, then the whole
// description. A reader takes the last whole frame, so a torn one does no harm.
func (r *Record) Save() error {
	file, err := r.openForWriting()
	if err != nil {
		return err
	}
	end, err := r.writeFrame(file)
	if err != nil {
		_ = file.Truncate(r.size) // gives the space back on a full disk
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	r.size = end
	r.unsaved = nil
	return nil
}

// openForWriting makes the file only for a first frame. A later one, appended to a
// record that has been removed since, would follow a hole where the contents were.
func (r *Record) openForWriting() (*os.File, error) {
	if r.size == 0 {
		return home.Create(r.name, os.O_WRONLY)
	}
	return os.OpenFile(r.name, os.O_WRONLY, 0)
}

// writeFrame writes behind the last whole frame, so over any torn one, and returns where the new one ends.
func (r *Record) writeFrame(file *os.File) (end int64, err error) {
	var contentSize int64
	for _, blob := range r.unsaved {
		contentSize += blob.Size
	}
	header := strconv.FormatInt(contentSize, 10) + "\n"
	if r.size == 0 {
		header = signature + header
	}
	bufferSize := min(contentSize+likelyDescriptionSize, maxWriteBufferSize)
	out := bufio.NewWriterSize(io.NewOffsetWriter(file, r.size), int(bufferSize))
	_, _ = out.WriteString(header) // Flush reports it

	contentStart := r.size + int64(len(header))
	if err := writeBlobs(out, r.unsaved, contentStart); err != nil {
		return 0, err
	}
	// The description comes last because it holds the offsets and CRCs of the blobs.
	description, err := json.Marshal(r)
	if err != nil {
		return 0, err
	}
	trailerSize, _ := fmt.Fprintf(out, "%d %s\n%s\n", len(description), crcText(description), description)
	return contentStart + contentSize + int64(trailerSize), out.Flush()
}

// writeBlobs writes blobs one after another from offset on, and notes in each its place and its CRC.
func writeBlobs(out io.Writer, blobs []*Blob, offset int64) error {
	for _, blob := range blobs {
		crc := crc32.NewIEEE()
		if _, err := blob.file.WriteTo(io.MultiWriter(out, crc)); err != nil {
			return err
		}
		blob.Offset = offset
		blob.CRC = crc.Sum32()
		offset += blob.Size
	}
	return nil
}

// crcText is the CRC of a description as a frame has it.
func crcText(description []byte) string {
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE(description)), 10)
}
