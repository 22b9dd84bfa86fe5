package watch

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"time"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/parallel"
	"git-codex-patch/patch/unixstat"
)

// The limits on what is copied before a command. The same go for the new files that are recorded after it.
const (
	MostBytesInFile = 16 << 20
	MostBytes       = 128 << 20
	MostFiles       = 2000
)

// fileState is what was at one path before the command.
type fileState struct {
	Path record.Path `json:"path"`
	// Stamp changes whenever the file does, unless IsRecent. It is empty if there was no file.
	Stamp    string `json:"stamp,omitempty"`
	IsRecent bool   `json:"recent,omitempty"`
	IsFolder bool   `json:"folder,omitempty"`
	// IsOnlyNamed is set if git did not list the file: it is as the index has it, or ignored.
	IsOnlyNamed bool `json:"onlyNamed,omitempty"`
	// ID names its bytes as a blob, of which there is a copy unless git holds it. It is empty beyond the limits.
	ID     string         `json:"id,omitempty"`
	Mode   fs.FileMode    `json:"mode,omitempty"`
	Access *fsfile.Access `json:"access,omitempty"`
	IsCopy bool           `json:"copy,omitempty"`
}

func (s fileState) wasFile() bool { return s.Stamp != "" }

// wasFree reports whether nothing at all was at the path.
func (s fileState) wasFree() bool { return !s.wasFile() && !s.IsFolder }

func (w *Watcher) lstat(path string) (fs.FileInfo, error) {
	return os.Lstat(w.Worktree.SystemPath(path))
}

// lstatAll returns nil for each path at which there is nothing.
func (w *Watcher) lstatAll(paths []string) []fs.FileInfo {
	infos := make([]fs.FileInfo, len(paths))
	_ = parallel.Each(len(paths), func(i int) error {
		infos[i], _ = w.lstat(paths[i])
		return nil
	})
	return infos
}

// stampOf is empty unless info is that of a file or a link.
func stampOf(info fs.FileInfo) string {
	if info == nil || !info.Mode().IsRegular() && info.Mode().Type() != fs.ModeSymlink {
		return ""
	}
	stat, _ := unixstat.Of(info)
	return fmt.Sprintf("%x.%x.%x.%x", info.Size(), info.ModTime().UnixNano(), changedAt(info).UnixNano(), stat.Inode)
}

// changedAt is when the file was last written, linked or renamed. Windows knows only the first.
func changedAt(info fs.FileInfo) time.Time {
	if stat, known := unixstat.Of(info); known {
		return stat.Changed
	}
	return info.ModTime()
}

// isRecent reports whether the disk's clock may not have moved since the file changed, so that another change would not show in its stamp.
func isRecent(info fs.FileInfo) bool {
	const (
		fineTick   = 20 * time.Millisecond // the longest tick of a clock that has fractions of a second
		coarseTick = 2 * time.Second       // as on FAT
	)
	changed := changedAt(info)
	if changed.Nanosecond() == 0 {
		return time.Since(changed) < coarseTick
	}
	return time.Since(changed) < fineTick
}

func isAbandoned(info fs.FileInfo) bool { return time.Since(changedAt(info)) > 24*time.Hour }

// budget counts files against the limits.
type budget struct {
	files int
	bytes int64
}

// admits takes a file in, if it fits.
func (b *budget) admits(size int64) bool {
	if size > MostBytesInFile || b.files == MostFiles || b.bytes+size > MostBytes {
		return false
	}
	b.files++
	b.bytes += size
	return true
}

// noteFiles returns the state of each path. The named ones are the first to get a copy. staged has their entries.
func (w *Watcher) noteFiles(ctx context.Context, named, listed []string, staged git.Entries, earlier copies) ([]fileState, error) {
	paths := distinct(named, listed)
	isListed := setOf(listed)
	states := make([]fileState, len(paths))
	var room budget
	var toRead []*fileState
	for i, info := range w.lstatAll(paths) {
		state := &states[i]
		*state = fileState{Path: record.Path(paths[i]), Stamp: stampOf(info), IsFolder: info != nil && info.IsDir()}
		if state.wasFile() && room.admits(info.Size()) {
			if known := earlier[state.Path]; known.Stamp == state.Stamp && !known.IsRecent {
				*state = known
			} else {
				state.IsRecent = isRecent(info)
				toRead = append(toRead, state)
			}
		}
		state.IsOnlyNamed = !isListed[paths[i]]
	}
	return states, w.copyAll(ctx, toRead, staged)
}

// distinct joins lists, and keeps the first of equal paths.
func distinct(lists ...[]string) (all []string) {
	isIn := map[string]bool{}
	for _, list := range lists {
		for _, path := range list {
			if !isIn[path] {
				isIn[path] = true
				all = append(all, path)
			}
		}
	}
	return all
}

func setOf(paths []string) map[string]bool {
	set := make(map[string]bool, len(paths))
	for _, path := range paths {
		set[path] = true
	}
	return set
}
