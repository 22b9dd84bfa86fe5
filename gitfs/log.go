package gitfs

import (
	"context"
	"errors"
	"slices"
	"time"

	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/gitfs/internal/survey"
	"git-codex-patch/patch"
)

// Application is one entry of the record.
type Application struct {
	// ID is what [Repository.Undo] takes. Ids count up from 1 in each worktree.
	ID int `json:"id"`
	// Time is when it was applied, in UTC.
	Time time.Time `json:"time"`
	// State is how far it has got.
	State State `json:"state"`
	// Undoes is the id of the record that this one takes back, if it is an undo.
	Undoes int `json:"undoes,omitempty"`
	// Undone are the ids of all that it takes back, if that is more than one.
	Undone []int `json:"undone,omitempty"`
	// Commits are those that this tool made of it, if they are on the branch.
	Commits []string `json:"commits,omitempty"`
	// Changes has an entry for each file.
	Changes []RecordedChange `json:"changes"`
	// Label, Turn and Model are those of its [Origin]. Turns count from 1 in each worktree; 0 is none.
	Label string `json:"label"`
	Turn  int    `json:"turn"`
	Model string `json:"model"`
	// Source is what made the change.
	Source Source `json:"source"`
	// Unsure is set if it was made while Command ran, but may be the user's own.
	Unsure bool `json:"unsure"`
	// Command is the start of the shell command, and Prompt the first line of the turn's prompt.
	Command string `json:"command,omitempty"`
	Prompt  string `json:"prompt,omitempty"`
	// Delta is the change as it was applied. It is nil unless [LogOptions.Deltas] is set.
	Delta *patch.Delta `json:"-"`
}

// State is how far a recorded application has got.
type State string

// The states of an application.
const (
	Uncommitted State = "uncommitted" // it is in the worktree, and not in HEAD
	Rewritten   State = "rewritten"   // something else stands where some of its lines were
	Absent      State = "absent"      // it is gone, as after a reset, a stash or a switch of branch
	Stopped     State = "stopped"     // it is uncommitted, and ended at a failing hunk or was killed
	Committed   State = "committed"   // it is in HEAD or in an earlier commit of the branch, whoever made that
	Forgotten   State = "forgotten"   // it claims nothing any more
	Undone      State = "undone"      // it has been taken back
	Undo        State = "undo"        // the record is itself an undo
)

// RecordedChange is a [patch.Change] without its content.
type RecordedChange struct {
	// Op is what happened to the file.
	Op patch.Op `json:"op"`
	// Path is from the top of the worktree.
	Path string `json:"path"`
	// From is where a move took the file from.
	From string `json:"from,omitempty"`
}

// LogOptions control [Repository.LogWith].
type LogOptions struct {
	// Most is how many applications to list at most; 0 means all.
	Most int
	// Deltas asks for each one's change as it was applied.
	Deltas bool
}

// Log lists the recorded applications, newest first.
func (r *Repository) Log(ctx context.Context) ([]Application, error) {
	return r.LogWith(ctx, LogOptions{})
}

// LogWith is [Repository.Log] with options.
func (r *Repository) LogWith(ctx context.Context, opts LogOptions) ([]Application, error) {
	r, err := r.reloadFor(ctx, "the log")
	if err != nil {
		return nil, err
	}
	ws := r.openToRead()
	defer ws.close()

	oldest := oldestOfNewest(ws.recorder.Journal, opts.Most)
	ledger, err := ws.surveyor.Open(ctx, oldest)
	if err != nil {
		return nil, err
	}
	if len(ledger.Damaged) > 0 {
		return nil, errors.Join(ledger.Damaged...)
	}
	found, err := ws.surveyor.All(ctx, ledger)
	if err != nil {
		return nil, err
	}
	ws.remember(found)

	log := []Application{}
	for _, rec := range slices.Backward(ledger.Records) {
		if rec.ID < oldest {
			break
		}
		application := describeApplication(found, rec)
		if opts.Deltas {
			application.Delta, err = deltaOf(rec, func([]string) bool { return true })
			if err != nil {
				return nil, err
			}
		}
		log = append(log, application)
	}
	return log, nil
}

// oldestOfNewest returns the id from which on there are count records, or 0 for all of them.
func oldestOfNewest(journal record.Journal, count int) (oldest int) {
	for ref := range journal.Refs() {
		if count == 0 {
			break
		}
		count--
		oldest = ref.ID
	}
	return oldest
}

func describeApplication(found *survey.Survey, rec *record.Record) Application {
	application := Application{
		ID: rec.ID, Time: rec.Time, State: stateOf(found, rec), Undoes: rec.Undoes, Changes: changesOf(rec),
		Label: rec.Label, Turn: rec.Turn, Model: rec.Model, Source: FromPatch,
		Unsure: rec.Unsure, Command: string(rec.Command), Prompt: string(rec.Prompt),
	}
	if rec.Command != "" {
		application.Source = FromShell
	}
	if application.State == Committed && rec.Commit != nil && found.IsOnBranch(rec.Commit.Tip()) {
		application.Commits = slices.Clone(rec.Commit.New)
	}
	if len(rec.Parts) > 1 {
		for _, part := range rec.Parts {
			application.Undone = append(application.Undone, part.ID)
		}
	}
	return application
}

var stateNames = [...]State{claims.Absent: Absent, claims.Committed: Committed, claims.Uncommitted: Uncommitted, claims.Rewritten: Rewritten}

func stateOf(found *survey.Survey, rec *record.Record) State {
	state, claimsAny := found.StateOf(rec)
	switch {
	case rec.Undone:
		return Undone
	case rec.Undoes != 0:
		return Undo
	case rec.AllForgotten:
		return Forgotten
	case len(rec.UndoneEdits) > 0 && !claimsAny, rec.UndoneSoFar && state == claims.Absent:
		return Undone
	case !claimsAny && len(rec.Forgotten) > 0:
		return Forgotten
	case !claimsAny:
		return Absent
	case rec.Open && state == claims.Uncommitted:
		return Stopped
	}
	return stateNames[state]
}

// deltaOf returns what rec did to the files whose names pass matches.
func deltaOf(rec *record.Record, matches func(names []string) bool) (*patch.Delta, error) {
	transitions, err := rec.Transitions(make([]*patch.File, len(rec.Files)))
	if err != nil {
		return nil, failure.Wrap(CodeRecord, "show the application", err)
	}
	changes := stage.NewChanges(transitions)
	delta := patch.NewDelta(slices.DeleteFunc(slices.Clone(transitions), func(t patch.Transition) bool {
		return !matches([]string{t.Path, t.From, changes.MovedTo(t.Path)})
	}))
	return &delta, nil
}

// changesOf works on stand-ins for the contents, so that none is read.
func changesOf(rec *record.Record) []RecordedChange {
	before := patch.NewFile(0, []byte("before"))
	after := patch.NewFile(0, []byte("after"))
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
		changes = append(changes, RecordedChange{Op: change.Op, Path: change.Path, From: change.From})
	}
	return changes
}
