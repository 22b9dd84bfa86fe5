package recording

import (
	"cmp"
	"context"
	"slices"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/patch"
)

// Application is a patch that is about to be written, as its record needs to know it.
type Application struct {
	// Patch identifies it, so that it can be resumed if it stops.
	Patch Patch
	// Plan is what it will do.
	Plan *patch.Plan
	// Resumes is the stopped application whose record it replaces, if any.
	Resumes Stopped
	// Origin says where it came from.
	Origin Origin
}

// Origin is where a patch came from, as package gitfs describes it.
type Origin struct {
	// Each may be empty.
	Label, TurnKey, Model, Prompt string
}

// NoteOrigin puts origin in rec, with the number of its turn. It needs the worktree's lock.
func (r *Recorder) NoteOrigin(rec *record.Record, origin Origin) error {
	turn, err := r.Journal.Turn(origin.TurnKey)
	if err != nil {
		return failure.Wrap(failure.Record, "number the turn", err)
	}
	rec.Label = origin.Label
	rec.Turn = turn
	rec.Model = origin.Model
	rec.Prompt = record.Path(origin.Prompt)
	return nil
}

// Begin adds the record of all that a plans to do, so that whatever a crash leaves
// has been recorded. decisions may be nil.
func (r *Recorder) Begin(ctx context.Context, a Application, basis stage.Basis, decisions stage.Decisions) (*record.Record, error) {
	rec := &record.Record{TempPrefix: a.Plan.Footprint.TempPrefix, Folders: FoldersToRecord(a.Plan.Footprint.Folders)}
	if err := r.Describe(ctx, rec, basis); err != nil {
		return nil, err
	}
	if err := r.NoteOrigin(rec, a.Origin); err != nil {
		return nil, err
	}
	if a.Resumes.Found() {
		rec.Label = cmp.Or(rec.Label, a.Resumes.Record.Label)
		if err := a.Resumes.passOn(rec, basis.Seen.Entries); err != nil {
			return nil, err
		}
	}
	noteProgress(rec, a.Patch, a.Plan.Pending)
	if err := r.AddAhead(ctx, rec, basis, decisions); err != nil {
		return nil, err
	}
	return rec, nil
}

// Finish makes rec say what has really happened. If that is nothing, the record goes, and kept is false.
func (r *Recorder) Finish(rec *record.Record, a Application, written *patch.Delta) (kept bool, err error) {
	switch {
	case len(written.Pending) == 0:
		err = rec.Close()
	case !written.Exact:
		// It stays as after a crash, when any planned file may have changed.
	case written.Receipt.Wrote:
		err = r.noteStop(rec, a, written)
	default:
		rec.Discard()
		return false, nil
	}
	if err != nil {
		return true, failure.Wrap(failure.Record, "finish the undo record", err)
	}
	if a.Resumes.Found() {
		a.Resumes.Record.Discard()
	}
	return true, nil
}

// noteStop also notes the files that the patch did not get to, so that the guard can tell when someone has.
func (r *Recorder) noteStop(rec *record.Record, a Application, written *patch.Delta) error {
	var remaining []string
	for _, hunk := range written.Pending {
		remaining = append(remaining, a.Plan.Footprint.Paths[hunk-1]...)
	}
	slices.Sort(remaining)
	remaining = slices.Compact(remaining)
	ids, err := r.Fingerprints(remaining)
	if err != nil {
		return err
	}
	for i, name := range remaining {
		rec.Remaining = append(rec.Remaining, record.Remaining{Path: record.Path(name), ID: ids[i]})
	}

	rec.SetFiles(a.Resumes.Complete(written.Transitions))
	noteProgress(rec, a.Patch, written.Pending)
	rec.Stopped = true
	return rec.Save()
}

// noteProgress records how many hunks of p come before the first that is pending.
func noteProgress(rec *record.Record, p Patch, pending []int) {
	rec.Hunks = len(p.Hunks)
	if len(pending) > 0 {
		rec.Hunks = pending[0] - 1
	}
	rec.Digest = p.digest(rec.Hunks)
}
