// Package odb reads and writes a repository's objects. In an ordinary repository
// that happens in-process, on go-git's plumbing; in any other it is left to git.
package odb

import (
	"context"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch/fsfile"
)

// Options describes the repository whose objects are opened.
type Options struct {
	// Git runs at the top of the worktree, for what cannot be done in-process.
	Git git.Client
	// Location says where the objects are, and how they are named.
	Location git.Location
	// Config decides whether git has to do the writing.
	Config git.Config
	// MayReplace, if set, reports whether there may be refs from git replace, which only git follows.
	MayReplace func() bool
	// Scratch returns a new private folder, which the caller removes in the end.
	Scratch func() (string, error)
}

// Commit is what goes into a commit object.
type Commit = git.CommitObject

// Objects is the object database. It is safe for concurrent use.
// Trees are read and written through [OpenTree].
type Objects interface {
	// Has reports whether the object exists.
	Has(ctx context.Context, id string) (bool, error)
	// Read returns the content of an object of any kind.
	Read(ctx context.Context, id string) ([]byte, error)
	// WriteBlobs stores files as they are, and returns their ids in order.
	WriteBlobs(ctx context.Context, files []*fsfile.File) (ids []string, err error)
	// WriteCommit stores a commit. It moves no ref.
	WriteCommit(ctx context.Context, commit Commit) (id string, err error)
	// Close releases the files and processes that the other calls have opened.
	Close()

	readTree(ctx context.Context, id string) (listing, error)
	writeTree(ctx context.Context, entries listing) (id string, err error)
}

// listing holds the entries of one tree object by name.
type listing map[string]*git.Entry

// Open returns the fastest implementation that is right for the repository. It reads nothing yet.
func Open(opts Options) Objects {
	byGit := newGitObjects(opts)
	if opts.Location.Format != git.SHA1 || opts.Config.NeedsGitToWrite() {
		return byGit
	}
	return newInProcessObjects(opts, byGit)
}
