// Package record keeps what each application replaced, so that it can be
// undone, resumed or committed. docs/record-format.md specifies the files.
package record

import (
	"sync"
	"time"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch/fsfile"
)

// Record is one application, or one undo. Its JSON is the description in the record's file.
type Record struct {
	// ID counts the worktree's records from 1. It is part of the file's name.
	ID int `json:"-"`
	// Open is set until the run has finished the whole patch. That too is in the name.
	Open bool `json:"-"`

	// Time is when the record was added, to the second.
	Time time.Time `json:"time"`
	// Head is HEAD's commit at that time, or empty on an unborn branch.
	Head string `json:"head,omitempty"`
	// RedoneAt is HEAD's commit when its undo was last undone. No commit up to that one counts as holding it.
	RedoneAt string `json:"redoneAt,omitempty"`
	// TempPrefix is how the names of the run's temporary files and folders start.
	TempPrefix string `json:"tempPrefix,omitempty"`
	// Files holds what happened at each path.
	Files []*File `json:"files"`
	// Folders lists the existing folders that gained or lost a file.
	Folders []Folder `json:"folders,omitempty"`
	// Hunks is how many hunks were applied.
	Hunks int `json:"hunks,omitempty"`
	// Digest identifies those hunks, so that a patch that is sent again is recognised.
	Digest string `json:"digest,omitempty"`
	// Remaining holds the files of the hunks that were not applied.
	Remaining []Remaining `json:"remaining,omitempty"`
	// Stopped tells a run that ended in order from one that was killed.
	Stopped bool `json:"stopped,omitempty"`
	// Commit is set if HEAD was moved.
	Commit *Commit `json:"commit,omitempty"`
	// Resumes is the id of the stopped application that this one continues, or 0.
	Resumes int `json:"resumes,omitempty"`
	// Undoes is the id of the record that this one takes back, or 0.
	Undoes int `json:"undoes,omitempty"`
	// Undone is set once a later record has taken this one back.
	Undone bool `json:"undone,omitempty"`
	// Parts is what an undo has taken back, unless that is just the whole of Undoes.
	Parts []Part `json:"parts,omitempty"`
	// UndoneEdits have been taken back while others were not.
	UndoneEdits []Edit `json:"undoneEdits,omitempty"`
	// UndoneSoFar is set if those were all that was there: the others were away, as in a stash.
	UndoneSoFar bool `json:"undoneSoFar,omitempty"`
	// Forgotten are the edits that the application no longer claims.
	Forgotten []Edit `json:"forgotten,omitempty"`
	// AllForgotten is set in their place once that goes for all of them.
	AllForgotten bool `json:"allForgotten,omitempty"`
	// Hooked holds what commits' hooks have made of its files, oldest first.
	Hooked []Hooked `json:"hooked,omitempty"`

	// Label is any text by which the application can be selected. It is stored through [description].
	Label string `json:"-"`
	// Turn counts an agent's turns in the worktree from 1. It is 0 outside one.
	Turn int `json:"turn,omitempty"`
	// Model names the model that wrote the patch, if that is known. It is stored as Label is.
	Model string `json:"-"`
	// Prompt is the first line of what the user asked for in that turn.
	Prompt Path `json:"prompt,omitempty"`
	// Command is the start of the shell command that made the change. It is empty for a patch.
	Command Path `json:"command,omitempty"`
	// Unsure is set if the change was made while Command ran, but not plainly by it.
	Unsure bool `json:"unsure,omitempty"`
	// Call is set only while the record is expected.
	Call *Call `json:"call,omitempty"`

	journal    Journal // holds the records that its chains lead to
	name       string  // of the file
	size       int64   // of its whole frames
	isVersion1 bool    // the file holds every text whole, and stays that way
	unsaved    []*Blob // for the next frame
}

// description is a record as JSON. A label and a model may be any bytes, so they are escaped as paths are.
type description struct {
	*Record
	Label Path `json:"label,omitempty"`
	Model Path `json:"model,omitempty"`
}

// Paths lists the record's files.
func (r *Record) Paths() []string {
	paths := make([]string, len(r.Files))
	for i, file := range r.Files {
		paths[i] = string(file.Path)
	}
	return paths
}

