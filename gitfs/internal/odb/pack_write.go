package odb

import (
	"bufio"
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/go-git/go-git/v5/plumbing"

	"git-codex-patch/gitfs/internal/osfile"
	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/parallel"
)

// blob is content whose id is known.
type blob struct {
	hash    plumbing.Hash
	content *fsfile.File
}

// writePack stores files as blobs in one pack, which is cheaper than a file each.
// It returns their ids in order.
func (d objectDir) writePack(ctx context.Context, files []*fsfile.File) ([]string, error) {
	if len(files) == 0 {
		return nil, nil
	}
	blobs, err := hashBlobs(files)
	if err != nil {
		return nil, err
	}
	if err := d.storePack(ctx, withoutRepeats(blobs)); err != nil {
		return nil, err
	}
	ids := make([]string, len(blobs))
	for i := range blobs {
		ids[i] = blobs[i].hash.String()
	}
	return ids, nil
}

func hashBlobs(files []*fsfile.File) ([]blob, error) {
	blobs := make([]blob, len(files))
	err := parallel.Each(len(files), func(i int) error {
		hasher := plumbing.NewHasher(plumbing.BlobObject, files[i].Size())
		_, err := files[i].WriteTo(hasher)
		blobs[i] = blob{hash: hasher.Sum(), content: files[i]}
		return err
	})
	return blobs, err
}

// withoutRepeats is needed because git takes a pack that holds an object twice for damaged.
func withoutRepeats(blobs []blob) []blob {
	unique := make([]blob, 0, len(blobs))
	seen := make(map[plumbing.Hash]bool, len(blobs))
	for _, candidate := range blobs {
		if !seen[candidate.hash] {
			seen[candidate.hash] = true
			unique = append(unique, candidate)
		}
	}
	return unique
}

// storePack writes a pack and its index, and puts them in place.
func (d objectDir) storePack(ctx context.Context, blobs []blob) error {
	var encoder packEncoder
	packTemp := d.newTempName()
	err := createSynced(packTemp, func(out io.Writer) error { return encoder.encodePack(ctx, out, blobs) })
	if err != nil {
		return err
	}
	indexTemp := d.newTempName()
	if err := createSynced(indexTemp, encoder.encodeIndex); err != nil {
		_ = os.Remove(packTemp)
		return err
	}
	// Git finds a pack by its index, so that goes last.
	stem := filepath.Join(d.packFolder(), "pack-"+encoder.checksum.String())
	if err := install(packTemp, stem+".pack"); err != nil {
		_ = os.Remove(indexTemp)
		return err
	}
	return install(indexTemp, stem+".idx")
}

// createSynced flushes to disk, as git does for packs but not for loose objects.
func createSynced(name string, write func(io.Writer) error) error {
	return osfile.Create(name, objectPermissions, func(file *os.File) error {
		out := bufio.NewWriterSize(file, writeBufferSize)
		if err := write(out); err != nil {
			return err
		}
		if err := out.Flush(); err != nil {
			return err
		}
		return file.Sync()
	})
}
