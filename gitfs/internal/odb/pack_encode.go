package odb

import (
	"bytes"
	"context"
	"crypto/sha1"
	"encoding/binary"
	"hash/crc32"
	"io"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"

	"git-codex-patch/patch/parallel"
)

// packMagic starts a pack of version 2. The count of its objects follows.
const packMagic = "PACK\x00\x00\x00\x02"

// packBuffers holds the buffers in which blobs are compressed, about one for each core.
var packBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// packEncoder lays out one pack of whole blobs, as in gitformat-pack(5), and then its index.
type packEncoder struct {
	mutex  sync.Mutex // blobs are compressed on all cores, and appended as they are ready
	out    io.Writer
	offset int
	index  idxfile.Writer

	checksum plumbing.Hash // ends the pack and names it; set by encodePack
}

// encodePack writes the pack to file.
func (e *packEncoder) encodePack(ctx context.Context, file io.Writer, blobs []blob) error {
	hasher := sha1.New()
	e.out = io.MultiWriter(file, hasher)
	if err := e.write(binary.BigEndian.AppendUint32([]byte(packMagic), uint32(len(blobs)))); err != nil {
		return err
	}
	err := parallel.Each(len(blobs), func(i int) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return e.add(blobs[i])
	})
	if err != nil {
		return err
	}
	e.checksum = plumbing.Hash(hasher.Sum(nil))
	if _, err := file.Write(e.checksum[:]); err != nil {
		return err
	}
	return e.index.OnFooter(e.checksum)
}

// add compresses a blob and appends it to the pack. It is safe for concurrent use.
func (e *packEncoder) add(added blob) error {
	buffer := packBuffers.Get().(*bytes.Buffer)
	defer packBuffers.Put(buffer)
	buffer.Reset()
	buffer.Write(packedBlobHeader(uint64(added.content.Size())))
	if err := compress(buffer, "", added.content, io.Discard); err != nil {
		return err
	}
	crc := crc32.ChecksumIEEE(buffer.Bytes())

	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.index.Add(added.hash, uint64(e.offset), crc)
	return e.write(buffer.Bytes())
}

func (e *packEncoder) write(data []byte) error {
	written, err := e.out.Write(data)
	e.offset += written
	return err
}

// encodeIndex writes the index of the pack that encodePack has written.
func (e *packEncoder) encodeIndex(file io.Writer) error {
	built, err := e.index.Index()
	if err != nil {
		return err
	}
	_, err = idxfile.NewEncoder(file).Encode(built)
	return err
}

// packedBlobHeader holds the type and the low bits of the size in one byte, then the rest of the size as a varint.
func packedBlobHeader(size uint64) []byte {
	const (
		lowBits     = 4
		lowMask     = 1<<lowBits - 1
		moreFollows = 0x80
	)
	first := byte(plumbing.BlobObject)<<lowBits | byte(size&lowMask)
	if size <= lowMask {
		return []byte{first}
	}
	return binary.AppendUvarint([]byte{first | moreFollows}, size>>lowBits)
}
