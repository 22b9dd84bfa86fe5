// Package watch finds out which files have changed while an agent's shell command ran, and which of
// those changes are plainly the command's. The user may have been typing meanwhile.
//
// Before the command, it keeps the index and a copy of each file that is not as the index has it.
// Afterwards, git compares the worktree with that same index, whatever has been staged since.
//
//	open.go                  the watches that are under way, as files
//	files.go, copies.go      the files as they were
//	changes.go, moves.go     what has become of them
//	blame.go, formatting.go  whose doing that is
package watch

import (
	"context"
	"slices"
	"strings"
	"time"

	"git-codex-patch/gitfs/internal/blobs"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/index"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/recording"
	"git-codex-patch/gitfs/internal/refs"
	"git-codex-patch/gitfs/internal/rootfs"
	"git-codex-patch/gitfs/internal/rules"
	"git-codex-patch/patch/folders"
	"git-codex-patch/patch/parallel"
)

// Watcher watches one worktree. It changes nothing there, and needs no lock.
type Watcher struct {
	// Journal is the folder in which it keeps its files, beside the records.
	Journal record.Journal
	// Index says how to open the repository's index. Its git lists the changed files.
	Index index.Options
	// Worktree is what is watched.
	Worktree *rootfs.FS
	// Refs tells whether HEAD has moved.
	Refs refs.Reader
	// Blobs and Rules give back a file that git held.
	Blobs *blobs.Store
	Rules *rules.Rules
}

// Command is what the text of a shell command shows that it will do. Paths are from the top of the worktree.
type Command struct {
	// Text is the start of the command.
	Text string `json:"text"`
	// Writes are files that it makes or changes. One that did not exist may turn out to be a folder.
	Writes []string `json:"writes,omitempty"`
	// Removes are files and folders that it removes, or moves away.
	Removes []string `json:"removes,omitempty"`
	// Moves and Copies are in the order in which it makes them.
	Moves  []Transfer `json:"moves,omitempty"`
	Copies []Transfer `json:"copies,omitempty"`
	// Formats is set if it runs a formatter.
	Formats bool `json:"formats,omitempty"`
}

// Transfer is a move or a copy of a file or a folder.
type Transfer struct {
	// To is the name that From gets, not the folder that it goes into.
	From, To string
}

// Watch is the worktree as one command found it.
type Watch struct {
	// Origin is the agent's turn.
	Origin recording.Origin `json:"origin"`
	// Command is what is being run.
	Command Command `json:"command"`
	// Head is HEAD's commit, and Follows the id of the newest record.
	Head    string `json:"head"`
	Follows int    `json:"follows"`
	// Files are those that were not as the index has them, and those that the command names.
	Files []fileState `json:"files"`

	name    string    // of its files, without their extensions
	began   time.Time // by the clock of the disk
	isTaken bool
}

// Begin notes, under key, how the worktree is before command runs.
func (w *Watcher) Begin(ctx context.Context, key string, origin recording.Origin, command Command) error {
	watch := &Watch{Origin: origin, Command: command, Follows: w.Journal.NewestID(), name: w.nameFor(key)}
	if err := w.keepIndex(watch); err != nil {
		return err
	}
	if err := w.noteWorktree(ctx, watch); err != nil {
		watch.Remove()
		return err
	}
	return nil
}

func (w *Watcher) noteWorktree(ctx context.Context, watch *Watch) error {
	listing := parallel.Start(func() ([]string, error) { return w.listUnstaged(ctx, watch) })
	defer func() { _, _ = listing() }()
	head, err := w.Refs.Head(ctx)
	if err != nil {
		return err
	}
	watch.Head = head.Commit
	named := slices.Concat(watch.Command.Writes, watch.Command.Removes)
	staged, err := w.entries(ctx, watch, named)
	if err != nil {
		return err
	}
	earlier := w.lastCopies()

	listed, err := listing()
	if err != nil {
		return err
	}
	watch.Files, err = w.noteFiles(ctx, named, listed, staged, earlier)
	if err != nil {
		return err
	}
	if err := watch.save(); err != nil {
		return err
	}
	w.keepOnlyCopiesOf(watch, earlier)
	return nil
}

// listUnstaged returns the files that are not as the watch's index has them, tracked ones first.
func (w *Watcher) listUnstaged(ctx context.Context, watch *Watch) ([]string, error) {
	const mostArguments = 100
	client := w.Index.Git.With("GIT_INDEX_FILE=" + watch.indexName())
	paths, err := client.UnstagedPaths(ctx)
	if err != nil {
		return nil, err
	}
	var files, untrackedFolders []string
	for _, path := range paths {
		if !isFolderName(path) {
			files = append(files, path)
		}
		// Git does not list a folder that has taken the place of a tracked file.
		if isFolderName(path) || folders.Exists(w.lstat, path) {
			untrackedFolders = append(untrackedFolders, path)
		}
	}
	if len(untrackedFolders) == 0 {
		return files, nil
	}
	if len(untrackedFolders) > mostArguments {
		untrackedFolders = nil // all
	}
	untracked, err := client.UntrackedPaths(ctx, untrackedFolders...)
	// What is still listed as a folder is a repository of its own.
	return append(files, slices.DeleteFunc(untracked, isFolderName)...), err
}

func isFolderName(path string) bool { return strings.HasSuffix(path, "/") }

// entries looks paths up in the watch's index.
func (w *Watcher) entries(ctx context.Context, watch *Watch, paths []string) (git.Entries, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	opts := w.Index
	opts.Git = opts.Git.With("GIT_INDEX_FILE=" + watch.indexName())
	opts.Location.IndexFile = watch.indexName()
	kept := index.Open(opts)
	defer kept.Close()
	return kept.Entries(ctx, paths)
}