// File is what happened at one path.
type File struct {
	// Path is where it happened.
	Path Path `json:"path"`
	// From is where the file was moved from, if it was.
	From Path `json:"from,omitempty"`
	// Replaced is set if an Add or a Move overwrote Before.
	Replaced bool `json:"replaced,omitempty"`
	// Before is what the run found, or nil if there was no file.
	Before *Content `json:"before,omitempty"`
	// After is what the run left, or nil if it left no file.
	After *Content `json:"after,omitempty"`
	// Index is the path's entry before the run.
	Index *git.Entry `json:"index,omitempty"`
	// Staged is set if the run changed that entry.
	Staged *Staged `json:"staged,omitempty"`
}

// IndexAfter is the path's entry as the run left it.
func (f *File) IndexAfter() *git.Entry {
	if f.Staged != nil {
		return f.Staged.Entry
	}
	return f.Index
}

// Staged is a change to the index.
type Staged struct {
	// Entry is the new entry, or nil if the path was removed.
	Entry *git.Entry `json:"entry,omitempty"`
	// Saved is the content of the replaced entry, which git gc may prune.
	// It is left out when that entry was the staged form of Before.
	Saved *Content `json:"saved,omitempty"`
}

// Folder is one that existed before the run, and that undo may have to make again.
type Folder struct {
	// Path is where it was.
	Path Path `json:"path"`
	// Permissions are those that it had.
	Permissions Permissions `json:"permissions"`
	// Access holds its owner and its extended attributes.
	Access *fsfile.Access `json:"access,omitempty"`
}

// Remaining is a file as it was when the run stopped.
type Remaining struct {
	// Path is named by a hunk that was not applied.
	Path Path `json:"path"`
	// ID is that of its bytes as a blob, or empty if there was no file.
	ID string `json:"id,omitempty"`
}

// Commit is a move of HEAD from Old through each of New. An empty id is an unborn branch.
type Commit struct {
	// Ref is the branch that moved, or empty on a detached HEAD.
	Ref string `json:"ref,omitempty"`
	// Old is where the move started.
	Old string `json:"old"`
	// New holds at least one id, the oldest first.
	New []string `json:"new"`
	// Shared is set when the commits hold other applications too.
	Shared bool `json:"shared,omitempty"`
	// Partly is set when they may hold only a part of this one.
	Partly bool `json:"partly,omitempty"`
	// Amends is set when the new commit has replaced Old.
	Amends bool `json:"amends,omitempty"`
	// Back is set when the move took commits back.
	Back bool `json:"back,omitempty"`
}

// Tip is where the move ended.
func (c *Commit) Tip() string { return c.New[len(c.New)-1] }

// Content is a file or link that the record holds.
type Content struct {
	// Permissions are the file's.
	Permissions Permissions `json:"permissions"`
	// Link is set for a symbolic link, whose target is then the content.
	Link bool `json:"link,omitempty"`
	// Umask is set for a new file, whose permissions the umask is still to reduce.
	Umask bool `json:"umask,omitempty"`
	// Access is there for a file that was replaced or removed, which undo may have to make again.
	Access *fsfile.Access `json:"access,omitempty"`
	// Blob holds the bytes. Contents with the same bytes may share one.
	Blob *Blob `json:"blob"`
}

// Blob is a text, which is stored either whole in the record's file or as a chain.
// All but its size is set when the record is saved.
type Blob struct {
	// Offset is where a whole text starts in the file.
	Offset int64 `json:"offset,omitempty"`
	// Size is the number of bytes in the text, however it is stored.
	Size int64 `json:"size"`
	// CRC is their CRC-32 (IEEE).
	CRC uint32 `json:"crc"`
	// Chain is empty for a whole text.
	Chain chain `json:"chain,omitempty"`
	// Version counts the earlier versions of the file since the one that started its chain.
	Version int `json:"version,omitempty"`
	// Opaque is set on a side of a change that has no lines to tell apart.
	Opaque bool `json:"opaque,omitempty"`

	base        *Blob  // the blob of the same record that the last difference starts from, if it is one
	storedEdits string // its last piece, if that was read along with the description

	loading sync.Mutex
	file    *fsfile.File // the bytes, once they have been kept or loaded
}
