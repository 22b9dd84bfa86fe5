package watch

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-codex-patch/gitfs/internal/home"
	"git-codex-patch/gitfs/internal/index"
	"git-codex-patch/gitfs/internal/osfile"
	"git-codex-patch/gitfs/internal/record"
)

// A watch is two files: the index, and its description, which is renamed by the run that takes it on.
const (
	indexExtension = ".index"
	openExtension  = ".open"
	takenExtension = ".taken"
)

func folderIn(journal record.Journal) string { return filepath.Join(string(journal), "watched") }

func (w *Watcher) nameFor(key string) string {
	return filepath.Join(folderIn(w.Journal), record.NameFor(key))
}

func (watch *Watch) indexName() string { return watch.name + indexExtension }

// IsOpen reports whether a watch has begun under key, and has not been taken.
func IsOpen(journal record.Journal, key string) bool {
	_, err := os.Lstat(filepath.Join(folderIn(journal), record.NameFor(key)+openExtension))
	return err == nil
}

// keepIndex costs only a hard link, since git never writes into an index but replaces it.
func (w *Watcher) keepIndex(watch *Watch) error {
	if err := home.MkdirAll(folderIn(w.Journal)); err != nil {
		return err
	}
	err := os.Link(w.Index.Location.IndexFile, watch.indexName())
	// A hook that is installed twice has made the link already. A new repository has no index.
	if err == nil || errors.Is(err, fs.ErrExist) || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return index.Copy(w.Index.Location.IndexFile, watch.indexName())
}

func (watch *Watch) save() error { return home.SaveJSON(watch.name+openExtension, watch) }

// Find returns the watch that has begun under key, or nil.
func (w *Watcher) Find(key string) *Watch { return read(w.nameFor(key) + openExtension) }

// All returns the watches that are under way, oldest first.
func (w *Watcher) All() (watches []*Watch) {
	entries, _ := os.ReadDir(folderIn(w.Journal)) // there is none before the first command
	for _, entry := range entries {
		if watch := read(filepath.Join(folderIn(w.Journal), entry.Name())); watch != nil {
			watches = append(watches, watch)
		}
	}
	slices.SortFunc(watches, func(a, b *Watch) int { return a.began.Compare(b.began) })
	return watches
}

// read returns nil unless file is the description of a watch.
func read(file string) *Watch {
	extension := filepath.Ext(file)
	if extension != openExtension && extension != takenExtension {
		return nil
	}
	info, statErr := os.Lstat(file)
	data, readErr := os.ReadFile(file)
	if statErr != nil || readErr != nil {
		return nil
	}
	watch := &Watch{name: strings.TrimSuffix(file, extension), began: info.ModTime(), isTaken: extension == takenExtension}
	if json.Unmarshal(data, watch) != nil {
		return nil
	}
	return watch
}

// Take makes this run the one that finishes the watch. It reports false if another has got there first.
func (watch *Watch) Take() bool {
	return !watch.isTaken && osfile.Rename(watch.name+openExtension, watch.name+takenExtension) == nil
}

// PutBack leaves a watch that was taken to a later run.
func (watch *Watch) PutBack() {
	_ = osfile.Rename(watch.name+takenExtension, watch.name+openExtension)
}

// Remove ends the watch.
func (watch *Watch) Remove() {
	for _, extension := range [...]string{takenExtension, openExtension, indexExtension} {
		_ = os.Remove(watch.name + extension)
	}
}

// RemoveAbandoned clears away what killed runs have left, and the watches of agents that never came back.
func (w *Watcher) RemoveAbandoned() {
	entries, _ := os.ReadDir(folderIn(w.Journal))
	for _, entry := range entries {
		// The link to the index has that file's own time of modification, which may be long ago.
		info, err := entry.Info()
		if err == nil && isAbandoned(info) {
			_ = os.Remove(filepath.Join(folderIn(w.Journal), entry.Name()))
		}
	}
}
