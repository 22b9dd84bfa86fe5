package record

import "git-codex-patch/patch/linediff"

// Sum tells one text from another without reading either.
type Sum struct {
	// Size is the number of bytes.
	Size int64 `json:"size"`
	// CRC is their CRC-32 (IEEE).
	CRC uint32 `json:"crc"`
}

// Sum is that of the whole content, which must have been saved.
func (c *Content) Sum() Sum { return Sum{Size: c.Blob.Size, CRC: c.Blob.CRC} }

// Runs returns the edits that lead from one content of this record to another. isText is
// false if either has no lines to tell apart. It is safe for concurrent use.
func (r *Record) Runs(before, after *Content) (runs []linediff.Run, isText bool, err error) {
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
