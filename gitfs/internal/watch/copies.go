package watch

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/home"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/parallel"
)

// Each copy is named by its content, so a version of a file is written once. A list
// of the latest ones tells by their stamps which files need not even be read again.

const listName = "list"

// copies holds the files that have one, by path.
type copies map[record.Path]fileState

func (w *Watcher) copiesFolder() string { return filepath.Join(string(w.Journal), "copies") }

func (w *Watcher) copyName(name string) string { return filepath.Join(w.copiesFolder(), name) }

func copiesAmong(states []fileState) copies {
	found := copies{}
	for _, state := range states {
		if state.IsCopy {
			found[state.Path] = state
		}
	}
	return found
}

// lastCopies is empty if the list is missing or damaged, which costs only time.
func (w *Watcher) lastCopies() copies {
	var states []fileState
	data, _ := os.ReadFile(w.copyName(listName))
	if json.Unmarshal(data, &states) != nil {
		return nil
	}
	return copiesAmong(states)
}

// copyAll completes each of states. A file that cannot be read stays without a copy, like one that is too large.
func (w *Watcher) copyAll(ctx context.Context, states []*fileState, staged git.Entries) error {
	paths := make([]string, len(states))
	for i, state := range states {
		paths[i] = string(state.Path)
	}
	files, _ := w.Worktree.ReadEach(paths)
	return parallel.Each(len(states), func(i int) error {
		if files[i] == nil || ctx.Err() != nil {
			return ctx.Err()
		}
		return w.copyFile(states[i], files[i], staged[paths[i]])
	})
}

func (w *Watcher) copyFile(state *fileState, file *fsfile.File, entry *git.Entry) (err error) {
	state.ID, err = w.Blobs.ID(file)
	if err != nil {
		return err
	}
	state.Mode = file.Mode
	state.Access = file.Access
	state.IsCopy = entry == nil || entry.IntentToAdd || entry.ID != state.ID
	if !state.IsCopy {
		return nil
	}
	// If the copy is there already, its new time keeps another run from taking it for unused.
	now := time.Now()
	if os.Chtimes(w.copyName(state.ID), now, now) == nil {
		return nil
	}
	return home.Replace(w.copyName(state.ID), func(out io.Writer) error {
		_, err := file.WriteTo(out)
		return err
	})
}

var errDamagedCopy = errors.New("its copy is damaged")

// load returns the file as it was. state must have an ID.
func (w *Watcher) load(ctx context.Context, state fileState) (*fsfile.File, error) {
	if !git.IsObjectID(state.ID) {
		return nil, errDamagedCopy
	}
	var data []byte
	var err error
	if state.IsCopy {
		data, err = os.ReadFile(w.copyName(state.ID))
	} else {
		data, err = w.Blobs.Objects.Read(ctx, state.ID)
	}
	if err != nil {
		return nil, err
	}
	file := fsfile.New(state.Mode, data)
	file.Access = state.Access
	if id, _ := w.Blobs.ID(file); id != state.ID {
		return nil, errDamagedCopy
	}
	return file, nil
}

// keepOnlyCopiesOf makes the copies of watch the latest, and removes those that no watch needs.
func (w *Watcher) keepOnlyCopiesOf(watch *Watch, earlier copies) {
	latest := copiesAmong(watch.Files)
	isSame := func(a, b fileState) bool { return a.Stamp == b.Stamp && a.ID == b.ID && a.IsRecent == b.IsRecent }
	if maps.EqualFunc(latest, earlier, isSame) {
		return
	}
	if home.SaveJSON(w.copyName(listName), slices.Collect(maps.Values(latest))) == nil {
		w.RemoveUnusedCopies()
	}
}

// RemoveUnusedCopies keeps those of the latest watch, and of any that is under way.
func (w *Watcher) RemoveUnusedCopies() {
	// Another run may have just made a copy for a watch that it has yet to save.
	const longestPreparation = 10 * time.Second
	isUsed := map[string]bool{listName: true}
	for _, state := range w.lastCopies() {
		isUsed[state.ID] = true
	}
	for _, watch := range w.All() {
		for _, state := range watch.Files {
			isUsed[state.ID] = true
		}
	}
	entries, _ := os.ReadDir(w.copiesFolder())
	for _, entry := range entries {
		if isUsed[entry.Name()] {
			continue
		}
		info, err := entry.Info()
		if err == nil && time.Since(info.ModTime()) > longestPreparation {
			_ = os.Remove(w.copyName(entry.Name()))
		}
	}
}
