package record

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"git-codex-patch/gitfs/internal/home"
	"git-codex-patch/gitfs/internal/osfile"
)

const (
	// Records are spread over folders so that a run lists few names however long the history.
	perFolder  = 256
	openSuffix = ".open"
)

// Journal is the folder that holds a worktree's records.
type Journal string

// Ref is a record that has not been read yet.
type Ref struct {
	ID   int
	Open bool
	name string
}

func (j Journal) records() string { return filepath.Join(string(j), "records") }

func (j Journal) folderOf(id int) string {
	return filepath.Join(j.records(), strconv.Itoa(id/perFolder))
}

// numbered lists the numbered names in dir in rising order.
func numbered(dir string) []Ref {
	handle, err := os.Open(dir)
	if err != nil {
		return nil
	}
	names, _ := handle.Readdirnames(0)
	_ = handle.Close()
	var refs []Ref
	for _, name := range names {
		number, open := strings.CutSuffix(name, openSuffix)
		if id, err := strconv.Atoi(number); err == nil {
			refs = append(refs, Ref{id, open, dir + string(filepath.Separator) + name})
		}
	}
	slices.SortFunc(refs, func(a, b Ref) int { return a.ID - b.ID })
	return refs
}

// Refs yields the records, newest first.
func (j Journal) Refs() iter.Seq[Ref] {
	return func(yield func(Ref) bool) {
		for _, folder := range slices.Backward(numbered(j.records())) {
			for _, ref := range slices.Backward(numbered(folder.name)) {
				if !yield(ref) {
					return
				}
			}
		}
	}
}

// Read returns nil for a record that is gone or was never completed.
func (ref Ref) Read() (*Record, error) {
	r, err := open(ref.name)
	if errors.Is(err, fs.ErrNotExist) || ref.Open && errors.Is(err, errUnwritten) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	r.ID, r.Open = ref.ID, ref.Open
	return r, nil
}

// All yields the records, newest first, with an error in the place of one that cannot be read.
func (j Journal) All() iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		for ref := range j.Refs() {
			if r, err := ref.Read(); (r != nil || err != nil) && !yield(r, err) {
				return
			}
		}
	}
}

// Find returns nil if there is no such record.
func (j Journal) Find(id int) (*Record, error) {
	for _, ref := range numbered(j.folderOf(id)) {
		if ref.ID == id {
			return ref.Read()
		}
	}
	return nil, nil
}

// Add saves r as the newest record, open. One from [Journal.Expected] is moved, with
// the contents that it has. It needs the worktree's lock.
func (j Journal) Add(r *Record) error {
	r.ID, r.Open, r.Time = 1, true, time.Now().UTC().Truncate(time.Second)
	for newest := range j.Refs() {
		r.ID = newest.ID + 1
		break
	}
	return r.saveAs(filepath.Join(j.folderOf(r.ID), strconv.Itoa(r.ID)+openSuffix))
}

// Flush waits until r, and the folders that lead to it, are on the disk.
func (j Journal) Flush(r *Record) error {
	file, err := r.openForWriting()
	if err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	gitDir := filepath.Dir(string(j))
	for name := r.name; len(name) > len(gitDir); {
		name = filepath.Dir(name)
		// Windows and some network filesystems cannot flush a folder, and need not.
		if folder, err := os.Open(name); err == nil {
			_ = folder.Sync()
			_ = folder.Close()
		}
	}
	return nil
}

func (r *Record) saveAs(name string) error {
	r.name = cmp.Or(r.name, name)
	err := home.MkdirAll(filepath.Dir(name))
	if err == nil {
		err = r.Save()
	}
	if err == nil && r.name != name {
		err = r.rename(name)
	}
	if err != nil {
		r.Discard()
	}
	return err
}

func (r *Record) rename(name string) error {
	err := osfile.Rename(r.name, name)
	if err == nil {
		r.name = name
	}
	return err
}

// Close marks the whole patch as applied.
func (r *Record) Close() error {
	err := r.rename(strings.TrimSuffix(r.name, openSuffix))
	r.Open = err != nil
	return err
}

// Discard removes a record that describes no change.
func (r *Record) Discard() { _ = os.Remove(r.name) }

func (j Journal) expectedName(key string) string {
	return filepath.Join(string(j), "expected", fmt.Sprintf("%x", sha256.Sum256([]byte(key))))
}

// Expect saves r under key, outside the history, for a change that another program is about to make.
func (j Journal) Expect(key string, r *Record) error {
	name := j.expectedName(key)
	RemoveAbandoned(filepath.Dir(name))
	_ = os.Remove(name)
	return r.saveAs(name)
}

// Expected returns what Expect saved under key, or nil.
func (j Journal) Expected(key string) (*Record, error) {
	return Ref{Open: true, name: j.expectedName(key)}.Read()
}
