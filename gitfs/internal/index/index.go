// Package index reads and updates git's index.
//
// An ordinary index is handled in-process: scan.go finds its entries without decoding
// them, and splice.go makes a new one by copying the untouched entries as bytes. Any other
// is left to git's plumbing, in git_reader.go and git_writer.go. version.go chooses.
package index

import (
	"context"
	"errors"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
)

// ErrRestaged means that another process staged one of the paths after the caller had looked at it.
var ErrRestaged = errors.New("another git process staged one of the files meanwhile")

// Options describes the repository whose index is opened.
type Options struct {
	// Git runs at the top of the worktree, for an index that only git can read or write.
	Git git.Client
	// Location says where the index and the worktree are.
	Location git.Location
	// Config decides whether git has to do the writing.
	Config git.Config
	// Scratch returns a new private folder, which the caller removes in the end.
	Scratch func() (string, error)
}

// File is a repository's index. It always answers from the index as it is now,
// and reads it again if another process has replaced it. It is not safe for concurrent use.
type File struct {
	opts Options

	current    *version // nil until the first read
	generation int      // counts the times that the index has been read
}

// View is what the index said about some paths at one moment.
type View struct {
	// Entries holds the paths' entries, and those above and below them.
	Entries git.Entries

	generation int
}

// Open returns the index of a repository. It reads nothing yet.
func Open(opts Options) *File { return &File{opts: opts} }

// Close releases the memory that holds the index.
func (f *File) Close() {
	if f.current != nil {
		f.current.close()
	}
}

// Entries returns the entries of paths, and any that lie above or below one of them.
func (f *File) Entries(ctx context.Context, paths []string) (git.Entries, error) {
	if err := f.freshen(); err != nil {
		return nil, err
	}
	entries, err := f.current.reader.entries(ctx, paths)
	return entries, failure.Wrap(failure.Git, "read the index", err)
}

// Names lists the files and folders that lie directly in dir, which is empty for the top.
func (f *File) Names(ctx context.Context, dir string) ([]string, error) {
	if err := f.freshen(); err != nil {
		return nil, err
	}
	return f.current.reader.names(ctx, dir)
}

// View is Entries for a caller that goes on to call [File.Update].
func (f *File) View(ctx context.Context, paths []string) (View, error) {
	entries, err := f.Entries(ctx, paths)
	return View{Entries: entries, generation: f.generation}, err
}

// freshen reads the index, unless what has been read is still current.
func (f *File) freshen() error {
	if f.current == nil || f.current.file.Stale() {
		return f.reread()
	}
	return nil
}

func (f *File) reread() error {
	fresh, err := openVersion(f.opts)
	if err != nil {
		return failure.Wrap(failure.Git, "read the index", err)
	}
	if f.current != nil {
		f.current.close()
	}
	f.current = fresh
	f.generation++
	return nil
}
