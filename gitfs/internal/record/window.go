package record

import (
	"bytes"
	"hash/crc32"
	"io"
	"sync"
)

// The signature and the lines of numbers in a frame are all shorter than this.
const maxLineSize = 48

const (
	// Most descriptions fit in one window, and so take one read.
	windowSize = 8 << 10
	// A window starts this far before what is wanted, since a record's edits lie just before its description.
	lookBehind = 2 << 10
)

var windowBuffers = sync.Pool{New: func() any { return new([windowSize]byte) }}

// window holds the part of a file that was read last.
type window struct {
	file     io.ReaderAt
	fileSize int64
	buffer   []byte
	start    int64 // of held, in the file
	held     []byte
}

// bytesAt returns size bytes, or as many as can be read. They are good until the next call.
func (w *window) bytesAt(offset, size int64) []byte {
	left := w.fileSize - offset
	if left <= 0 {
		return nil
	}
	size = min(size, left)
	if offset < w.start || offset+size > w.start+int64(len(w.held)) {
		behind := min(offset, lookBehind)
		if behind+size > int64(len(w.buffer)) {
			w.buffer = make([]byte, behind+size)
		}
		w.start = offset - behind
		count, _ := w.file.ReadAt(w.buffer[:min(behind+left, max(behind+size, windowSize))], w.start) // what is missing makes the frame torn
		w.held = w.buffer[:count]
	}
	rest := w.held[min(offset-w.start, int64(len(w.held))):]
	return rest[:min(size, int64(len(rest)))]
}

// lineAt returns the short line at offset, and the offset after it. If there is none, it returns "" and offset.
func (w *window) lineAt(offset int64) (line string, next int64) {
	text, _, found := bytes.Cut(w.bytesAt(offset, maxLineSize), []byte("\n"))
	if !found {
		return "", offset
	}
	return string(text), offset + int64(len(text)) + 1
}

// heldText returns the bytes of p if the window happens to hold them, undamaged.
func (w *window) heldText(p piece) (text string, ok bool) {
	from := p.offset - w.start
	if p.record != thisRecord || from < 0 || from+p.Size > int64(len(w.held)) {
		return "", false
	}
	held := w.held[from : from+p.Size]
	return string(held), crc32.ChecksumIEEE(held) == p.CRC
}
