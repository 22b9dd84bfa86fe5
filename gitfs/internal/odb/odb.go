// Package odb reads and writes a repository's objects.
package odb

import (
	"context"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch/fsfile"
)

const hashSize = 20

// Commit is what goes into a commit object. The identities are as `git var` prints them.
type Commit struct {
	Tree, Parent      string
	Author, Committer string
	Message           string
	// Sign has git sign the commit, with SignKey if that is set.
	Sign    bool
	SignKey string
	// ByGit has git make a commit that is not signed, since it notes or repairs the encoding.
	ByGit bool
}

// Objects is the object database. It is safe for concurrent use.
type Objects interface {
	Has(ctx context.Context, id string) (bool, error)
	Read(ctx context.Context, id string) ([]byte, error)
	WriteBlobs(ctx context.Context, files []*fsfile.File) (ids []string, err error)
	WriteCommit(ctx context.Context, commit Commit) (id string, err error)
	Close()

	readTree(ctx context.Context, id string) (map[string]*git.Entry, error)
	writeTree(ctx context.Context, entries map[string]*git.Entry) (id string, err error)
}

// Options describes a repository.
type Options struct {
	Git      git.Client
	Location git.Location
	Config   git.Config
	// MayReplace, if set, reports whether there may be refs from git replace, which only git follows.
	MayReplace func() bool
	// Scratch returns a new private folder.
	Scratch func() (string, error)
}

// Open returns the fastest implementation that is right for the repository.
func Open(opts Options) Objects {
	if opts.Location.Format == git.SHA1 && !opts.Config.NeedsGitToWrite() {
		return &goGitObjects{dir: opts.Location.ObjectDir, git: &gitObjects{Options: opts}}
	}
	return &gitObjects{Options: opts}
}
