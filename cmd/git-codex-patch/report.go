package main

import (
	"cmp"
	"slices"

	"git-codex-patch/gitfs"
	"git-codex-patch/hooks"
	"git-codex-patch/patch"
	"git-codex-patch/patch/parallel"
)

// report is the outcome of a command. It is printed as text or, as it stands, as JSON.
type report struct {
	Status       string        `json:"status"`
	Exact        bool          `json:"exact"`
	Commit       *string       `json:"commit"`
	Changes      []change      `json:"changes"`
	Errors       patch.Errors  `json:"errors"`
	Notes        []string      `json:"notes"`
	NotAttempted []pendingHunk `json:"notAttempted,omitempty"`
	RolledBack   bool          `json:"rolledBack,omitempty"`
	Check        bool          `json:"check,omitempty"`
	ID           int           `json:"id,omitempty"`
	Commits      []string      `json:"commits,omitempty"`

	Diff         *string              `json:"diff,omitempty"`
	Undid        int                  `json:"undid,omitempty"`
	TakenBack    []string             `json:"takenBack,omitempty"`
	Applications *[]gitfs.Application `json:"applications,omitempty"`
	Hook         *hooks.Installation  `json:"hook,omitempty"`

	hunks   int      // in the patch, if there is one
	pending int      // of those
	summary []string // closing lines for a person
}

type change struct {
	Op          patch.Op     `json:"op"`
	Path        string       `json:"path"`
	From        string       `json:"from,omitempty"`
	Staged      bool         `json:"staged"`
	Reason      gitfs.Reason `json:"reason,omitempty"`
	Added       int          `json:"added"`
	Removed     int          `json:"removed"`
	Binary      bool         `json:"binary,omitempty"`
	Overwritten bool         `json:"overwritten,omitempty"`

	source patch.Change
}

type pendingHunk struct {
	Hunk int    `json:"hunk"`
	Path string `json:"path"`
}

// countLines is left until the counts are to be printed, since it can take a diff of each file.
func (r *report) countLines() {
	_ = parallel.Each(len(r.Changes), func(i int) error {
		c := &r.Changes[i]
		c.Added, c.Removed, c.Binary = c.source.LineCounts()
		return nil
	})
}

// newReport describes result, which came from applied. Either may be nil.
func newReport(result *gitfs.Result, applied *patch.Patch) *report {
	r := &report{Exact: true, Changes: []change{}, Notes: []string{}}
	if result == nil {
		return r
	}
	r.Exact, r.RolledBack, r.Commits = result.Exact, result.RolledBack, result.Commits
	if result.ID != gitfs.NoRecord {
		r.ID = result.ID
	}
	r.Notes = append(r.Notes, result.Notes...)
	hasNewFile := map[string]bool{}
	for _, c := range result.Changes {
		hasNewFile[c.Path] = c.New != nil
	}
	for _, c := range result.Changes {
		reason := result.Unstaged[c.Path]
		// Where another file has taken the old path, that path's reason is the other file's.
		if !hasNewFile[c.From] {
			reason = cmp.Or(reason, result.Unstaged[c.From])
		}
		r.Changes = append(r.Changes, change{
			Op: c.Op, Path: c.Path, From: c.From, Overwritten: c.Overwritten != nil, Staged: reason == "", Reason: reason, source: c,
		})
	}
	for _, id := range result.Commits {
		r.Commit, r.summary = &id, append(r.summary, "Committed "+id[:shortID]+".")
	}
	if applied != nil {
		r.hunks, r.pending = len(applied.Hunks), len(result.Pending)
		for _, number := range result.Pending {
			r.NotAttempted = append(r.NotAttempted, pendingHunk{number, applied.Hunks[number-1].Path})
		}
	}
	return r
}

// conclude adds the command's error.
func (r *report) conclude(err error) {
	r.Errors = patch.Errors{}
	for _, failure := range gitfs.Failures(err) {
		r.Errors = append(r.Errors, inTermsOfCommand(failure))
	}
	failed := map[int]bool{}
	for _, failure := range r.Errors {
		failed[failure.Hunk] = true
	}
	r.NotAttempted = slices.DeleteFunc(r.NotAttempted, func(h pendingHunk) bool { return failed[h.Hunk] })
	changed := len(r.Changes) > 0 || r.Commit != nil || r.Undid != 0 || r.Hook != nil && r.Hook.Changed
	switch {
	case err == nil && changed:
		r.Status = "applied"
	case err == nil:
		r.Status = "unchanged"
	case changed || !r.Exact:
		r.Status = "partial"
	default:
		r.Status = "failed"
	}
}
