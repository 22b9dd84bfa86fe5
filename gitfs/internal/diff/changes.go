package diff

import (
	"cmp"

	"git-codex-patch/patch"
)

// Changes returns a delta as git can express it. A move is a rename only
// from a path that is gone to one that was free, and a file that becomes a link,
// or the reverse, is deleted and added.
func Changes(delta *patch.Delta) []patch.Change {
	var changes []patch.Change
	for _, change := range patch.NewDelta(withPlainRenames(delta.Transitions)).Changes {
		switch {
		case changesKind(change):
			changes = append(changes,
				patch.Change{Op: patch.Delete, Path: cmp.Or(change.From, change.Path), Old: change.Old},
				patch.Change{Op: patch.Add, Path: change.Path, New: change.New})
		case showsInGit(change):
			changes = append(changes, change)
		}
	}
	return changes
}

// withPlainRenames returns transitions without what a diff cannot say. A file that
// is overwritten just has new content, as has the target of a move that is no rename.
func withPlainRenames(transitions []patch.Transition) []patch.Transition {
	existsAfter := make(map[string]bool, len(transitions))
	for _, transition := range transitions {
		existsAfter[transition.Path] = transition.After != nil
	}
	plain := make([]patch.Transition, len(transitions))
	for i, transition := range transitions {
		transition.Replaced = false
		if transition.Before != nil || existsAfter[transition.From] {
			transition.From = ""
		}
		plain[i] = transition
	}
	return plain
}

// changesKind reports whether a file becomes a link, or a link a file.
func changesKind(change patch.Change) bool {
	return change.Old != nil && change.New != nil && change.Old.IsLink() != change.New.IsLink()
}

// showsInGit is false for a change only of permissions that git does not track, such as from 0644 to 0600.
func showsInGit(change patch.Change) bool {
	return change.Op != patch.Update || !change.Old.Equal(change.New) || gitMode(change.Old) != gitMode(change.New)
}

// gitMode is a file's mode as a diff spells it.
func gitMode(file *patch.File) string {
	const ownerMayExecute = 0o100
	switch {
	case file.IsLink():
		return "120000"
	case file.Mode&ownerMayExecute != 0:
		return "100755"
	default:
		return "100644"
	}
}
