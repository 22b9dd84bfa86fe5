package index

import (
	"bytes"
	"context"
	"maps"
	"sort"
	"time"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch/folders"
)

// table is an index that has been scanned. Entries are found by binary search
// and decoded only when asked for. It never changes after the scan.
type table struct {
	format     uint32
	objects    git.ObjectFormat
	written    time.Time // the file's modification time
	body       []byte    // the entries, and then the extensions
	offsets    []uint32  // in body: of each entry, then of their end
	landmarks  landmarks // only in version 4
	racy       []int     // the entries modified in the second that the index was written, or later
	extensions []extension
	// lacksChecksum is set if git has written zeros in its place, as it does with index.skipHash.
	lacksChecksum bool
	// spliceable is set if all the extensions are known. Otherwise the index is only read.
	spliceable bool
}

func (t *table) count() int  { return len(t.offsets) - 1 }
func (t *table) idSize() int { return t.objects.IDSize() }

func (t *table) head(i int) entryHead {
	head, _, _ := cutHead(t.stretch(i, i+1), t.idSize())
	return head
}

func (t *table) name(i int) []byte {
	if t.format == formatSharedNames {
		return t.sharedName(i)
	}
	entry := t.stretch(i, i+1)
	head, length, _ := cutHead(entry, t.idSize())
	return entry[len(head.data):][:length]
}

// stretch returns the bytes of the entries from start up to end.
func (t *table) stretch(start, end int) []byte { return t.body[t.offsets[start]:t.offsets[end]] }

// path returns the name of an entry.
func (t *table) path(i int) string { return string(t.name(i)) }

// search returns the first entry that does not sort before name.
func (t *table) search(name string) int {
	from, to := 0, t.count()
	if t.format == formatSharedNames {
		// The landmarks narrow it down without any name being rebuilt.
		next := sort.Search(len(t.landmarks.ends), func(i int) bool { return string(t.landmarks.at(i)) >= name })
		from, to = max(next-1, 0)*namesPerLandmark, min(next*namesPerLandmark, to)
	}
	return from + sort.Search(to-from, func(i int) bool { return string(t.name(from+i)) >= name })
}

// stagesOf returns the range of the entries of one path, of which a path in
// conflict has several. If there are none, it is the empty range where they would be.
func (t *table) stagesOf(path string) (start, end int) {
	start = t.search(path)
	end = start
	for end < t.count() && string(t.name(end)) == path {
		end++
	}
	return start, end
}

func (t *table) entries(_ context.Context, paths []string) (git.Entries, error) {
	found := make(git.Entries, len(paths))
	for name := range withFoldersAbove(paths) {
		start, end := t.stagesOf(name)
		if start < end {
			found[name] = t.decode(start)
		}
	}
	for _, name := range paths {
		prefix := name + "/"
		for i := t.search(prefix); i < t.count() && bytes.HasPrefix(t.name(i), []byte(prefix)); i++ {
			found[t.path(i)] = t.decode(i)
		}
	}
	return found, nil
}

func (t *table) names(_ context.Context, dir string) ([]string, error) {
	return namesIn(t, dir), nil
}

// decode returns an entry, with its stat data if git would trust that.
func (t *table) decode(i int) *git.Entry {
	entry := t.head(i).decode()
	stat := t.head(i).stat()
	mayBeSmudged := stat.Size == 0
	isRacy := stat.Modified.Seconds >= git.StampOf(t.written).Seconds
	if !mayBeSmudged && !isRacy {
		entry.Stat = &stat
	}
	return entry
}

// withFoldersAbove returns the set of paths and of the folders above them.
func withFoldersAbove(paths []string) map[string]bool {
	all := make(map[string]bool, 2*len(paths))
	maps.Copy(all, folders.Holding(paths))
	for _, name := range paths {
		all[name] = true
	}
	return all
}
