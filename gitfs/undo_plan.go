package gitfs

import (
	"cmp"
	"context"
	"io/fs"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/rules"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/patch"
)

// undoPlanner works out the way back from one record. It writes nothing but blobs that git has pruned.
type undoPlanner struct {
	ws       *workspace
	target   *record.Record
	force    bool
	recorded stage.Changes          // what the target did
	present  map[string]*patch.File // what is at its paths now
}

// planWayBack returns the plan for the index. Its changes lead each file from its present state back, with later edits kept.
func planWayBack(ctx context.Context, ws *workspace, target undoTarget, force bool) (*stage.Plan, error) {
	recorded, files, err := ws.recorder.Load(target.record, "undo")
	if err != nil {
		return nil, err
	}
	present := make(map[string]*patch.File, len(recorded))
	for i, t := range recorded {
		present[t.Path] = files[i]
	}
	var halfway []patch.Transition
	if target.resumed != nil {
		halfway, _, _ = ws.recorder.Load(target.resumed, "undo") // without it, its output counts as a later edit
	}

	u := undoPlanner{ws: ws, target: target.record, force: force, recorded: stage.NewChanges(recorded), present: present}
	transitions, err := u.planFiles(ctx, stage.NewChanges(halfway))
	if err != nil {
		return nil, err
	}
	return u.planIndex(ctx, transitions)
}

func undoConflict(path, message string) *patch.Error {
	return failure.New(CodeConflict, path, message+", so nothing was undone",
		"--force gives those edits up; undoing that undo brings them back")
}

// reversed returns the recorded transitions backwards, in the same order.
func (u undoPlanner) reversed() []patch.Transition {
	back := make([]patch.Transition, len(u.recorded.List))
	for i, t := range u.recorded.List {
		back[i] = patch.Transition{Path: t.Path, Before: t.After, After: t.Before}
		destination := u.recorded.At(u.recorded.MovedTo(t.Path))
		if destination != nil && destination.After != nil && t.Before != nil {
			back[i].From = destination.Path
		}
	}
	return back
}

// pathState is how a path of the record stands now.
type pathState int

const (
	asLeft      pathState = iota // it holds the application's output
	notWritten                   // it is in a state from before that, as when the run was killed
	editedSince                  // it is in no state that the application knew
)

// stateOf takes for granted what a stopped run left, halfway, that the target was killed while resuming.
func (u undoPlanner) stateOf(t patch.Transition, halfway stage.Changes) pathState {
	now := u.present[t.Path]
	if now.Equal(t.After) {
		return asLeft
	}
	if earlier := halfway.At(t.Path); now.Equal(t.Before) || earlier != nil && now.Equal(earlier.After) {
		return notWritten
	}
	return editedSince
}

// planFiles returns, for each recorded path, the step back from its present state.
func (u undoPlanner) planFiles(ctx context.Context, halfway stage.Changes) ([]patch.Transition, error) {
	back := u.reversed()
	states := map[string]pathState{}
	goesHome := map[string]bool{} // the paths whose file moves back to where it came from
	for i, t := range u.recorded.List {
		states[t.Path] = u.stateOf(t, halfway)
		goesHome[back[i].From] = true
	}

	editsAreKept := map[string]bool{}
	for i := range back {
		t := &back[i]
		at := cmp.Or(t.From, t.Path) // where the file that belongs here is now
		output := u.recorded.At(at).After
		now := u.present[at]
		t.Before = u.present[t.Path]
		if states[at] == notWritten || now == nil {
			t.From = ""
			continue
		}
		holdsAnothersFile := t.From == "" && goesHome[t.Path]
		if t.After == nil || output == nil || holdsAnothersFile {
			continue
		}

		merged, err := u.ws.merger.Carry(ctx, output, t.After, now)
		if err != nil {
			return nil, err
		}
		if merged != nil {
			t.After = merged.WithMode(restoredMode(t.After, output, now))
			t.After.Access = now.Access // which keeps a later change of group or ACL
			editsAreKept[at] = true
		}
	}

	var conflicts patch.Errors
	for _, t := range back {
		if states[t.Path] == editedSince && !editsAreKept[t.Path] && !u.force {
			conflicts = append(conflicts, undoConflict(t.Path, "later edits overlap the application"))
		}
	}
	if len(conflicts) > 0 {
		return nil, conflicts
	}
	return back, nil
}

