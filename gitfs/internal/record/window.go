package record

import (
	"bytes"
	"io"
	"sync"
)

// The signature and the lines of numbers in a frame are all shorter than this.
const maxLineSize = 48

// Most records fit in one window, and so take one read.
const windowSize = 16 << 10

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
		if size > int64(len(w.buffer)) {
			w.buffer = make([]byte, size)
		}
		count, _ := w.file.ReadAt(w.buffer[:min(left, max(size, windowSize))], offset) // what is missing makes the frame torn
		w.start, w.held = offset, w.buffer[:count]
	}
	rest := w.held[offset-w.start:]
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
