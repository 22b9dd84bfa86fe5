package record

import (
	"fmt"
	"io/fs"

	"git-codex-patch/patch/fsfile"
)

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
	stored, err := r.loadBlob(content.Blob, likely)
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

// loadBlob reads and checks b the first time that it is needed.
func (r *Record) loadBlob(b *Blob, likely *fsfile.File) (*fsfile.File, error) {
	b.loading.Lock()
	defer b.loading.Unlock()
	if b.file != nil {
		return b.file, nil
	}
	file, err := r.readBlob(b, likely)
	if err != nil {
		return nil, err
	}
	b.file = file
	return file, nil
}

func (r *Record) readBlob(b *Blob, likely *fsfile.File) (*fsfile.File, error) {
	if len(b.Chain) == 0 {
		return r.readPiece(b.lastPiece(), likely)
	}
	text, err := r.rebuildBlob(b)
	if err != nil {
		return nil, err
	}
	return checked(text, b.sum(), likely)
}

// rebuildBlob starts from b's base if it has one, so that a file's old text is read once for both its sides.
func (r *Record) rebuildBlob(b *Blob) (*fsfile.File, error) {
	if b.base == nil {
		return r.rebuild(b.Chain)
	}
	old, err := r.loadBlob(b.base, nil)
	if err != nil {
		return nil, err
	}
	return r.withDifferences(old, chain{b.lastPiece()})
}
