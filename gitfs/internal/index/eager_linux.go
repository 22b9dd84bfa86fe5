package index

import (
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// The disk is set to work each time that this many bytes have been written.
const eagerStretch = 2 << 20

// eagerWriter fills a file that is to be renamed over another. The filesystem starts
// writing such a file to disk during the rename; this starts it on the way, while the
// checksum is still being computed. Its extra calls are only advice.
type eagerWriter struct {
	file    *os.File
	size    int64 // that the file will have
	written int64
}

// newEagerWriter returns a writer for a file that will be size bytes long.
func newEagerWriter(file *os.File, size int) io.Writer {
	if size < eagerStretch {
		return file
	}
	_ = unix.Fallocate(int(file.Fd()), 0, 0, int64(size))
	return &eagerWriter{file: file, size: int64(size)}
}

func (w *eagerWriter) Write(data []byte) (int, error) {
	total := 0
	for total < len(data) {
		leftInStretch := eagerStretch - int(w.written%eagerStretch)
		count, err := w.file.Write(data[total:min(len(data), total+leftInStretch)])
		total += count
		w.written += int64(count)
		if err != nil {
			return total, err
		}
		if w.written%eagerStretch == 0 || w.written == w.size {
			_ = unix.SyncFileRange(int(w.file.Fd()), 0, w.written, unix.SYNC_FILE_RANGE_WRITE)
		}
	}
	return total, nil
}
