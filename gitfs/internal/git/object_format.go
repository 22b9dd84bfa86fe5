package git

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"git-codex-patch/patch/fsfile"
)

// ObjectFormat is the hash function by which a repository names its objects.
type ObjectFormat int

// The formats that git has. The zero value, SHA1, also serves outside a repository.
const (
	SHA1 ObjectFormat = iota
	SHA256
)

// BlobID returns the id that git would give to the content of file. It stores nothing.
func (f ObjectFormat) BlobID(file *fsfile.File) (string, error) { return f.ObjectID("blob", file) }

// ObjectID is BlobID for any kind of object.
func (f ObjectFormat) ObjectID(kind string, file *fsfile.File) (string, error) {
	hash := sha1.New()
	if f == SHA256 {
		hash = sha256.New()
	}
	_, _ = fmt.Fprintf(hash, "%s %d\x00", kind, file.Size())
	_, err := file.WriteTo(hash)
	return hex.EncodeToString(hash.Sum(nil)), err
}
