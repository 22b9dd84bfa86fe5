package record

import "git-codex-patch/patch/fsfile"

// Edit names one edit of a record.
type Edit struct {
	// Path is that of its file in the record.
	Path Path `json:"path"`
	// At is the byte offset in the old content at which its run starts, or -1 if it adds, deletes or moves the file.
	At int `json:"at"`
	// Hook counts from 1 in [Record.Hooked] for an edit that a commit's hook made, and is otherwise 0.
	Hook int `json:"hook,omitempty"`
}

// Part is what an undo has taken back of one application.
type Part struct {
	// ID is the application's.
	ID int `json:"id"`
	// Edits is empty if that was all of it.
	Edits []Edit `json:"edits,omitempty"`
}

// Hooked is a change that a commit's hook made to one file, and that joins the application.
type Hooked struct {
	// Follows is the id of the newest record at that time.
	Follows int `json:"follows"`
	// File has the worktree's content before and after the hook.
	File *File `json:"file"`
}

// AddHooked notes that a hook made after of before, either of which may be nil. The next Save stores them.
func (r *Record) AddHooked(follows int, path string, before, after *fsfile.File) {
	file := r.newFile(path, before)
	file.After = r.Keep(after, file.Before)
	r.Hooked = append(r.Hooked, Hooked{Follows: follows, File: file})
}

// UndoneParts returns what r has taken back. That is nothing unless it is an undo.
func (r *Record) UndoneParts() []Part {
	if len(r.Parts) > 0 || r.Undoes == 0 {
		return r.Parts
	}
	return []Part{{ID: r.Undoes}}
}

// IsCutShort reports whether r's run has not ended in order: it was killed, or is still going.
func (r *Record) IsCutShort() bool { return r.Open && !r.Stopped }
