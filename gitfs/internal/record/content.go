package record

import (
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"

	"git-codex-patch/patch/fsfile"
)

// Larger contents are streamed from the record rather than loaded.
const maxLoadedSize = 16 << 20

// Keep returns a reference to file, which the next Save stores unless one of
// known, from this record, has the same bytes. For no file it returns nil.
func (r *Record) Keep(file *fsfile.File, known ...*Content) *Content {
	if file == nil {
		return nil
	}
	content := &Content{Permissions: PermissionsOf(file.Mode), Link: file.IsLink(), Umask: file.Umask}
	for _, other := range known {
		if other != nil && file.SharesContent(other.Blob.file) {
			content.Blob = other.Blob
			return content
		}
	}
	content.Blob = &Blob{Size: file.Size(), file: file}
	r.unsaved = append(r.unsaved, content.Blob)
	return content
}

// Load returns a content of this record after checking it for damage. It is safe for concurrent use.
func (r *Record) Load(content *Content) (*fsfile.File, error) { return r.loadLike(content, nil) }

// loadLike is Load, but saves memory by sharing the bytes of likely if they are the same.
func (r *Record) loadLike(content *Content, likely *fsfile.File) (*fsfile.File, error) {
	if content == nil {
		return nil, nil
	}
	stored, err := content.Blob.load(r.name, likely)
	if err != nil {
		return nil, fmt.Errorf("read record %d: %w", r.ID, err)
	}
	file := stored.WithMode(content.Permissions.Mode())
	file.Umask = content.Umask
	file.Access = content.Access
	if content.Link {
		file.Mode |= fs.ModeSymlink
	}
	return file, nil
}

// load reads and checks the blob the first time that it is needed.
func (b *Blob) load(recordName string, likely *fsfile.File) (*fsfile.File, error) {
	b.loading.Lock()
	defer b.loading.Unlock()
	if b.file != nil {
		return b.file, nil
	}
	file, err := b.read(recordName, likely)
	if err != nil {
		return nil, err
	}
	crc := crc32.NewIEEE()
	if _, err := file.WriteTo(crc); err != nil {
		return nil, err
	}
	if crc.Sum32() != b.CRC {
		return nil, errDamaged
	}
	b.file = file
	return file, nil
}

func (b *Blob) read(recordName string, likely *fsfile.File) (*fsfile.File, error) {
	handle, err := os.Open(recordName)
	if err != nil {
		return nil, err
	}
	streamed := fsfile.NewAt(0, shiftedFile{file: handle, start: b.Offset}, b.Size)
	if b.Size > maxLoadedSize {
		return streamed, nil // the handle stays open until the result is collected
	}
	defer func() { _ = handle.Close() }()
	if streamed.Equal(likely) {
		return likely, nil
	}
	data, err := streamed.Bytes()
	if err != nil {
		return nil, err
	}
	return fsfile.New(0, data), nil
}

// shiftedFile reads a file as if it began at start.
type shiftedFile struct {
	file  *os.File
	start int64
}

func (s shiftedFile) ReadAt(data []byte, offset int64) (int, error) {
	return s.file.ReadAt(data, s.start+offset)
}
