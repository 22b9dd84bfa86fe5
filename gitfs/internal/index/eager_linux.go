package index

import (
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// eagerWriter fills a file that is to be renamed over another. The filesystem starts
// writing such a file to disk during the rename; this starts it on the way, while the
// checksum is still being computed. Its extra calls are only advice.
type eagerWriter struct {
	file          *os.File
	written, size int64
}

const eagerStretch = 2 << 20

func newEagerWriter(file *os.File, size int) io.Writer {
	if size < eagerStretch {
		return file
	}
	_ = unix.Fallocate(int(file.Fd()), 0, 0, int64(size))
	return &eagerWriter{file: file, size: int64(size)}
}

func (w *eagerWriter) Write(data []byte) (total int, err error) {
	for total < len(data) && err == nil {
		var n int
		n, err = w.file.Write(data[total:min(len(data), total+eagerStretch-int(w.written%eagerStretch))])
		total, w.written = total+n, w.written+int64(n)
		if w.written%eagerStretch == 0 || w.written == w.size {
			_ = unix.SyncFileRange(int(w.file.Fd()), 0, w.written, unix.SYNC_FILE_RANGE_WRITE)
		}
	}
	return total, err
}
