package record

import (
	"fmt"
	"hash/crc32"

	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/linediff"
)

// Sum tells one text from another without reading either.
type Sum struct {
	// Size is the number of bytes.
	Size int64 `json:"size"`
	// CRC is their CRC-32 (IEEE).
	CRC uint32 `json:"crc"`
}

// Sum is that of the whole content, which must have been saved.
func (c *Content) Sum() Sum { return c.Blob.sum() }

func (b *Blob) sum() Sum { return Sum{Size: b.Size, CRC: b.CRC} }

// Runs returns the edits that lead from one content of this record to another. isText is
// false if either has no lines to tell apart. It is safe for concurrent use.
//
// From a file's old content, or that of its move's source, to its new one, it reads only
// the edits. Any other two contents, and those of a version 1 record, are loaded and compared.
func (r *Record) Runs(before, after *Content) (runs []linediff.Run, isText bool, err error) {
	switch {
	case before.hasNoLines() || after.hasNoLines():
		return nil, false, nil
	case after.Blob == before.Blob && !r.isVersion1: // which does not say what is opaque
		return nil, true, nil
	case after.Blob.base == before.Blob:
		runs, err = r.storedRuns(after.Blob)
		return runs, err == nil, err
	default:
		return r.compare(before, after)
	}
}

func (c *Content) hasNoLines() bool { return c == nil || c.Link || c.Blob.Opaque }

func (r *Record) storedRuns(b *Blob) ([]linediff.Run, error) {
	if b.storedEdits != "" {
		return decodeRuns(b.storedEdits, b.base.Size)
	}
	runs, err := r.readRuns(b.lastPiece(), b.base.Size)
	if err != nil {
		return nil, fmt.Errorf("read record %d: %w", r.ID, err)
	}
	return runs, nil
}

func (r *Record) compare(before, after *Content) (runs []linediff.Run, isText bool, err error) {
	old, err := r.Load(before)
	if err != nil {
		return nil, false, err
	}
	updated, err := r.Load(after)
	if err != nil || !linediff.HasRuns(old) || !linediff.HasRuns(updated) {
		return nil, false, err
	}
	runs, err = linediff.Runs(old, updated)
	return runs, true, err
}

// Describes reports whether file has the bytes of the content, as far as their sums tell. Either may be nil.
func (c *Content) Describes(file *fsfile.File) bool {
	if c == nil || file == nil || c.Sum().Size != file.Size() {
		return false
	}
	crc := crc32.NewIEEE()
	_, err := file.WriteTo(crc)
	return err == nil && crc.Sum32() == c.Sum().CRC && c.Link == file.IsLink()
}
