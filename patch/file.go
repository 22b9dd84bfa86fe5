package patch

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"sync"
	"unsafe"

	"github.com/go-git/go-billy/v5"
)

// Files above this size stay on disk unless they are edited.
const maxLoadedSize = 16 << 20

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
	*content
}

type content struct {
	data   []byte
	source io.ReaderAt // instead of data
	size   int64
	err    error // why the bytes could not be read

	// The content differs from base only in spans, which saves diffing it all.
	base  *content
	spans []span
}

// NewFile returns a file that holds data, which must not change afterwards.
func NewFile(mode fs.FileMode, data []byte) *File {
	return &File{Mode: mode, content: &content{data: data, size: int64(len(data))}}
}

// NewFileAt returns a file whose size bytes are read from source when needed.
func NewFileAt(mode fs.FileMode, source io.ReaderAt, size int64) *File {
	return &File{Mode: mode, content: &content{source: source, size: size}}
}

// WithMode returns the same content, with the same access, under another mode.
func (f *File) WithMode(mode fs.FileMode) *File {
	return &File{Mode: mode, Access: f.Access, content: f.content}
}

// Size is the length of the content in bytes.
func (f *File) Size() int64 { return f.size }

// IsLink reports whether f is a symbolic link.
func (f *File) IsLink() bool { return f != nil && f.Mode&fs.ModeSymlink != 0 }

// Bytes returns the whole content, which the caller must not change.
func (f *File) Bytes() ([]byte, error) {
	if f.source == nil {
		return f.data, f.err
	}
	data := newBuffer(int(f.size))
	_, err := io.ReadFull(f.Reader(), data)
	return data, err
}

// Loaded returns the content if it is in memory already.
func (f *File) Loaded() (data []byte, ok bool) { return f.data, f.source == nil && f.err == nil }

// WriteTo copies the content to w without loading a large file.
func (f *File) WriteTo(w io.Writer) (int64, error) {
	if f.err != nil {
		return 0, f.err
	}
	var buffer []byte
	if f.source != nil {
		pooled := copyBuffers.Get().(*[copyBufferSize]byte)
		defer copyBuffers.Put(pooled)
		buffer = pooled[:]
	}
	n, err := io.CopyBuffer(struct{ io.Writer }{w}, f.Reader(), buffer)
	if err == nil && n < f.size {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

const copyBufferSize = 256 << 10

var copyBuffers = sync.Pool{New: func() any { return new([copyBufferSize]byte) }}

// Reader returns a new reader of the content.
func (f *File) Reader() io.Reader {
	if f.source == nil {
		return bytes.NewReader(f.data)
	}
	return io.NewSectionReader(f.source, 0, f.size)
}

// SharesContent reports, without reading, whether f and other are known to hold the same bytes.
func (f *File) SharesContent(other *File) bool {
	return f != nil && other != nil && f.content == other.content
}

// Equal reports whether both are absent, or are of one kind and hold the same
// bytes. Permissions do not count, and what cannot be read equals nothing else.
func (f *File) Equal(other *File) bool {
	switch {
	case f == nil || other == nil:
		return f == other
	case f.IsLink() != other.IsLink() || f.size != other.size:
		return false
	case f.SharesContent(other):
		return true
	case f.err != nil || other.err != nil:
		return false
	case f.source == nil && other.source == nil:
		return bytes.Equal(f.data, other.data)
	}
	buffer := copyBuffers.Get().(*[copyBufferSize]byte)
	defer copyBuffers.Put(buffer)
	reader, otherReader := f.Reader(), other.Reader()
	for left := f.size; left > 0; left -= copyBufferSize / 2 {
		size := min(left, copyBufferSize/2)
		ours, theirs := buffer[:size], buffer[size:2*size]
		_, err := io.ReadFull(reader, ours)
		_, otherErr := io.ReadFull(otherReader, theirs)
		if err != nil || otherErr != nil || !bytes.Equal(ours, theirs) {
			return false
		}
	}
	return true
}

// IsBinary uses git's test: a NUL in the first 8,000 bytes.
func (f *File) IsBinary() bool {
	if f == nil || f.source == nil {
		return f != nil && hasEarlyNUL(asString(f.data))
	}
	start, _ := io.ReadAll(io.LimitReader(f.Reader(), binaryProbeSize))
	return hasEarlyNUL(asString(start))
}

// asString views bytes that never change as a string, without a copy.
func asString(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

const keptModeBits = fs.ModePerm | fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky

// load reads the regular file or link that info describes.
func load(fsys billy.Filesystem, path string, info fs.FileInfo) (*File, error) {
	access, err := readAccess(fsys, path, info)
	if err != nil {
		return nil, err
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		target, err := fsys.Readlink(path)
		file := NewFile(fs.ModeSymlink|fs.ModePerm, []byte(target))
		file.Stat, file.Access = info, access
		return file, err
	}
	handle, err := fsys.Open(path)
	if err != nil {
		return nil, err
	}
	file := NewFileAt(info.Mode()&keptModeBits, handle, info.Size())
	file.Stat, file.Access, file.settled = info, access, hasSettled(info)
	if file.size > maxLoadedSize {
		return file, nil
	}
	data, err := file.Bytes()
	file.data, file.source = data, nil
	return file, errors.Join(err, handle.Close())
}
