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
//	contents            whole texts and differences, one after another
//	LENGTH SP CRC LF    of the description, in decimal
//	description LF      the whole Record, as JSON
const (
	magic     = "git-codex-patch record "
	signature = magic + "2\n"
	// Version 1 has the same frames, and no chains.
	signatureOfVersion1 = magic + "1\n"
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
	forms := r.formsOfUnsaved()
	var contentSize int64
	for _, form := range forms {
		contentSize += form.bytes.Size()
	}
	header := strconv.FormatInt(contentSize, 10) + "\n"
	if r.size == 0 {
		header = signature + header
	}
	bufferSize := min(contentSize+likelyDescriptionSize, maxWriteBufferSize)
	out := bufio.NewWriterSize(io.NewOffsetWriter(file, r.size), int(bufferSize))
	_, _ = out.WriteString(header) // Flush reports it

	contentStart := r.size + int64(len(header))
	if err := writeForms(out, forms, contentStart); err != nil {
		return 0, err
	}
	// The description comes last because it holds the offsets and CRCs of the blobs.
	text, err := json.Marshal(description{Record: r, Label: Path(r.Label), Model: Path(r.Model)})
	if err != nil {
		return 0, err
	}
	trailerSize, _ := fmt.Fprintf(out, "%d %s\n%s\n", len(text), crcText(text), text)
	return contentStart + contentSize + int64(trailerSize), out.Flush()
}

// writeForms writes forms one after another from offset on, and notes in each one's blob where it is.
func writeForms(out io.Writer, forms []*form, offset int64) error {
	for _, form := range forms {
		crc := crc32.NewIEEE()
		size, err := form.bytes.WriteTo(io.MultiWriter(out, crc))
		if err != nil {
			return err
		}
		form.noteWritten(piece{record: thisRecord, offset: offset, Sum: Sum{Size: size, CRC: crc.Sum32()}})
		offset += size
	}
	return nil
}

// crcText is the CRC of a description as a frame has it.
func crcText(description []byte) string {
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE(description)), 10)
}
