package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

var (
	errDamaged = errors.New("the record is damaged")
	errNewer   = errors.New("the record is from a newer release of git-codex-patch")
	// errUnwritten means that the run died while recording, so before it changed anything.
	errUnwritten = errors.New("the record is incomplete")
)

// open reads a record's description. The contents stay in the file until they are loaded.
func open(name string) (*Record, error) {
	file, err := os.OpenFile(name, forReading, 0)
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
	buffer := windowBuffers.Get().(*[windowSize]byte)
	defer windowBuffers.Put(buffer)
	w := &window{file: file, fileSize: size, buffer: buffer[:]}

	isVersion1, err := readSignature(w)
	if err != nil {
		return nil, err
	}
	for _, f := range slices.Backward(framesIn(w)) {
		text := w.bytesAt(f.descriptionStart, f.descriptionSize)
		if f.crc == crcText(text) {
			decoded, err := parseDescription(text, &Record{size: f.end(), isVersion1: isVersion1})
			if err != nil {
				return nil, err
			}
			decoded.keepEditsFrom(w)
			return decoded, nil
		}
	}
	return nil, errUnwritten
}

func parseDescription(text []byte, into *Record) (*Record, error) {
	described := description{Record: into}
	if err := json.Unmarshal(text, &described); err != nil || !into.isSound() {
		return nil, errDamaged
	}
	into.Label = string(described.Label)
	into.Model = string(described.Model)
	into.linkBlobs()
	return into, nil
}

// keepEditsFrom saves opening the file again for the edits, of which a status reads thousands.
func (r *Record) keepEditsFrom(w *window) {
	for _, file := range r.Files {
		if file.After != nil && file.After.Blob.base != nil {
			if text, ok := w.heldText(file.After.Blob.lastPiece()); ok {
				file.After.Blob.storedEdits = text
			}
		}
	}
}

func readSignature(w *window) (isVersion1 bool, err error) {
	firstLine, _ := w.lineAt(0)
	switch {
	case firstLine+"\n" == signature:
		return false, nil
	case firstLine+"\n" == signatureOfVersion1:
		return true, nil
	case strings.HasPrefix(firstLine, magic):
		return false, errNewer
	case w.fileSize < int64(len(signature)):
		return false, errUnwritten
	default:
		return false, errDamaged
	}
}

// frame is what a reader needs of one.
type frame struct {
	descriptionStart, descriptionSize int64
	crc                               string
}

func (f frame) end() int64 { return f.descriptionStart + f.descriptionSize + int64(len("\n")) }

// framesIn steps over the frames that have their full length. It cannot start from the
// end: a torn frame may stop just behind a content that is itself a record.
func framesIn(w *window) (frames []frame) {
	start := int64(len(signature))
	for start < w.fileSize {
		next, whole := frameAt(w, start)
		if !whole {
			break
		}
		frames = append(frames, next)
		start = next.end()
	}
	return frames
}

func frameAt(w *window, start int64) (f frame, whole bool) {
	var contentSize int64
	line, contentStart := w.lineAt(start)
	if !parseNumbers(line, " ", &contentSize) || contentSize > w.fileSize {
		return frame{}, false
	}
	line, f.descriptionStart = w.lineAt(contentStart + contentSize)
	line, f.crc, _ = strings.Cut(line, " ")
	if !parseNumbers(line, " ", &f.descriptionSize) || f.descriptionSize > w.fileSize {
		return frame{}, false
	}
	return f, f.end() <= w.fileSize
}
