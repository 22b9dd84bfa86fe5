package fsfile

import (
	"bytes"
	"io"
)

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
	case f.IsLink() != other.IsLink() || f.Size() != other.Size():
		return false
	case f.SharesContent(other):
		return true
	case f.IsUnreadable() || other.IsUnreadable():
		return false
	}
	data, loaded := f.Loaded()
	otherData, otherLoaded := other.Loaded()
	if loaded && otherLoaded {
		return bytes.Equal(data, otherData)
	}
	return streamsAreEqual(f.Reader(), other.Reader(), f.Size())
}

// Identical is [File.Equal] with the permissions. Those of a new file are not known before it is written, so they match any.
func (f *File) Identical(other *File) bool {
	if !f.Equal(other) {
		return false
	}
	if f == nil {
		return true
	}
	return f.Mode == other.Mode || f.Umask || other.Umask
}

// streamsAreEqual compares size bytes of each, in the two halves of one buffer.
func streamsAreEqual(one, other io.Reader, size int64) bool {
	const half = copyBufferSize / 2
	buffer := copyBuffers.Get().(*[copyBufferSize]byte)
	defer copyBuffers.Put(buffer)

	for left := size; left > 0; left -= half {
		length := min(left, half)
		ones := buffer[:length]
		others := buffer[half : half+length]
		if _, err := io.ReadFull(one, ones); err != nil {
			return false
		}
		if _, err := io.ReadFull(other, others); err != nil {
			return false
		}
		if !bytes.Equal(ones, others) {
			return false
		}
	}
	return true
}
