package record

import (
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"

	"git-codex-patch/patch"
	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/parallel"
)

// Permissions are as chmod(2) takes them.
type Permissions uint32

var specialBits = [...]fs.FileMode{fs.ModeSticky, fs.ModeSetgid, fs.ModeSetuid} // from 0o1000 up

// PermissionsOf converts from Go's form.
func PermissionsOf(mode fs.FileMode) Permissions {
	permissions := Permissions(mode.Perm())
	for i, bit := range specialBits {
		if mode&bit != 0 {
			permissions |= 0o1000 << i
		}
	}
	return permissions
}

// Mode converts to Go's form.
func (p Permissions) Mode() fs.FileMode {
	mode := fs.FileMode(p).Perm()
	for i, bit := range specialBits {
		if p&(0o1000<<i) != 0 {
			mode |= bit
		}
	}
	return mode
}

// Keep returns a reference to file, which the next Save stores unless one of
// known, from this record, has the same bytes.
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

// Larger contents are streamed from the record rather than loaded.
const maxLoadedSize = 16 << 20

// Load returns a content of this record after checking it for damage. It is safe for concurrent use.
func (r *Record) Load(content *Content) (*fsfile.File, error) { return r.load(content, nil) }

// load shares the bytes of likely if they are the same.
func (r *Record) load(content *Content, likely *fsfile.File) (*fsfile.File, error) {
	if content == nil {
		return nil, nil
	}
	blob := content.Blob
	blob.loading.Lock()
	defer blob.loading.Unlock()
	if blob.file == nil {
		file, err := r.read(blob, likely)
		if err != nil {
			return nil, fmt.Errorf("read record %d: %w", r.ID, err)
		}
		blob.file = file
	}
	file := blob.file.WithMode(content.Permissions.Mode())
	file.Umask, file.Access = content.Umask, content.Access
	if content.Link {
		file.Mode |= fs.ModeSymlink
	}
	return file, nil
}

func (r *Record) read(blob *Blob, likely *fsfile.File) (*fsfile.File, error) {
	handle, err := os.Open(r.name)
	if err != nil {
		return nil, err
	}
	file := fsfile.NewAt(0, section{handle, blob.Offset}, blob.Size)
	if blob.Size <= maxLoadedSize {
		file, err = inMemory(file, likely)
		if _ = handle.Close(); err != nil {
			return nil, err
		}
	}
	crc := crc32.NewIEEE()
	if _, err := file.WriteTo(crc); err != nil {
		return nil, err
	}
	if crc.Sum32() != blob.CRC {
		return nil, errDamaged
	}
	return file, nil
}

func inMemory(file *fsfile.File, likely *fsfile.File) (*fsfile.File, error) {
	if file.Equal(likely) {
		return likely, nil
	}
	data, err := file.Bytes()
	return fsfile.New(0, data), err
}

type section struct {
	file   *os.File
	offset int64
}

func (s section) ReadAt(data []byte, at int64) (int, error) { return s.file.ReadAt(data, s.offset+at) }

// SetFiles makes the record hold transitions, and keeps what it already has of them.
func (r *Record) SetFiles(transitions []patch.Transition) {
	files := make(map[string]*File, len(transitions))
	for _, file := range r.Files {
		files[string(file.Path)] = file
	}
	r.Files = make([]*File, len(transitions))
	for i, t := range transitions {
		if files[t.Path] == nil {
			files[t.Path] = &File{Path: Path(t.Path), Before: r.Keep(t.Before)}
			if t.Before != nil {
				files[t.Path].Before.Access = t.Before.Access
			}
		}
		r.Files[i] = files[t.Path]
	}
	for i, t := range transitions {
		file := r.Files[i]
		known := []*Content{file.After}
		if source := files[t.From]; source != nil {
			known = append(known, source.Before)
		}
		file.From, file.Replaced, file.After = Path(t.From), t.Replaced, r.Keep(t.After, known...)
	}
}

// Transitions loads every file of the record, in order. present holds what is
// at their paths now, which is likely to be what the record left there.
func (r *Record) Transitions(present []*fsfile.File) ([]patch.Transition, error) {
	transitions := make([]patch.Transition, len(r.Files))
	err := parallel.Each(len(r.Files), func(i int) (err error) {
		t, file := &transitions[i], r.Files[i]
		t.Path, t.From, t.Replaced = string(file.Path), string(file.From), file.Replaced
		if t.Before, err = r.Load(file.Before); err == nil {
			t.After, err = r.load(file.After, present[i])
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return transitions, nil
}
