// Package record keeps what each application replaced, so that it can be
// undone, resumed or committed. docs/record-format.md specifies the files.
package record

import (
	"strconv"
	"sync"
	"time"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch/fsfile"
)

// Record is one application, or one undo.
type Record struct {
	ID int `json:"-"`
	// Open is set until the run has finished the whole patch.
	Open bool `json:"-"`

	Time       time.Time `json:"time"`
	Head       string    `json:"head,omitempty"`
	TempPrefix string    `json:"tempPrefix,omitempty"`
	Files      []*File   `json:"files"`
	Folders    []Folder  `json:"folders,omitempty"`
	// Hunks is how many hunks were applied, and Digest identifies them.
	Hunks  int    `json:"hunks,omitempty"`
	Digest string `json:"digest,omitempty"`
	// Remaining holds the files of the hunks that were not applied.
	Remaining []Remaining `json:"remaining,omitempty"`
	// Stopped tells a run that ended in order from one that was killed.
	Stopped bool    `json:"stopped,omitempty"`
	Commit  *Commit `json:"commit,omitempty"`
	Resumes int     `json:"resumes,omitempty"`
	Undoes  int     `json:"undoes,omitempty"`
	Undone  bool    `json:"undone,omitempty"`

	name    string // of the file
	size    int64  // of its whole frames
	unsaved []*Blob
}

// File is what happened at one path.
type File struct {
	Path     Path     `json:"path"`
	From     Path     `json:"from,omitempty"`
	Replaced bool     `json:"replaced,omitempty"`
	Before   *Content `json:"before,omitempty"`
	After    *Content `json:"after,omitempty"`
	// Index is the path's entry before the run.
	Index *git.Entry `json:"index,omitempty"`
	// Staged is set if the run changed that entry.
	Staged *Staged `json:"staged,omitempty"`
}

// Folder is one that existed before the run.
type Folder struct {
	Path        Path           `json:"path"`
	Permissions Permissions    `json:"permissions"`
	Access      *fsfile.Access `json:"access,omitempty"`
}

// Remaining is a file as it was when the run stopped.
type Remaining struct {
	Path Path   `json:"path"`
	ID   string `json:"id,omitempty"` // of its bytes as a blob; empty if there was no file
}

// Staged is a change to the index.
type Staged struct {
	Entry *git.Entry `json:"entry,omitempty"`
	// Saved is the content of the replaced entry, which git gc may prune.
	// It is left out when that entry was the staged form of Before.
	Saved *Content `json:"saved,omitempty"`
}

// IndexAfter is the path's entry as the run left it.
func (f *File) IndexAfter() *git.Entry {
	if f.Staged != nil {
		return f.Staged.Entry
	}
	return f.Index
}

// Commit is a move of HEAD from Old through each of New. An empty id is an unborn branch.
type Commit struct {
	Ref string   `json:"ref,omitempty"` // empty on a detached HEAD
	Old string   `json:"old"`
	New []string `json:"new"`
	// Shared is set when the commits hold other applications too.
	Shared bool `json:"shared,omitempty"`
	// Back is set when the move took commits back.
	Back bool `json:"back,omitempty"`
}

// Tip is where the move ended.
func (c *Commit) Tip() string { return c.New[len(c.New)-1] }

// Content is a file or link that the record holds.
type Content struct {
	Permissions Permissions `json:"permissions"`
	Link        bool        `json:"link,omitempty"`
	Umask       bool        `json:"umask,omitempty"`
	// Access is there for a file that was replaced or removed, which undo may have to make again.
	Access *fsfile.Access `json:"access,omitempty"`
	Blob   *Blob          `json:"blob"`
}

// Blob is a run of bytes in the record's file.
type Blob struct {
	Offset int64  `json:"offset"`
	Size   int64  `json:"size"`
	CRC    uint32 `json:"crc"`

	loading sync.Mutex
	file    *fsfile.File
}

// Path is a path from the top of the worktree. It is stored as the inside of a
// Go string literal, because JSON cannot hold a name that is not UTF-8.
type Path string

// MarshalText implements encoding.TextMarshaler.
func (p Path) MarshalText() ([]byte, error) {
	quoted := strconv.AppendQuote(nil, string(p))
	return quoted[1 : len(quoted)-1], nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Path) UnmarshalText(text []byte) error {
	path, err := strconv.Unquote(`"` + string(text) + `"`)
	*p = Path(path)
	return err
}

// Paths lists the record's files.
func (r *Record) Paths() []string {
	paths := make([]string, len(r.Files))
	for i, file := range r.Files {
		paths[i] = string(file.Path)
	}
	return paths
}
