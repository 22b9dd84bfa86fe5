package odb

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"

	"git-codex-patch/gitfs/internal/osfile"
	"git-codex-patch/patch/fsfile"
)

// loosePath is the file of a loose object, in a folder named after the first two digits of its id.
func (d objectDir) loosePath(hash plumbing.Hash) string {
	id := hash.String()
	return filepath.Join(d.path, id[:2], id[2:])
}

func (d objectDir) hasLoose(hash plumbing.Hash) bool {
	_, err := os.Stat(d.loosePath(hash))
	return err == nil
}

func (d objectDir) readLoose(hash plumbing.Hash) ([]byte, error) {
	file, err := os.Open(d.loosePath(hash))
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	reader, err := objfile.NewReader(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = reader.Close() }()
	if _, _, err := reader.Header(); err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}

// writeLoose stores one object and returns its id. It hashes and compresses in one pass over content.
func (d objectDir) writeLoose(kind plumbing.ObjectType, content *fsfile.File) (string, error) {
	const roomForHeaders = 64 // so that a small object takes one write
	header := fmt.Sprintf("%s %d\x00", kind, content.Size())
	hasher := plumbing.NewHasher(kind, content.Size())
	temp := d.newTempName()
	err := osfile.Create(temp, objectPermissions, func(file *os.File) error {
		out := bufio.NewWriterSize(file, int(min(content.Size()+roomForHeaders, writeBufferSize)))
		if err := compress(out, header, content, hasher); err != nil {
			return err
		}
		return out.Flush()
	})
	if err != nil {
		return "", err
	}
	hash := hasher.Sum()
	return hash.String(), install(temp, d.loosePath(hash))
}
