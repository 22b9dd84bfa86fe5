package record

import (
	"slices"

	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/linediff"
	"git-codex-patch/patch/parallel"
)

const (
	// A smaller text is written whole sooner than its earlier version is found and rebuilt.
	smallestInChain = 32 << 10
	// A text that could be stored whole is stored as a difference only if it is this many times as large.
	leastSaving = 4
)

// form is how one blob goes into a frame. It starts as the whole text, and any trouble leaves it so.
type form struct {
	blob  *Blob
	bytes *fsfile.File // the text, or a difference

	// A difference starts from base, a blob of this record, or else from where earlier leads.
	base    *Blob
	earlier version
	textCRC uint32
}

// formChooser looks for the shortest form of each blob that a record has yet to save.
type formChooser struct {
	record  *Record
	history *history
	waiting map[*Blob]bool // not yet met among the record's contents
	forms   []*form        // a base comes before what builds on it
	tries   []func()
}

// formsOfUnsaved returns them in the order in which they have to be written.
func (r *Record) formsOfUnsaved() []*form {
	c := &formChooser{record: r, history: &history{journal: r.journal}, waiting: make(map[*Blob]bool, len(r.unsaved))}
	for _, blob := range r.unsaved {
		c.waiting[blob] = true
	}
	if len(r.unsaved) > 0 && !r.isVersion1 {
		c.planFiles()
		c.planHooked()
	}
	for _, blob := range r.unsaved {
		c.take(blob)
	}
	_ = parallel.Each(len(c.tries), func(i int) error {
		c.tries[i]()
		return nil
	})
	return c.forms
}

func (c *formChooser) planFiles() {
	files := c.record.byPath()
	for _, file := range c.record.Files {
		c.planLarge(file.Before, lineage{file.Path, inWorktree}, nil)
	}
	for _, file := range c.record.Files {
		c.planEdits(files.startOf(file), file.After)
		c.planLarge(file.saved(), lineage{file.Path, inIndex}, file.Before)
	}
}

// planHooked counts on a hook having found the file much as the application left it.
func (c *formChooser) planHooked() {
	files := c.record.byPath()
	for _, hooked := range c.record.Hooked {
		var left *Content
		if file, ok := files[hooked.File.Path]; ok {
			left = file.After
		}
		c.planLarge(hooked.File.Before, lineage{hooked.File.Path, inWorktree}, left)
		c.planEdits(hooked.File.Before, hooked.File.After)
	}
}

// take returns nil for a blob that has been saved, or has its form already.
func (c *formChooser) take(blob *Blob) *form {
	if !c.waiting[blob] {
		return nil
	}
	delete(c.waiting, blob)
	whole := &form{blob: blob, bytes: blob.file}
	c.forms = append(c.forms, whole)
	return whole
}

// planEdits stores after as the edits that made it of before, however many they are.
func (c *formChooser) planEdits(before, after *Content) {
	if after == nil || after.Blob.isSaved() {
		return
	}
	f := c.take(after.Blob)
	if before == nil {
		return
	}
	// These are the bytes as they were kept, which still know where a patch has changed them.
	old, err := c.record.loadBlob(before.Blob, nil)
	if err != nil {
		return
	}
	before.Blob.Opaque = !linediff.HasRuns(old)
	if f == nil {
		return // a plain move, whose two sides are one blob
	}
	after.Blob.Opaque = !linediff.HasRuns(f.bytes)
	if before.hasNoLines() || after.hasNoLines() {
		return
	}
	c.tries = append(c.tries, func() {
		if difference := differenceOf(old, f.bytes); difference != nil {
			f.become(difference, before.Blob, version{})
		}
	})
}

func (b *Blob) isSaved() bool { return b.Offset > 0 || len(b.Chain) > 0 }

// planLarge stores content as a difference if that pays: from an earlier
// version in its lineage, or else from similar, which is of this record and may be nil.
func (c *formChooser) planLarge(content *Content, of lineage, similar *Content) {
	if content == nil {
		return
	}
	f := c.take(content.Blob)
	if f == nil || !isForChains(content) {
		return
	}
	// A huge file that is only moved or deleted is streamed, and a comparison would load it.
	if _, loaded := f.bytes.Loaded(); !loaded || !linediff.HasRuns(f.bytes) {
		return
	}
	earlier, hasEarlier := c.history.baseForNext(of)
	c.tries = append(c.tries, func() {
		if hasEarlier {
			old, err := c.record.rebuild(earlier.chain)
			if err == nil && f.becomeIfShort(old, nil, earlier) {
				return
			}
		}
		if old, _ := c.record.Load(similar); old != nil { // one that is damaged is no base
			f.becomeIfShort(old, similar.Blob, version{})
		}
	})
}

func isForChains(content *Content) bool {
	return content != nil && content.Blob.Size >= smallestInChain
}

func (f *form) becomeIfShort(old *fsfile.File, base *Blob, earlier version) bool {
	if !linediff.HasRuns(old) {
		return false
	}
	difference := differenceOf(old, f.blob.file)
	if difference == nil || difference.Size()*leastSaving > f.blob.Size {
		return false
	}
	f.become(difference, base, earlier)
	return true
}

func (f *form) become(difference *fsfile.File, base *Blob, earlier version) {
	sum, err := sumOf(f.blob.file)
	if err != nil {
		return // writing it whole reports that
	}
	*f = form{blob: f.blob, bytes: difference, base: base, earlier: earlier, textCRC: sum.CRC}
}

// differenceOf returns nil unless the difference gives updated back, as the record may hold its only copy.
func differenceOf(old, updated *fsfile.File) *fsfile.File {
	runs, err := linediff.Runs(old, updated)
	if err != nil || !withRuns(old, runs).Equal(updated) {
		return nil
	}
	return encodeRuns(runs)
}

// noteWritten completes the blob, now that its bytes have a place.
func (f *form) noteWritten(written piece) {
	start := f.earlier.chain
	if f.base != nil {
		start = f.base.pieces()
	}
	b := f.blob
	b.base = f.base
	b.Version = f.earlier.next
	if len(start) == 0 {
		b.Offset, b.CRC, b.Chain = written.offset, written.CRC, nil
	} else {
		b.Offset, b.CRC, b.Chain = 0, f.textCRC, slices.Concat(start, chain{written})
	}
}
