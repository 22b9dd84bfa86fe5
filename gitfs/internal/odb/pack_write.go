package odb

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha1"
	"encoding/binary"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"

	"git-codex-patch/gitfs/internal/osfile"
	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/parallel"
)

type packEntry struct {
	file *fsfile.File
	id   *string
	hash plumbing.Hash
}

// writePack stores many blobs in one file, which is cheaper than a file each.
func (o *goGitObjects) writePack(ctx context.Context, entries []*packEntry) error {
	err := parallel.Each(len(entries), func(i int) error {
		entry := entries[i]
		hasher := plumbing.NewHasher(plumbing.BlobObject, entry.file.Size())
		_, err := entry.file.WriteTo(hasher)
		entry.hash = hasher.Sum()
		*entry.id = entry.hash.String()
		return err
	})
	if err != nil {
		return err
	}
	var unique []*packEntry
	seen := make(map[plumbing.Hash]bool, len(entries))
	for _, entry := range entries {
		if !seen[entry.hash] {
			seen[entry.hash], unique = true, append(unique, entry)
		}
	}

	var index idxfile.Writer
	var checksum plumbing.Hash
	packTemp, indexTemp := o.tempName(), o.tempName()
	err = createSynced(packTemp, func(out io.Writer) (err error) {
		checksum, err = encodePack(ctx, out, unique, &index)
		return err
	})
	if err != nil {
		return err
	}
	err = createSynced(indexTemp, func(out io.Writer) error {
		built, err := index.Index()
		if err == nil {
			_, err = idxfile.NewEncoder(out).Encode(built)
		}
		return err
	})
	// Git finds a pack by its index, so that goes last.
	name := filepath.Join(o.dir, "pack", "pack-"+checksum.String())
	if err == nil {
		err = install(packTemp, name+".pack")
	}
	if err == nil {
		return install(indexTemp, name+".idx")
	}
	_, _ = os.Remove(packTemp), os.Remove(indexTemp)
	return err
}

// createSynced flushes to disk, as git does for packs but not for loose objects.
func createSynced(name string, write func(io.Writer) error) error {
	return osfile.Create(name, 0o444, func(file *os.File) error {
		out := bufio.NewWriterSize(file, 256<<10)
		if err := write(out); err != nil {
			return err
		}
		if err := out.Flush(); err != nil {
			return err
		}
		return file.Sync()
	})
}

var packBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func encodePack(ctx context.Context, file io.Writer, entries []*packEntry, index *idxfile.Writer) (checksum plumbing.Hash, err error) {
	hash := sha1.New()
	out := io.MultiWriter(file, hash)
	offset, err := out.Write(binary.BigEndian.AppendUint32([]byte("PACK\x00\x00\x00\x02"), uint32(len(entries))))
	if err != nil {
		return checksum, err
	}
	var mutex sync.Mutex
	err = parallel.Each(len(entries), func(i int) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		buffer := packBuffers.Get().(*bytes.Buffer)
		defer packBuffers.Put(buffer)
		buffer.Reset()
		// The header holds the type and four bits of the size, then the rest of it as a varint.
		size := uint64(entries[i].file.Size())
		header := []byte{byte(plumbing.BlobObject)<<4 | byte(size&15)}
		if size > 15 {
			header = binary.AppendUvarint([]byte{header[0] | 0x80}, size>>4)
		}
		buffer.Write(header)
		if err := compress(buffer, "", entries[i].file, io.Discard); err != nil {
			return err
		}
		crc := crc32.ChecksumIEEE(buffer.Bytes())
		mutex.Lock()
		defer mutex.Unlock()
		index.Add(entries[i].hash, uint64(offset), crc)
		n, err := out.Write(buffer.Bytes())
		offset += n
		return err
	})
	if err != nil {
		return checksum, err
	}
	hash.Sum(checksum[:0])
	if _, err := file.Write(checksum[:]); err != nil {
		return checksum, err
	}
	return checksum, index.OnFooter(checksum)
}
