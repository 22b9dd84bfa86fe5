package record

import (
	"math/bits"
	"os"
	"time"
)

const (
	// A record that has not changed for this long is not built on, so that a chain keeps it only so long past its time.
	oldestBase = 7 * day
	// After more edits than this at once, a file starts afresh. Finding them again, for
	// one later version after another, would take longer than writing the text once.
	mostEditsToCarry = 1000
)

// place is where the texts of a lineage were found.
type place byte

const (
	inWorktree place = 'w'
	// The index has a lineage of its own, since a user's unstaged edits may take it ever further from the worktree.
	inIndex place = 'i'
)

// lineage names the versions of one file that records hold.
type lineage struct {
	path  Path
	place place
}

// latestOf returns the content by which a record continues a lineage, or nil.
func (files filesByPath) latestOf(of lineage) *Content {
	file, ok := files[of.path]
	switch {
	case !ok:
		return nil
	case of.place == inIndex:
		return file.saved()
	case files.startOf(file) != nil:
		return files.startOf(file)
	default:
		return file.After
	}
}

// offerVersions tells later runs that r, which is closed, has the latest version of its large files.
func (r *Record) offerVersions() {
	var offered []lineage
	for _, file := range r.Files {
		if isForChains(file.Before) || isForChains(file.After) {
			offered = append(offered, lineage{file.Path, inWorktree})
		}
		if isForChains(file.saved()) {
			offered = append(offered, lineage{file.Path, inIndex})
		}
	}
	if len(offered) > 0 {
		r.journal.addHints(offered, r.ID)
	}
}

// earlierRecord is one that a hint has led to. The zero value has no files.
type earlierRecord struct {
	record *Record
	files  filesByPath
}

// hasSweptThrough reports whether the record made too many edits to one of its files, or cannot tell.
func (e earlierRecord) hasSweptThrough(path Path) bool {
	after := e.files[path].After
	if after == nil || after.Blob.base == nil {
		return false
	}
	runs, err := e.record.storedRuns(after.Blob)
	return err != nil || len(runs) > mostEditsToCarry
}

// version is an earlier text that a new one can be stored against.
type version struct {
	chain chain
	next  int // the new one's number
}

// history finds earlier versions for one frame. It reads nothing until it is asked, and each file once.
type history struct {
	journal Journal
	hints   hints
	records map[int]earlierRecord
	fit     map[int]bool // whether a record may be built on
}

// baseForNext returns the version that the next of a lineage is to be stored against. That
// is the one whose number is the next's with its lowest set bit cleared: 12 for 13 and 14, and 8 for 12. So a
// chain has a difference for each set bit, and the base's chain is a start of the latest version's.
func (h *history) baseForNext(of lineage) (version, bool) {
	if h.hints == nil {
		*h = history{journal: h.journal, hints: h.journal.readHints(), records: map[int]earlierRecord{}, fit: map[int]bool{}}
	}
	id, ok := h.hints[of.key()]
	if !ok {
		return version{}, false
	}
	earlier := h.read(id)
	latest := earlier.files.latestOf(of)
	if latest == nil || earlier.hasSweptThrough(of.path) {
		return version{}, false
	}
	next := latest.Blob.Version + 1
	pieces := latest.Blob.pieces().seenFromOutside(id)
	kept := len(pieces) - bits.TrailingZeros(uint(next))
	if kept < 1 || !h.mayBuildOn(pieces[:kept]) {
		return version{}, false
	}
	return version{chain: pieces[:kept], next: next}, true
}

// read finds no files unless id is a closed record that can be read.
func (h *history) read(id int) earlierRecord {
	earlier, known := h.records[id]
	if known {
		return earlier
	}
	if read, err := open(h.journal.closedName(id)); err == nil {
		earlier = earlierRecord{record: read, files: read.byPath()}
	}
	h.records[id] = earlier
	return earlier
}

// mayBuildOn accepts only closed records, since an open one may yet be discarded.
func (h *history) mayBuildOn(c chain) bool {
	for _, p := range c {
		if _, known := h.fit[p.record]; !known {
			info, err := os.Lstat(h.journal.closedName(p.record))
			h.fit[p.record] = err == nil && time.Since(info.ModTime()) <= oldestBase
		}
		if !h.fit[p.record] {
			return false
		}
	}
	return true
}
