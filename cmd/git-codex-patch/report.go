package main

import (
	"cmp"
	"encoding/json"
	"slices"

	"git-codex-patch/gitfs"
	"git-codex-patch/hooks"
	"git-codex-patch/patch"
	"git-codex-patch/patch/parallel"
)

// status sums up a command in one word.
type status string

const (
	statusApplied   status = "applied"   // it succeeded and changed something
	statusUnchanged status = "unchanged" // it succeeded with nothing to change
	statusPartial   status = "partial"   // it failed after changing something, or may have
	statusFailed    status = "failed"    // it failed and changed nothing
)

// report is the outcome of a command. It is printed as text or, as it stands, as JSON.
type report struct {
	Status       status           `json:"status"`                 // set by conclude
	Exact        bool             `json:"exact"`                  // false if some file's state is unknown
	Commit       *string          `json:"commit"`                 // the last of Commits, or null
	Changes      []reportedChange `json:"changes"`                // one for each file
	Errors       patch.Errors     `json:"errors"`                 // set by conclude
	Notes        []string         `json:"notes"`                  // remarks that are no failures
	NotAttempted []pendingHunk    `json:"notAttempted,omitempty"` // the hunks that neither applied nor failed
	RolledBack   bool             `json:"rolledBack,omitempty"`   // files were written and then put back
	Check        bool             `json:"check,omitempty"`        // all this would happen, and nothing did
	ID           int              `json:"id,omitempty"`           // the application's id, if it was recorded
	Commits      []string         `json:"commits,omitempty"`      // two with --split-moves

	// These belong to one command each. A pointer keeps an empty value in the JSON of its own command.
	Diff      *string             `json:"diff,omitempty"`      // diff, show, and commit --dry-run
	Undid     int                 `json:"undid,omitempty"`     // undo: the newest of Undone
	Undone    []int               `json:"undone,omitempty"`    // undo: the applications that edits were taken back from
	TakenBack []string            `json:"takenBack,omitempty"` // undo: the commits taken back
	Edits     *[]gitfs.Edit       `json:"edits,omitempty"`     // forget
	Hook      *hooks.Installation `json:"hook,omitempty"`      // hook install and uninstall
	CodexHook *hooks.CodexState   `json:"codexHook,omitempty"` // status

	// Each of these has its own form of the key "applications", which encode adds.
	pending *gitfs.Status       // status
	listed  []listedApplication // log, and show of applications as they were applied

	totalHunks   int      // in the patch, if there is one
	pendingHunks int      // how many of those are not applied
	summary      []string // closing lines for a person
}

// reportedChange is what happened to one file.
type reportedChange struct {
	Op          patch.Op     `json:"op"`                    // the kind of change
	Path        string       `json:"path"`                  // for a move, the new path
	From        string       `json:"from,omitempty"`        // for a move, the old path
	Staged      bool         `json:"staged"`                // whether the index has the change
	Reason      gitfs.Reason `json:"reason,omitempty"`      // why it is not staged
	Added       int          `json:"added"`                 // lines; set by countLines
	Removed     int          `json:"removed"`               // lines; set by countLines
	Binary      bool         `json:"binary,omitempty"`      // there are no lines to count
	Overwritten bool         `json:"overwritten,omitempty"` // another file was at Path

	source patch.Change // what countLines counts
}

// pendingHunk is a hunk that is not applied.
type pendingHunk struct {
	Hunk int    `json:"hunk"` // counted from 1
	Path string `json:"path"` // as the patch spells it
}

// emptyReport describes a command that changed no file. Its lists are [] in JSON, not null.
func emptyReport() *report {
	return &report{Exact: true, Changes: []reportedChange{}, Notes: []string{}}
}

// newReport describes result, which came from applied. Either may be nil.
func newReport(result *gitfs.Result, applied *patch.Patch) *report {
	r := emptyReport()
	if result == nil {
		return r
	}
	r.Exact = result.Exact
	r.RolledBack = result.RolledBack
	r.Changes = reportedChanges(result)
	r.Notes = append(r.Notes, result.Notes...)
	if result.ID != gitfs.NoRecord {
		r.ID = result.ID
	}

	r.Commits = result.Commits
	for _, commit := range result.Commits {
		r.Commit = &commit
		r.summary = append(r.summary, "Committed "+abbreviate(commit)+".")
	}

	if applied != nil {
		r.totalHunks = len(applied.Hunks)
		r.pendingHunks = len(result.Pending)
		for _, number := range result.Pending {
			r.NotAttempted = append(r.NotAttempted, pendingHunk{Hunk: number, Path: applied.Hunks[number-1].Path})
		}
	}
	return r
}

// reportedChanges pairs each change with the reason, if any, that it is not staged.
func reportedChanges(result *gitfs.Result) []reportedChange {
	hasNewFile := map[string]bool{}
	for _, change := range result.Changes {
		hasNewFile[change.Path] = change.New != nil
	}
	reported := make([]reportedChange, 0, len(result.Changes))
	for _, change := range result.Changes {
		// A move is unstaged if either of its paths is. But when f moves to g
		// and another file takes the name f, the reason under f is that other file's.
		reason := result.Unstaged[change.Path]
		if !hasNewFile[change.From] {
			reason = cmp.Or(reason, result.Unstaged[change.From])
		}
		reported = append(reported, reportedChange{
			Op:          change.Op,
			Path:        change.Path,
			From:        change.From,
			Staged:      reason == "",
			Reason:      reason,
			Overwritten: change.Overwritten != nil,
			source:      change,
		})
	}
	return reported
}

// countLines is left until the counts are to be printed, since it can take a diff of each file.
func (r *report) countLines() {
	_ = parallel.Each(len(r.Changes), func(i int) error {
		change := &r.Changes[i]
		change.Added, change.Removed, change.Binary = change.source.LineCounts()
		return nil
	})
}

// conclude adds the command's error, and the status that follows from it.
func (r *report) conclude(err error) {
	r.Errors = patch.Errors{}
	for _, failure := range gitfs.Failures(err) {
		r.Errors = append(r.Errors, inTermsOfCommand(failure))
	}

	// A hunk that failed is pending too, but it was attempted.
	failed := map[int]bool{}
	for _, failure := range r.Errors {
		failed[failure.Hunk] = true
	}
	r.NotAttempted = slices.DeleteFunc(r.NotAttempted, func(pending pendingHunk) bool { return failed[pending.Hunk] })

	changed := r.changedSomething()
	switch {
	case err == nil && changed:
		r.Status = statusApplied
	case err == nil:
		r.Status = statusUnchanged
	case changed || !r.Exact:
		r.Status = statusPartial
	default:
		r.Status = statusFailed
	}
}

func (r *report) changedSomething() bool {
	changedHistory := r.Commit != nil || r.Undid != 0
	changedHook := r.Hook != nil && r.Hook.Changed
	changedClaims := r.Edits != nil && len(*r.Edits) > 0
	changedToolState := changedHook || changedClaims
	return len(r.Changes) > 0 || changedHistory || changedToolState
}

// encode writes the report as one object, with the keys of its command beside those that all share.
func (r *report) encode(encoder *json.Encoder) error {
	switch {
	case r.pending != nil:
		return encoder.Encode(struct {
			*report
			*gitfs.Status
		}{r, r.pending})
	case r.listed != nil:
		return encoder.Encode(struct {
			*report
			Applications []listedApplication `json:"applications"`
		}{r, r.listed})
	default:
		return encoder.Encode(r)
	}
}

func (r *report) hasUsageError() bool {
	return slices.ContainsFunc(r.Errors, func(failure *patch.Error) bool { return failure.Code == codeUsage })
}
