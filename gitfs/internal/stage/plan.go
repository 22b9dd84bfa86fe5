package stage

import (
	"cmp"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch"
	"git-codex-patch/patch/fsfile"
)

// Plan is what to stage, and what to commit. Nothing changes a plan once it is made.
type Plan struct {
	// Basis is what the decisions were made from.
	Basis Basis
	// Index holds the decisions for the index.
	Index Decisions
	// Commit holds those for a commit, if there is to be one. They differ where the user has staged edits of their own.
	Commit Decisions

	ignored  map[string]bool   // by the rules, tracked or not
	barriers map[string]Reason // the paths that can never be staged
}

// Decisions has one decision for each path of a change.
type Decisions map[string]Decision

// Decision is what becomes of one path in the index or in a commit.
type Decision struct {
	// Reason, if set, leaves the path as it is.
	Reason Reason
	// NewcomerReason is for a path that one file leaves and another moves to. If it
	// is set, the first is staged as gone, and the second is left out for this reason.
	NewcomerReason Reason

	// Entry is the path's new entry, or nil to remove it. Its id is empty until Content is stored.
	Entry *git.Entry
	// Content is what Entry is to hold, unless it takes over an existing blob.
	Content *fsfile.File
	// InWorktreeForm is set if git has yet to convert Content.
	InWorktreeForm bool

	// IsWholeFile is set if Entry stands for the worktree's file as it is, with nothing held back.
	IsWholeFile bool
	// SourceWasClean is set if the old entry stood for the file that the change started from.
	SourceWasClean bool
	// SourceBlob is the old entry's content, if it had to be read for a merge.
	SourceBlob *fsfile.File
}

// LeftOut is why the file that the path ends up with is not staged, if it is not.
func (d Decision) LeftOut() Reason { return cmp.Or(d.Reason, d.NewcomerReason) }

// HoldsBackEdits reports whether the path gets an entry that lacks something of the worktree's file.
func (d Decision) HoldsBackEdits() bool { return d.Entry != nil && !d.IsWholeFile }

func (d Decision) setsEntry() bool    { return d.Reason == "" && d.Entry != nil }
func (d Decision) removesEntry() bool { return d.Reason == "" && d.Entry == nil }

// Updates returns what takes the entries in target to the decisions, in the order of changes.
func (d Decisions) Updates(changes Changes, target git.Entries) []git.Update {
	var updates []git.Update
	for _, t := range changes.List {
		if decision := d[t.Path]; decision.Reason == "" && !decision.Entry.Same(target[t.Path]) {
			updates = append(updates, git.Update{Path: t.Path, Entry: decision.Entry})
		}
	}
	return updates
}

// AsWritten returns p for the files as a delta from Write has them, whose stat data can go into the index.
func (p *Plan) AsWritten(written []patch.Transition) *Plan {
	updated := *p
	updated.Basis.Changes = p.Basis.Changes.asWritten(written)
	return &updated
}

// Unstaged says, by path, why a change is left out of the index.
func (p *Plan) Unstaged() map[string]Reason {
	reasons := map[string]Reason{}
	changes := p.Basis.Changes
	for path, decision := range p.Index {
		if decision.LeftOut() != "" && !changes.IsChangedBack(changes.At(path)) {
			reasons[path] = decision.LeftOut()
		}
	}
	return reasons
}

// IsIgnored reports whether git passes over path.
func (p *Plan) IsIgnored(path string) bool { return p.Basis.passesOver(path, p.ignored) }

// BySource returns the decisions that have compared an old entry with its file, by that entry's path.
func (d Decisions) BySource(changes Changes) Decisions {
	bySource := make(Decisions, len(d))
	for path, decision := range d {
		source := changes.Source(changes.At(path))
		if source != nil && (decision.SourceWasClean || decision.SourceBlob != nil) {
			bySource[source.Path] = decision
		}
	}
	return bySource
}

// Decided returns the part of the change that decisions, which are p.Index or p.Commit, do not leave out.
func (p *Plan) Decided(decisions Decisions) (included []patch.Transition) {
	for _, t := range p.Basis.Changes.List {
		decision := decisions[t.Path]
		if decision.Reason != "" || p.Basis.Changes.IsChangedBack(&t) {
			continue
		}
		if decision.NewcomerReason != "" {
			t.After = nil
			t.From = ""
		}
		included = append(included, t)
	}
	return included
}

// LeaveAnyOut reports whether some path stays as it is although it has changed.
func (d Decisions) LeaveAnyOut() bool {
	for _, decision := range d {
		if decision.LeftOut() != "" {
			return true
		}
	}
	return false
}
