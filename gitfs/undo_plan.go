package gitfs

import (
	"io/fs"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/patch"
)

func conflict(path, message string) *patch.Error {
	return failure.New(failure.Conflict, path, message+", so nothing was undone", "--force gives those edits up; undoing that undo brings them back")
}

// reversed returns the recorded transitions backwards, in the same order.
func (u *undoing) reversed() []patch.Transition {
	back := make([]patch.Transition, len(u.recorded))
	for i, t := range u.recorded {
		back[i] = patch.Transition{Path: t.Path, Before: t.After, After: t.Before}
	}
	ends := byPath(back)
	for _, t := range u.recorded {
		if home := ends[t.From]; home != nil && home.After != nil && t.After != nil {
			home.From = t.Path
		}
	}
	return back
}

// planFiles returns, for each recorded path, the step back from its present state, with later edits kept.
func (u *undoing) planFiles(current []*patch.File) ([]patch.Transition, error) {
	halfway := map[string]*patch.Transition{}
	if u.resumed != nil {
		transitions, _, _ := u.loadRecord(u.resumed, "undo")
		halfway = byPath(transitions)
	}
	back := u.reversed()
	position, leaving := map[string]int{}, map[string]bool{}
	// A path is edited if it is in no state that the application knew, and
	// reached if the application's output, edited or not, is there.
	edited, reached := make([]bool, len(back)), make([]bool, len(back))
	for i, t := range u.recorded {
		position[t.Path], leaving[back[i].From] = i, true
		if reached[i] = current[i].Equal(t.After); !reached[i] {
			edited[i] = !current[i].Equal(t.Before) && (halfway[t.Path] == nil || !current[i].Equal(halfway[t.Path].After))
			reached[i] = edited[i]
		}
	}
	for i := range back {
		t := &back[i]
		from := i // where the file that belongs here is now
		if t.From != "" {
			from = position[t.From]
		}
		output, now := u.recorded[from].After, current[from]
		if t.Before = current[i]; !reached[from] || now == nil {
			t.From = ""
		}
		if t.After == nil || output == nil || now == nil || !reached[from] || t.From == "" && leaving[t.Path] {
			continue
		}
		merged, err := u.merge(output, t.After, now)
		if err != nil {
			return nil, err
		}
		if merged != nil {
			t.After, edited[from] = merged.WithMode(restoredMode(t.After, output, now)), false
			t.After.Access = now.Access // which keeps a later change of group or ACL
		}
	}
	var conflicts patch.Errors
	for i, t := range back {
		if edited[i] && !u.opts.Force {
			conflicts = append(conflicts, conflict(t.Path, "later edits overlap the application"))
		}
	}
	if len(conflicts) > 0 {
		return nil, conflicts
	}
	return back, nil
}

// restoredMode keeps a chmod that was made after the application.
func restoredMode(original, output, now *patch.File) fs.FileMode {
	if now.Mode != output.Mode && !output.Umask && !now.IsLink() && !original.IsLink() {
		return now.Mode
	}
	return original.Mode
}

// planIndex gives each path its old entry back. Where the user has staged since,
// the application is taken out of what they staged, as if by a reverse patch.
func (u *undoing) planIndex(files []patch.Transition) (*staging, []outcome, error) {
	st, err := u.newStaging(files, StageOptions{})
	if err != nil {
		return nil, nil, err
	}
	restaged := map[string]bool{}
	for _, file := range u.target.Files {
		if entry := st.base[string(file.Path)]; !entry.Same(file.Index) && !entry.Same(file.IndexAfter()) {
			restaged[string(file.Path)] = true
		}
	}
	for _, file := range u.target.Files {
		if path, from := string(file.Path), string(file.From); from != "" && (restaged[path] || restaged[from]) {
			restaged[path], restaged[from] = true, true
		}
	}
	var merged []outcome
	if len(restaged) > 0 {
		if merged, err = u.reverseInIndex(restaged); err != nil {
			return nil, nil, err
		}
	}
	outcomes, barriers := make([]outcome, len(files)), st.barriers()
	var conflicts patch.Errors
	for i, file := range u.target.Files {
		t, o := &files[i], &outcomes[i]
		switch current := st.base[t.Path]; {
		case current != nil && (current.Unmerged || current.SkipWorktree):
			o.reason = barriers[t.Path]
		case wasOutsideCheckout(file) && t.After == nil && (!restaged[t.Path] || merged[i].leftOut() == ""):
			// Git dropped the mark when it saw a file there. Without it, the missing file would count as deleted.
			o.entry = file.Index
		case restaged[t.Path] && merged[i].reason == "":
			*o = merged[i]
			o.clean, o.old = false, nil
			// If later edits stay in the worktree, its file says nothing about this entry.
			o.whole = o.whole && t.After.Equal(u.recorded[i].Before)
		case restaged[t.Path] && merged[i].reason == Overlap && !u.opts.Force:
			conflicts = append(conflicts, conflict(t.Path, "edits that were staged later overlap the application"))
		default:
			if o.entry, err = st.revive(u.target, file); err != nil {
				return nil, nil, err
			}
			o.whole = file.Staged != nil && file.Staged.Saved == nil && o.entry != nil && !o.entry.IntentToAdd && t.After.Equal(u.recorded[i].Before)
		}
	}
	if len(conflicts) > 0 {
		return nil, nil, conflicts
	}
	return st, outcomes, nil
}

// wasOutsideCheckout reports whether an application made a file where git tracks one that a sparse checkout leaves out.
func wasOutsideCheckout(file *record.File) bool {
	return file.Before == nil && file.Index != nil && file.Index.SkipWorktree
}

// reverseInIndex decides the staging of the application backwards, for the chosen paths.
func (u *undoing) reverseInIndex(chosen map[string]bool) ([]outcome, error) {
	var back []patch.Transition
	for _, t := range u.reversed() {
		// The attributes that come back decide the form of the chosen paths' blobs.
		if chosen[t.Path] || isRuleFile(t.Path, attributesFile) {
			if !chosen[t.From] {
				t.From = ""
			}
			back = append(back, t)
		}
	}
	st, err := u.newStaging(back, StageOptions{})
	if err != nil {
		return nil, err
	}
	decided, err := st.decide(st.base)
	if err != nil {
		return nil, err
	}
	outcomes := make([]outcome, len(u.recorded))
	for i, t := range u.recorded {
		if chosen[t.Path] {
			outcomes[i] = decided[st.position[t.Path]]
		}
	}
	return outcomes, nil
}