// restoredMode keeps a chmod that was made after the application.
func restoredMode(original, output, now *patch.File) fs.FileMode {
	changedSince := now.Mode != output.Mode && !output.Umask
	if changedSince && !now.IsLink() && !original.IsLink() {
		return now.Mode
	}
	return original.Mode
}

// planIndex gives each path its old entry back. Where the user has staged since,
// the application is taken out of what they staged, as if by a reverse patch.
func (u undoPlanner) planIndex(ctx context.Context, transitions []patch.Transition) (*stage.Plan, error) {
	basis, err := u.ws.stager.Look(ctx, transitions, stage.Options{})
	if err != nil {
		return nil, err
	}
	reversed, err := u.reverseInIndex(ctx, u.restagedPaths(basis))
	if err != nil {
		return nil, err
	}

	barriers := u.ws.stager.Barriers(basis)
	decisions := stage.Decisions{}
	var conflicts patch.Errors
	for _, file := range u.target.Files {
		path := string(file.Path)
		t := basis.Changes.At(path)
		current := basis.Base[path]
		takenOut, isRestaged := reversed[path]
		// If later edits stay in the worktree, its file says nothing about the entry.
		isAsBefore := t.After.Equal(u.recorded.At(path).Before)

		switch {
		case current != nil && (current.Unmerged || current.SkipWorktree):
			decisions[path] = stage.Decision{Reason: barriers[path]}
		case wasOutsideCheckout(file) && t.After == nil && takenOut.LeftOut() == "":
			// Git dropped the mark when it saw a file there. Without it, the missing file would count as deleted.
			decisions[path] = stage.Decision{Entry: file.Index}
		case isRestaged && takenOut.Reason == "":
			takenOut.IsWholeFile = takenOut.IsWholeFile && isAsBefore
			// These two are about the application's output, which need not be the file that this undo starts from.
			takenOut.SourceWasClean = false
			takenOut.SourceBlob = nil
			decisions[path] = takenOut
		case takenOut.Reason == stage.Overlap && !u.force:
			conflicts = append(conflicts, undoConflict(path, "edits that were staged later overlap the application"))
		default:
			entry, err := u.ws.recorder.EntryBefore(ctx, u.target, file, basis.Forms.Now)
			if err != nil {
				return nil, err
			}
			hasContent := entry != nil && !entry.IntentToAdd
			wasClean := file.Staged != nil && file.Staged.Saved == nil
			decisions[path] = stage.Decision{Entry: entry, IsWholeFile: hasContent && wasClean && isAsBefore}
		}
	}
	if len(conflicts) > 0 {
		return nil, conflicts
	}
	return &stage.Plan{Basis: basis, Index: decisions}, nil
}

// restagedPaths finds those whose entry is neither the old one nor the application's. Both ends of a move count if one does.
func (u undoPlanner) restagedPaths(basis stage.Basis) map[string]bool {
	restaged := map[string]bool{}
	for _, file := range u.target.Files {
		if entry := basis.Base[string(file.Path)]; !entry.Same(file.Index) && !entry.Same(file.IndexAfter()) {
			restaged[string(file.Path)] = true
		}
	}
	for _, t := range u.recorded.List {
		if t.From != "" && (restaged[t.Path] || restaged[t.From]) {
			restaged[t.Path] = true
			restaged[t.From] = true
		}
	}
	return restaged
}

// wasOutsideCheckout reports whether an application made a file where git tracks one that a sparse checkout leaves out.
func wasOutsideCheckout(file *record.File) bool {
	return file.Before == nil && file.Index != nil && file.Index.SkipWorktree
}

// reverseInIndex decides the staging of the application backwards, for the chosen paths alone.
func (u undoPlanner) reverseInIndex(ctx context.Context, chosen map[string]bool) (stage.Decisions, error) {
	if len(chosen) == 0 {
		return nil, nil
	}
	var back []patch.Transition
	for _, t := range u.reversed() {
		// The attributes that come back decide the form of the chosen paths' blobs.
		if !chosen[t.Path] && !rules.AttributesFile.Is(t.Path) {
			continue
		}
		if !chosen[t.From] {
			t.From = ""
		}
		back = append(back, t)
	}
	basis, err := u.ws.stager.Look(ctx, back, stage.Options{})
	if err != nil {
		return nil, err
	}
	plan, err := u.ws.stager.Decide(ctx, basis)
	if err != nil {
		return nil, err
	}
	decisions := stage.Decisions{}
	for path := range chosen {
		decisions[path] = plan.Index[path]
	}
	return decisions, nil
}
