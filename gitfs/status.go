package gitfs

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/patch"
)

// Status is the work that applications have left uncommitted. Its lists are never nil.
type Status struct {
	// Applications are those that are uncommitted, rewritten or stopped, or only in the index, oldest first.
	Applications []PendingApplication `json:"applications"`
	// Files are those that they have such edits in, by path.
	Files []FileStatus `json:"files"`
	// Others are the other paths that git status lists. No application has a part in their changes.
	Others []string `json:"others"`
	// Notes name the records that cannot be read.
	Notes []string `json:"-"`
}

// PendingApplication is an application with its uncommitted part.
type PendingApplication struct {
	// Application is as in the log.
	Application
	// Paths are where its uncommitted and rewritten edits are now.
	Paths []string `json:"paths"`
	// Added and Removed count the lines of those edits.
	Added   int `json:"added"`
	Removed int `json:"removed"`
	// NotReached is for one that stopped: the files of its other hunks that nobody has changed since.
	// While there are any, a commit of it needs Force.
	NotReached []string `json:"notReached,omitempty"`
}

// FileStatus says whose lines a changed file holds.
type FileStatus struct {
	// Op, Path and From are the change that a commit would make.
	Op   patch.Op `json:"op"`
	Path string   `json:"path"`
	From string   `json:"from,omitempty"`
	// Applications have uncommitted or rewritten edits in it, oldest first.
	Applications []int `json:"applications"`
	// Added and Removed count the lines of those edits, less what cancels out.
	Added   int `json:"added"`
	Removed int `json:"removed"`
	// Binary is set if there are no lines to count.
	Binary bool `json:"binary,omitempty"`
	// OwnLines is set if it also has uncommitted changes that no application made.
	OwnLines bool `json:"ownLines"`
	// Staged says how many of the edits the index holds.
	Staged Extent `json:"staged"`
	// Reason, if set, is why a commit cannot take the edits. With Ignored it leaves them out; with any other it is refused.
	Reason Reason `json:"reason,omitempty"`
	// Rewritten are the edits that need a decision before a commit.
	Rewritten []Edit `json:"rewritten,omitempty"`
	// OnlyStaged are the applications with lines that only the index still holds. Stage and Commit unstage those.
	OnlyStaged []int `json:"onlyStaged,omitempty"`
	// Problem is set if the file or its record could not be read. Its edits cannot be committed.
	Problem string `json:"problem,omitempty"`
}

// Extent is how much of something is so.
type Extent string

// The extents.
const (
	None Extent = "none"
	Some Extent = "some"
	All  Extent = "all"
)

// Status reports the uncommitted work. No one file can make it fail.
func (r *Repository) Status(ctx context.Context) (*Status, error) {
	r, err := r.reloadFor(ctx, "the status")
	if err != nil {
		return nil, err
	}
	ws := r.openToRead()
	defer ws.close()
	ws.startScan(ctx)

	// Taking the rewritten edits as applied tells what else, if anything, would stand in the way of a commit.
	t, err := newTaking(ctx, ws, Selection{}, RewriteOptions{AsApplied: true}, StageOptions{})
	if err != nil {
		return nil, err
	}
	ws.remember(t.survey)
	status := &Status{Applications: t.pendingApplications(), Files: t.fileStatuses(), Notes: damageNotes(t.survey)}

	changed, err := ws.changedPaths(ctx)
	if err != nil {
		status.Notes = append(status.Notes, "cannot list the other changes: "+err.Error())
	}
	status.Others = append([]string{}, t.othersAmong(changed)...)
	return status, nil
}

func (t *taking) pendingApplications() []PendingApplication {
	pending := []PendingApplication{}
	for _, rec := range t.applications {
		edits := those(t.survey.EditsOf(rec.ID), (*claims.Edit).IsStillToCommit)
		if len(edits) == 0 && !slices.ContainsFunc(t.survey.EditsOf(rec.ID), (*claims.Edit).IsOnlyStaged) {
			continue
		}
		application := PendingApplication{Application: describeApplication(t.survey, rec), Paths: []string{}}
		for _, e := range edits {
			application.Paths = append(application.Paths, e.File().Name())
		}
		application.Paths = slices.Compact(application.Paths)
		application.Added, application.Removed = sizeOf(edits)
		if len(edits) > 0 {
			application.NotReached = t.ws.recorder.NotReached(rec)
		}
		pending = append(pending, application)
	}
	return pending
}

func sizeOf(edits []*claims.Edit) (added, removed int) {
	for _, e := range edits {
		plus, minus := e.Size()
		added += plus
		removed += minus
	}
	return added, removed
}

func (t *taking) fileStatuses() []FileStatus {
	files := []FileStatus{}
	barrierAt := t.ws.stager.BarrierFinder(t.survey.InIndex)
	for _, o := range t.into(claims.Head) {
		edits := those(o.File.Edits, (*claims.Edit).IsStillToCommit)
		onlyStaged := those(o.File.Edits, (*claims.Edit).IsOnlyStaged)
		// The file that a move has replaced is told of with that move.
		if len(edits)+len(onlyStaged) == 0 || o.File.IsOverwritten() && len(o.Refusals) == 0 {
			continue
		}
		status := t.statusOf(o, edits)
		status.OnlyStaged = applicationsOf(onlyStaged)
		if t.ignored[o.File] {
			status.Reason = Ignored
			status.Rewritten = nil
			status.Added, status.Removed = sizeOf(edits)
		} else if len(edits) > 0 {
			status.Reason = cmp.Or(Reason(barrierAt(status.Path)), status.Reason)
		}
		files = append(files, status)
	}
	slices.SortStableFunc(files, func(a, b FileStatus) int { return strings.Compare(a.Path, b.Path) })
	return files
}

// statusOf describes the file of o, whose edits are still to be committed.
func (t *taking) statusOf(o claims.Outcome, edits []*claims.Edit) FileStatus {
	file := o.File
	status := FileStatus{
		Op: patch.Update, Path: file.Name(), Applications: applicationsOf(edits),
		Added: o.Added, Removed: o.Removed, Staged: extentOf(edits, (*claims.Edit).Staged),
	}
	if file.Err != nil {
		status.Problem = file.Err.Error()
		return status
	}
	status.Binary = file.IsBinary()
	status.OwnLines = file.HasOwnLines()
	needsDecision := func(e *claims.Edit) bool {
		// A user who was typing during a command may well go on with those lines. Whose they are is the one question then.
		return e.State == claims.Rewritten && !e.FollowsRewritten() && !isUnsure(t.survey, e)
	}
	status.Rewritten = describeEdits(t.survey, file, those(edits, needsDecision))
	switch {
	case o.From == "" && (o.Path != "" || file.IsAdded()):
		status.Op = patch.Add
	case o.From != "" && o.Path == "":
		status.Op = patch.Delete
	case o.From != o.Path:
		status.Op = patch.Move
		status.From = o.From
	}

	for _, refusal := range o.Refusals {
		added, removed := refusal.Edit.Size()
		status.Added += added
		status.Removed += removed
		if isUnsure(t.survey, refusal.Edit) {
			continue
		}
		if refusal.Obstacle == claims.Untracked {
			status.Reason = Untracked
		}
		status.Reason = cmp.Or(status.Reason, Overlap)
	}
	return status
}

func extentOf(edits []*claims.Edit, test func(*claims.Edit) bool) Extent {
	switch len(those(edits, test)) {
	case 0:
		return None
	case len(edits):
		return All
	}
	return Some
}
