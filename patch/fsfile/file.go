// Package fsfile holds one file as a value: its bytes, its mode and who may use it.
//
// [File] is public as patch.File, with the methods that are listed there. The rest
// serves this module and may change at any time.
package fsfile

import (
	"bytes"
	"io"
	"io/fs"
	"strings"
	"sync"
	"unsafe"
)

// KeptModeBits are the parts of a mode that an edit, a move and an undo keep.
const KeptModeBits = fs.ModePerm | fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky

// File is the content and mode of a regular file, or the target of a symbolic
// link. A nil *File stands for no file. A large file that was only moved or
// deleted is read through a handle that stays open until the File is collected.
type File struct {
	// Mode holds the permissions, and fs.ModeSymlink for a link.
	Mode fs.FileMode
	// Umask is set on a new file, whose Mode the umask has yet to narrow.
	Umask bool
	// Access is nil for a new file, and on a filesystem that has no owners.
	Access *Access
	// Stat describes the file on disk when it was read or written, if it was.
	Stat fs.FileInfo

	// settled is set if the file had not changed for a while when it was read; see hasSettled.
	settled bool
	// content is shared between the copies of a file, which is how a plain move is recognised without reading.
	content *content
}

// content is a file's bytes: in memory, behind a reader, or out of reach.
type content struct {
	data   []byte
	source io.ReaderAt // instead of data
	size   int64
	err    error // why the bytes could not be read

	// If base is set, the content differs from it only in spans, which saves diffing it all.
	base  *content
	spans []Span
}

// New returns a file that holds data, which must not change afterwards.
func New(mode fs.FileMode, data []byte) *File {
	return &File{Mode: mode, content: &content{data: data, size: int64(len(data))}}
}

// NewText is [New] for a string, without a copy.
func NewText(mode fs.FileMode, text string) *File {
	return New(mode, unsafe.Slice(unsafe.StringData(text), len(text)))
}

// NewAt returns a file whose size bytes are read from source when needed.
func NewAt(mode fs.FileMode, source io.ReaderAt, size int64) *File {
	return &File{Mode: mode, content: &content{source: source, size: size}}
}

// WithMode returns the same content, with the same access, under another mode.
func (f *File) WithMode(mode fs.FileMode) *File {
	return &File{Mode: mode, Access: f.Access, content: f.content}
}

// WithStat returns f as info describes it, once it has been written or found on disk. It returns nil for nil.
func (f *File) WithStat(info fs.FileInfo) *File {
	if f == nil {
		return nil
	}
	described := *f
	described.Stat = info
	described.settled = false
	return &described
}

// Size is the length of the content in bytes.
func (f *File) Size() int64 { return f.content.size }

// IsLink reports whether f is a symbolic link.
func (f *File) IsLink() bool { return f != nil && f.Mode&fs.ModeSymlink != 0 }

// IsExecutable reports whether f is a regular file that its owner may run.
func (f *File) IsExecutable() bool { return !f.IsLink() && f.Mode&0o100 != 0 }

// IsUnreadable reports whether f stands for a file whose bytes could not be read.
func (f *File) IsUnreadable() bool { return f != nil && f.content.err != nil }

// Bytes returns the whole content, which the caller must not change.
func (f *File) Bytes() ([]byte, error) {
	if f.content.source == nil {
		return f.content.data, f.content.err
	}
	data := make([]byte, f.Size())
	_, err := io.ReadFull(f.Reader(), data)
	return data, err
}

// Text is [File.Bytes] as a string, without a copy. No file has the empty text.
func (f *File) Text() (string, error) {
	if f == nil {
		return "", nil
	}
	data, err := f.Bytes()
	return AsString(data), err
}

// Loaded returns the content if it is in memory already.
func (f *File) Loaded() (data []byte, ok bool) {
	return f.content.data, f.content.source == nil && f.content.err == nil
}

// Reader returns a new reader of the content.
func (f *File) Reader() io.Reader {
	if f.content.source == nil {
		return bytes.NewReader(f.content.data)
	}
	return io.NewSectionReader(f.content.source, 0, f.Size())
}

const copyBufferSize = 256 << 10

var copyBuffers = sync.Pool{New: func() any { return new([copyBufferSize]byte) }}

// WriteTo copies the content to w without loading a large file.
func (f *File) WriteTo(w io.Writer) (int64, error) {
	if f.IsUnreadable() {
		return 0, f.content.err
	}
	var buffer []byte
	if f.content.source != nil {
		pooled := copyBuffers.Get().(*[copyBufferSize]byte)
		defer copyBuffers.Put(pooled)
		buffer = pooled[:]
	}
	// The wrapper hides w's ReadFrom, which would allocate a small buffer of its own.
	written, err := io.CopyBuffer(struct{ io.Writer }{w}, f.Reader(), buffer)
	if err == nil && written < f.Size() {
		return written, io.ErrUnexpectedEOF
	}
	return written, err
}

const binaryProbeSize = 8000

// IsBinary reports whether f has a NUL in its first 8,000 bytes.
func (f *File) IsBinary() bool { return f != nil && LooksBinary(f.Start(binaryProbeSize)) }

// LooksBinary is the test of [File.IsBinary], which is also git's.
func LooksBinary(text string) bool {
	return strings.IndexByte(text[:min(len(text), binaryProbeSize)], 0) >= 0
}

// Start returns the first size bytes, or as many as can be read, without loading a large file.
func (f *File) Start(size int) string {
	if f.content.source == nil {
		return AsString(f.content.data[:min(size, len(f.content.data))])
	}
	start, _ := io.ReadAll(io.LimitReader(f.Reader(), int64(size))) // whoever reads the rest meets the error
	return AsString(start)
}

// AsString views bytes that never change as a string, without a copy.
func AsString(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }
