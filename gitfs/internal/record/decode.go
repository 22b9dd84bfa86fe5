package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strconv"
	"strings"
)

// The signature and the lines of numbers in a frame are all shorter than this.
const maxLineSize = 48

var (
	errDamaged = errors.New("the record is damaged")
	errNewer   = errors.New("the record is from a newer release of git-codex-patch")
	// errUnwritten means that the run died while recording, so before it changed anything.
	errUnwritten = errors.New("the record is incomplete")
)

// open reads a record's description. The contents stay in the file until they are loaded.
func open(name string) (*Record, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	decoded, err := decode(file, info.Size())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	decoded.name = name
	return decoded, nil
}

// decode reads the description in the last whole frame of a file of the given size.
func decode(file io.ReaderAt, size int64) (*Record, error) {
	if err := checkSignature(file, size); err != nil {
		return nil, err
	}
	last := frame{end: int64(len(signature))}
	for {
		next, whole := frameAt(file, last.end, size)
		if !whole {
			break
		}
		last = next
	}
	if last.description == nil {
		return nil, errUnwritten
	}
	decoded := &Record{size: last.end}
	if err := json.Unmarshal(last.description, decoded); err != nil || !decoded.isSound() {
		return nil, errDamaged
	}
	decoded.shareBlobs()
	return decoded, nil
}

func checkSignature(file io.ReaderAt, size int64) error {
	firstLine, _ := lineAt(file, 0)
	switch {
	case firstLine+"\n" == signature:
		return nil
	case strings.HasPrefix(firstLine, magic):
		return errNewer
	case size < int64(len(signature)):
		return errUnwritten
	default:
		return errDamaged
	}
}

// frame is what a reader needs of one.
type frame struct {
	description []byte
	end         int64
}

// frameAt reads the frame at start, stepping over its contents. It reports whether that frame is whole.
func frameAt(file io.ReaderAt, start, fileSize int64) (frame, bool) {
	sizeText, contentStart := lineAt(file, start)
	contentSize, ok := parseSize(sizeText, fileSize)
	if !ok {
		return frame{}, false
	}
	line, descriptionStart := lineAt(file, contentStart+contentSize)
	lengthText, crc, _ := strings.Cut(line, " ")
	const finalNewline = 1
	length, ok := parseSize(lengthText, fileSize-descriptionStart-finalNewline)
	if !ok {
		return frame{}, false
	}
	description := make([]byte, length)
	if _, err := file.ReadAt(description, descriptionStart); err != nil || crc != crcText(description) {
		return frame{}, false
	}
	return frame{description: description, end: descriptionStart + length + finalNewline}, true
}

// parseSize accepts a decimal number from 0 to limit.
func parseSize(text string, limit int64) (size int64, ok bool) {
	size, err := strconv.ParseInt(text, 10, 64)
	return size, err == nil && size >= 0 && size <= limit
}

// lineAt returns the short line at offset, and the offset after it. If there is none, it returns "" and offset.
func lineAt(file io.ReaderAt, offset int64) (line string, next int64) {
	var buffer [maxLineSize]byte
	count, _ := file.ReadAt(buffer[:], offset) // the file may well end sooner
	length := bytes.IndexByte(buffer[:count], '\n')
	if length < 0 {
		return "", offset
	}
	return string(buffer[:length]), offset + int64(length) + 1
}

// shareBlobs makes the contents that name the same bytes share one Blob, as they
// did before they were saved, so that those bytes are loaded only once.
func (r *Record) shareBlobs() {
	type place struct {
		offset, size int64
		crc          uint32
	}
	blobs := map[place]*Blob{}
	for _, file := range r.Files {
		for content := range file.contents() {
			key := place{offset: content.Blob.Offset, size: content.Blob.Size, crc: content.Blob.CRC}
			if first, ok := blobs[key]; ok {
				content.Blob = first
			} else {
				blobs[key] = content.Blob
			}
		}
	}
}

// contents yields those that the file has.
func (f *File) contents() iter.Seq[*Content] {
	return func(yield func(*Content) bool) {
		var saved *Content
		if f.Staged != nil {
			saved = f.Staged.Saved
		}
		for _, content := range [...]*Content{f.Before, f.After, saved} {
			if content != nil && !yield(content) {
				return
			}
		}
	}
}
