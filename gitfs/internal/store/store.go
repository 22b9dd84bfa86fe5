// Package store reads and writes a repository's objects and index. Each of the
// two has an implementation on go-git's plumbing and one on git's, and [Config]
// chooses between them.
package store

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"git-codex-patch/gitfs/internal/gitcmd"
	"git-codex-patch/patch/fsfile"
)

// Entry is a path's state in an index or a tree. A nil *Entry means that it is not there.
type Entry struct {
	Mode            filemode.FileMode `json:"mode"`
	ID              string            `json:"id"`
	AssumeUnchanged bool              `json:"assumeUnchanged,omitempty"`
	IntentToAdd     bool              `json:"intentToAdd,omitempty"`
	SkipWorktree    bool              `json:"skipWorktree,omitempty"`
	Unmerged        bool              `json:"unmerged,omitempty"`

	stat *statData // nil unless it can be trusted
}

// Same reports whether both are absent or stand for the same content and mode.
func (e *Entry) Same(other *Entry) bool {
	if e == nil || other == nil {
		return e == other
	}
	return e.Mode == other.Mode && e.ID == other.ID && e.IntentToAdd == other.IntentToAdd && e.Unmerged == other.Unmerged
}

// Describes reports whether git would take the file as unchanged without reading it.
func (e *Entry) Describes(info fs.FileInfo) bool {
	return e.stat != nil && info != nil && *e.stat == statOf(info)
}

// Entries answers a query by path. It also holds any entry that is a parent or a child of a queried path.
type Entries map[string]*Entry

// Update sets or removes the entry of one path.
type Update struct {
	Path  string
	Entry *Entry
	// Stat describes the worktree's file, if that is known to hold the entry's content.
	Stat fs.FileInfo
	// OnlyContent promises that the path has an entry already, with this mode and no flags.
	OnlyContent bool
}

// Index is the index as it was when it was opened.
type Index interface {
	Entries(ctx context.Context, paths []string) (Entries, error)
	// Names lists the files and folders that lie directly in dir, which is empty for the top.
	Names(ctx context.Context, dir string) ([]string, error)
	// Anticipate may start on a Write of such updates. Their ids and stat data can be missing.
	Anticipate(updates []Update)
	// Write makes a new index file, with the updates, at draft.
	Write(ctx context.Context, draft string, updates []Update) error
	// Stale reports whether the index may have been replaced since.
	Stale() bool
	Close()
}

// Commit is what goes into a commit object. The identities are as `git var` prints them.
type Commit struct {
	Tree, Parent      string
	Author, Committer string
	Message           string
	// GitFlags are for git commit-tree, which is then the one to make the commit.
	GitFlags []string
}

// Objects is the object database. It is safe for concurrent use.
type Objects interface {
	Has(ctx context.Context, id string) (bool, error)
	Read(ctx context.Context, id string) ([]byte, error)
	WriteBlobs(ctx context.Context, files []*fsfile.File) (ids []string, err error)
	WriteCommit(ctx context.Context, commit Commit) (id string, err error)
	Close()

	readTree(ctx context.Context, id string) (map[string]*Entry, error)
	writeTree(ctx context.Context, entries map[string]*Entry) (id string, err error)
}

// Config describes a repository.
type Config struct {
	Git       gitcmd.Git
	Worktree  string
	IndexFile string
	ObjectDir string
	SHA256    bool
	// NeedsGit is set when the files must be written in a way that only git knows.
	NeedsGit bool
	// MayReplace, if set, reports whether there may be refs from git replace, which only git follows.
	MayReplace func() bool
	// ConfiguredHooks names the hooks that are defined in git's configuration.
	ConfiguredHooks []string
	// Scratch returns a new private folder.
	Scratch func() (string, error)
}

func (c Config) inProcess() bool { return !c.SHA256 && !c.NeedsGit }

// OpenObjects returns the fastest implementation that is right for the repository.
func (c Config) OpenObjects() Objects {
	if c.inProcess() {
		return &goGitObjects{dir: c.ObjectDir, git: &gitObjects{Config: c}}
	}
	return &gitObjects{Config: c}
}

// OpenIndex returns the fastest implementation that is right for the index as it is now.
func (c Config) OpenIndex(newIsPlain bool) (Index, error) {
	file, err := OpenSnapshot(c.IndexFile)
	if err != nil {
		return nil, err
	}
	byGit := &gitIndex{Config: c, Snapshot: file}
	if c.SHA256 {
		return byGit, nil
	}
	scanned, readable := scanIndex(c, file)
	if !readable {
		return byGit, nil
	}
	if scanned.spliceable && c.inProcess() && (file.info != nil || newIsPlain) {
		return scanned, nil
	}
	byGit.scanned = scanned
	return byGit, nil
}

// BlobID names content as the repository would, for comparisons.
func (c Config) BlobID(file *fsfile.File) (string, error) { return c.objectID("blob", file) }

func (c Config) objectID(kind string, file *fsfile.File) (string, error) {
	hash := sha1.New()
	if c.SHA256 {
		hash = sha256.New()
	}
	_, _ = fmt.Fprintf(hash, "%s %d\x00", kind, file.Size())
	_, err := file.WriteTo(hash)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// SaveFile writes content to a new private file.
func SaveFile(name string, content *fsfile.File) error {
	return createFile(name, 0o600, func(file *os.File) error {
		_, err := content.WriteTo(file)
		return err
	})
}

func createFile(name string, mode fs.FileMode, write func(*os.File) error) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	err = write(file)
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		_ = os.Remove(name)
	}
	return err
}
