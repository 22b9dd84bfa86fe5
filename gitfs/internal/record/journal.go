package record

import (
	"cmp"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// Records are spread over folders so that a run lists few names however long the history.
	perFolder = 256
	// openSuffix ends the name of a record whose run has not finished.
	openSuffix = ".open"
)

// Journal is the folder that holds a worktree's records.
type Journal string

func (j Journal) records() string  { return filepath.Join(string(j), "records") }
func (j Journal) expected() string { return filepath.Join(string(j), "expected") }

// retired holds the records that have expired, but that others still build on.
func (j Journal) retired() string { return filepath.Join(string(j), "bases") }

func (j Journal) folderOf(id int) string {
	return filepath.Join(j.records(), strconv.Itoa(id/perFolder))
}

func (j Journal) closedName(id int) string  { return filepath.Join(j.folderOf(id), strconv.Itoa(id)) }
func (j Journal) retiredName(id int) string { return filepath.Join(j.retired(), strconv.Itoa(id)) }

// Ref is a record that has not been read yet.
type Ref struct {
	// ID is as in [Record].
	ID int
	// Open is as in [Record].
	Open bool

	journal Journal
	name    string // of the file
}

// Read returns nil for a record that is gone or was never completed.
func (ref Ref) Read() (*Record, error) {
	read, err := open(ref.name)
	neverCompleted := ref.Open && errors.Is(err, errUnwritten)
	if neverCompleted || errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	read.ID = ref.ID
	read.Open = ref.Open
	read.journal = ref.journal
	return read, nil
}

// numbered lists the numbered names in dir in rising order. It serves for
// the records in a folder, and for the folders themselves.
func (j Journal) numbered(dir string) []Ref {
	handle, err := os.Open(dir)
	if err != nil {
		return nil
	}
	names, _ := handle.Readdirnames(0)
	_ = handle.Close()
	var refs []Ref
	for _, name := range names {
		number, isOpen := strings.CutSuffix(name, openSuffix)
		if id, err := strconv.Atoi(number); err == nil {
			refs = append(refs, Ref{ID: id, Open: isOpen, journal: j, name: dir + string(filepath.Separator) + name})
		}
	}
	slices.SortFunc(refs, func(a, b Ref) int { return cmp.Compare(a.ID, b.ID) })
	return refs
}

// Refs yields the records, newest first.
func (j Journal) Refs() iter.Seq[Ref] {
	return func(yield func(Ref) bool) {
		for _, folder := range slices.Backward(j.numbered(j.records())) {
			for _, ref := range slices.Backward(j.numbered(folder.name)) {
				if !yield(ref) {
					return
				}
			}
		}
	}
}

// All yields the records, newest first, with an error in the place of one that cannot be read.
func (j Journal) All() iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		for ref := range j.Refs() {
			read, err := ref.Read()
			if read == nil && err == nil {
				continue
			}
			if !yield(read, err) {
				return
			}
		}
	}
}

// Find returns nil if there is no such record.
func (j Journal) Find(id int) (*Record, error) {
	for _, ref := range j.numbered(j.folderOf(id)) {
		if ref.ID == id {
			return ref.Read()
		}
	}
	return nil, nil
}

// Add saves r as the newest record, open. One from [Journal.Expected] is moved, with
// the contents that it has. It needs the worktree's lock.
func (j Journal) Add(r *Record) error {
	r.ID = j.NewestID() + 1
	r.Open = true
	r.Time = time.Now().UTC().Truncate(time.Second)
	r.journal = j
	return r.saveOrDiscard(j.closedName(r.ID) + openSuffix)
}

// NewestID is 0 if there is no record.
func (j Journal) NewestID() int {
	for newest := range j.Refs() {
		return newest.ID
	}
	return 0
}
