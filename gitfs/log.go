package gitfs

import (
	"context"
	"slices"
	"time"

	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/patch"
)

// State is how far a recorded application has got.
type State string

// The states of an application.
const (
	Uncommitted State = "uncommitted"
	Stopped     State = "stopped" // at a failing hunk, or killed
	Committed   State = "committed"
	Undone      State = "undone"
	Undo        State = "undo" // the record is itself an undo
)

// Application is one entry of the record.
type Application struct {
	ID      int              `json:"id"`
	Time    time.Time        `json:"time"`
	State   State            `json:"state"`
	Undoes  int              `json:"undoes,omitempty"`
	Commits []string         `json:"commits,omitempty"` // those that this tool made
	Changes []RecordedChange `json:"changes"`
}

// RecordedChange is a change without its content.
type RecordedChange struct {
	Op   patch.Op `json:"op"`
	Path string   `json:"path"`
	From string   `json:"from,omitempty"`
}

// Log lists the recorded applications, newest first.
func (r *Repository) Log(ctx context.Context) ([]Application, error) {
	r, err := r.reloadFor(ctx, "the log")
	if err != nil {
		return nil, err
	}
	s := r.beginReading(ctx)
	defer s.end()
	records, err := s.allRecords()
	if err != nil {
		return nil, err
	}
	pending, err := s.uncommitted(records)
	if err != nil {
		return nil, err
	}
	log := make([]Application, len(records))
	for i, rec := range records {
		entry := Application{ID: rec.ID, Time: rec.Time, State: Committed, Undoes: rec.Undoes, Changes: changesOf(rec)}
		isPending := len(pending) > 0 && pending[0] == rec
		switch {
		case rec.Undone:
			entry.State = Undone
		case rec.Undoes != 0:
			entry.State = Undo
		case isPending && rec.Open:
			entry.State = Stopped
		case isPending:
			entry.State = Uncommitted
		case rec.Commit != nil:
			entry.Commits = slices.Clone(rec.Commit.New)
		}
		if log[i] = entry; isPending {
			pending = pending[1:]
		}
	}
	return log, nil
}

// changesOf works on stand-ins for the contents, so that none is read.
func changesOf(rec *record.Record) []RecordedChange {
	before, after := patch.NewFile(0, []byte("before")), patch.NewFile(0, []byte("after"))
	transitions := make([]patch.Transition, len(rec.Files))
	for i, file := range rec.Files {
		transitions[i] = patch.Transition{Path: string(file.Path), From: string(file.From), Replaced: file.Replaced}
		if file.Before != nil {
			transitions[i].Before = before
		}
		if file.After != nil {
			transitions[i].After = after
		}
	}
	changes := []RecordedChange{}
	for _, change := range patch.NewDelta(transitions).Changes {
		changes = append(changes, RecordedChange{change.Op, change.Path, change.From})
	}
	return changes
}
