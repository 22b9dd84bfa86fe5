package claims

import (
	"slices"

	"git-codex-patch/patch"
)

// History tells what commits have done to some paths since an application was made.
type History interface {
	// OnBranch covers the commits that lead to HEAD, and Elsewhere those of every branch.
	OnBranch(application int, names []string) ([]Revision, error)
	Elsewhere(application int, names []string) ([]Revision, error)
	// AtStart returns the files at the paths in the commit from which those count.
	AtStart(application int, names []string) ([]*Version, error)
}

// Revision is what one commit did at one path.
type Revision struct {
	// Path is where.
	Path string
	// Before and After are nil where there is no file.
	Before, After *Version
}

// sighting is what an earlier version of the file holds of an edit.
type sighting struct {
	presence
	hasOldLines bool
}

// archive looks at each earlier version of a file once.
type archive struct {
	file *File
	seen map[identity]map[*Edit]sighting
	err  error
}

// sight finds nothing in a version that cannot be read, and keeps the error.
func (a *archive) sight(e *Edit, version *Version) sighting {
	if sightings, known := a.seen[version.identity()]; known || version == nil {
		return sightings[e]
	}
	f := a.file
	if err := f.align(past, version); err != nil {
		a.err = err
		return sighting{}
	}
	f.weave.number()
	f.look(past, standing{exists: true}, acceptInCommit)

	sightings := make(map[*Edit]sighting, len(f.Edits))
	for _, each := range f.Edits {
		held, _ := each.oldLines(heldIn(past))
		sightings[each] = sighting{presence: each.presence[past], hasOldLines: anyHasWords(held) || len(held) == len(each.removed)}
	}
	a.seen[version.identity()] = sightings
	return sightings[e]
}

// consultBranch finds the edits that a commit of this branch holds although HEAD does not show them.
func (f *File) consultBranch(history History) (learnt bool, err error) {
	a := archive{file: f, seen: map[identity]map[*Edit]sighting{}}
	for _, e := range f.Edits {
		if e.State == Committed || e.sameHead {
			continue
		}
		revisions, err := history.OnBranch(e.Key.Application, f.Names())
		if err != nil {
			return false, err
		}
		if a.anyHolds(revisions, e) {
			e.memory = WasCommitted
			learnt = true
			continue
		}
		if !e.Moot || e.hasLapsed {
			continue
		}

		// HEAD had the removed lines, and no commit has removed them. So this is another branch.
		versions, err := history.AtStart(e.Key.Application, f.Names())
		if err != nil {
			return false, err
		}
		if len(e.removed) > 0 && slices.ContainsFunc(versions, func(v *Version) bool { return a.sight(e, v).hasOldLines }) {
			e.hasLapsed = true
			learnt = true
		}
	}
	return learnt, a.err
}

// consultOtherBranches spares the user a question about an edit that was committed before they switched branches.
func (f *File) consultOtherBranches(history History) (learnt bool, err error) {
	a := archive{file: f, seen: map[identity]map[*Edit]sighting{}}
	for _, e := range f.Edits {
		if e.State != Rewritten {
			continue
		}
		revisions, err := history.Elsewhere(e.Key.Application, f.Names())
		if err != nil {
			return false, err
		}
		if a.anyHolds(revisions, e) {
			e.hasLapsed = true
			learnt = true
		}
	}
	return learnt, a.err
}

func (a *archive) anyHolds(revisions []Revision, e *Edit) bool {
	return slices.ContainsFunc(revisions, func(r Revision) bool { return a.holds(r, e) })
}

func (a *archive) holds(r Revision, e *Edit) bool {
	switch e.Op {
	case patch.Delete:
		isGone := r.After == nil || a.file.isOverwritten && !a.file.isLike(r.After)
		wasThere := r.Before != nil && a.file.isLike(r.Before)
		return r.Path == e.Key.Path && wasThere && isGone
	case patch.Move:
		// While the worktree shows the move, what matters is whether HEAD does.
		return r.Path == e.Key.Path && r.Before == nil && !e.presence[Worktree].there
	}
	after := a.sight(e, r.After)
	// A line or two may be in a commit by chance, so only an edit with nothing left to lose goes by a part.
	partIsEnough := after.hasSign && e.State == Absent
	if after.there && after.whole || partIsEnough {
		return true
	}

	hasNoWordsLeft := e.presence[Worktree].there && !e.presence[Worktree].hasSign || len(e.added) == 0
	if !hasNoWordsLeft || len(e.removed) == 0 || !a.sight(e, r.Before).hasOldLines {
		return false
	}
	if r.After != nil {
		return !after.hasOldLines
	}
	// The commit has moved or deleted the file.
	return e.Moot
}

// isLike tells the file from another that has had one of its names.
func (f *File) isLike(version *Version) bool {
	if f.trees.fileCount == 1 {
		return true
	}
	likeness, _ := f.likeness(version) // one that cannot be read is not like it
	return likeness > leastLikeness
}
