package git

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"strings"

	"git-codex-patch/patch/fsfile"
)

// ObjectFormat is the hash function by which a repository names its objects.
type ObjectFormat int

// The formats that git has. The zero value, SHA1, also serves outside a repository.
const (
	SHA1 ObjectFormat = iota
	SHA256
)

// IDSize is the length of an object id in bytes. Printed, it is twice as long.
func (f ObjectFormat) IDSize() int {
	if f == SHA256 {
		return sha256.Size
	}
	return sha1.Size
}

// NewHash returns the function itself, without collision detection.
func (f ObjectFormat) NewHash() hash.Hash {
	if f == SHA256 {
		return sha256.New()
	}
	return sha1.New()
}

// BlobID returns the id that git would give to the content of file. It stores nothing.
func (f ObjectFormat) BlobID(file *fsfile.File) (string, error) {
	hasher := f.newHasher("blob", file.Size())
	_, err := file.WriteTo(hasher)
	return hex.EncodeToString(hasher.Sum(nil)), err
}

// EmptyTree is the id of the tree with nothing in it, which git knows without its being stored.
func (f ObjectFormat) EmptyTree() string { return f.idOfEmpty("tree") }

// idOfEmpty returns the id of the empty "blob" or "tree".
func (f ObjectFormat) idOfEmpty(kind string) string {
	return hex.EncodeToString(f.newHasher(kind, 0).Sum(nil))
}

// newHasher returns a hash that has taken in an object's header, and waits for its content.
func (f ObjectFormat) newHasher(kind string, size int64) hash.Hash {
	hasher := f.NewHash()
	_, _ = fmt.Fprintf(hasher, "%s %d\x00", kind, size)
	return hasher
}

// IsObjectID reports whether text is a whole SHA-1 or SHA-256 name as git prints it.
func IsObjectID(text string) bool {
	isWhole := len(text) == hex.EncodedLen(sha1.Size) || len(text) == hex.EncodedLen(sha256.Size)
	return isWhole && strings.Trim(text, "0123456789abcdef") == ""
}
