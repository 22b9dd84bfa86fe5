package survey

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/gitfs/internal/record"
)

// KeyOf names an edit of the application id as package claims does.
func KeyOf(id int, edit record.Edit) claims.Key {
	return claims.Key{Application: id, Hook: edit.Hook, Path: string(edit.Path), At: edit.At}
}

// RecordedAs names edits as their record does.
func RecordedAs(edits []*claims.Edit) (named []record.Edit) {
	for _, e := range edits {
		named = append(named, record.Edit{Path: record.Path(e.Key.Path), At: e.Key.At, Hook: e.Key.Hook})
	}
	return named
}

// recall gathers what the records and the last look say about single edits.
func (l *Ledger) recall() {
	l.remembered = map[claims.Key]claims.Memory{}
	note := func(id int, edits []record.Edit, memory claims.Memory) {
		for _, edit := range edits {
			l.remembered[KeyOf(id, edit)] = memory
		}
	}
	committed := claims.WasGone // on a branch that HEAD has left
	if l.isOnSameBranch {
		committed = claims.WasCommitted
	}
	for _, part := range l.seen.Gone {
		note(part.ID, part.Edits, claims.WasGone)
	}
	for _, part := range l.seen.Committed {
		note(part.ID, part.Edits, committed)
	}
	maps.DeleteFunc(l.remembered, func(key claims.Key, _ claims.Memory) bool { return l.reopened[key.Application] })
	for _, rec := range l.Records {
		note(rec.ID, rec.UndoneEdits, claims.Disowned)
		note(rec.ID, rec.Forgotten, claims.Disowned)
	}
}

// Reclaim makes those of records that have forgotten all their edits claim them again. That lasts only if they are saved.
func (l *Ledger) Reclaim(records []*record.Record) {
	for _, rec := range records {
		if rec.AllForgotten {
			l.reopened[rec.ID] = true
			rec.AllForgotten = false
			rec.Forgotten = nil
		}
	}
	l.recall()
}

func (l *Ledger) memory(key claims.Key) claims.Memory {
	id := key.Application
	rec := l.byID[id]
	memory, known := l.remembered[key]
	switch {
	case known:
		return memory
	case rec.Undoes != 0:
		return claims.Unknown
	case l.isDoneWith(id):
		return claims.WasCommitted
	case l.wasDoneWith(id):
		return claims.WasGone
	case l.isInOwnCommit(rec) && l.onBranch[rec.Commit.Tip()]:
		return claims.WasCommitted
	case l.isInOwnCommit(rec):
		return claims.WasGone
	}
	return claims.Unknown
}

// isInOwnCommit reports whether the tool has made a commit of all of rec, which the last look knows nothing of.
func (l *Ledger) isInOwnCommit(rec *record.Record) bool {
	isCommittedWhole := rec.Undoes == 0 && rec.Commit != nil && !rec.Commit.Partly
	return isCommittedWhole && rec.ID > l.seen.Newest
}

// findOwnCommits asks git once which of the tool's commits are still on the branch.
func (l *Ledger) findOwnCommits(ctx context.Context) error {
	l.onBranch = map[string]bool{l.Head.Commit: true}
	first := slices.IndexFunc(l.Records, func(rec *record.Record) bool {
		// The last look has told which edits of a live record are committed.
		matters := rec.Commit != nil && !rec.Undone && !l.wasLive[rec.ID]
		return matters && rec.Undoes == 0 && !l.onBranch[rec.Commit.Tip()]
	})
	if first < 0 || l.Head.Commit == "" {
		return nil
	}
	commits, err := l.walk(ctx, span{l.Records[first].Commit.Old, l.Head.Commit})
	for _, commit := range commits {
		l.onBranch[commit.Commit] = true
	}
	return err
}

// IsOnBranch reports whether a commit that the tool made of one of the records is known to lead to HEAD.
func (l *Ledger) IsOnBranch(commit string) bool { return l.onBranch[commit] }

// Remember saves the findings of a survey of all applications, if they are news. That may fail, as in a read-only git directory.
func (s *Survey) Remember() { s.RememberCommit(s.Head.Commit, nil) }

// RememberCommit is [Survey.Remember] once HEAD has moved on to commit, which holds edits.
func (s *Survey) RememberCommit(commit string, edits []*claims.Edit) {
	if !s.isComplete {
		return
	}
	taken := make(map[*claims.Edit]bool, len(edits))
	for _, e := range edits {
		taken[e] = true
	}
	seen := record.Seen{Head: commit, Newest: s.seen.Newest, Stamp: s.seen.Stamp}
	for _, rec := range s.Records {
		if !rec.Open && rec.ID > seen.Newest {
			seen.Newest = rec.ID
			seen.Stamp = rec.Stamp()
		}
	}
	for _, rec := range s.surveyed {
		s.noteIn(&seen, rec, taken)
	}
	if seen.Newest > 0 && !reflect.DeepEqual(seen, s.seen) {
		_ = s.surveyor.Journal.SaveSeen(seen)
	}
}

func (s *Survey) noteIn(seen *record.Seen, rec *record.Record, taken map[*claims.Edit]bool) {
	edits := s.edits[rec.ID]
	those := func(test func(*claims.Edit) bool) []record.Edit {
		return RecordedAs(slices.DeleteFunc(slices.Clone(edits), func(e *claims.Edit) bool { return !test(e) }))
	}
	committed := those(func(e *claims.Edit) bool { return e.State == claims.Committed || taken[e] })
	isAllCommitted := len(edits) > 0 && len(committed) == len(edits)
	// A move that claims nothing any more still tells which names a file has had.
	isDisowned := (rec.Undone || rec.AllForgotten) && !hasMove(rec)
	if rec.ID <= seen.Newest && (isAllCommitted || isDisowned) {
		return
	}

	seen.Live = append(seen.Live, rec.ID)
	if len(committed) > 0 {
		seen.Committed = append(seen.Committed, record.Part{ID: rec.ID, Edits: committed})
	}
	// A run that is still going may not have written its files yet.
	gone := those(func(e *claims.Edit) bool { return e.State == claims.Absent })
	if len(gone) > 0 && !rec.IsCutShort() {
		seen.Gone = append(seen.Gone, record.Part{ID: rec.ID, Edits: gone})
	}
}

func hasMove(rec *record.Record) bool {
	return slices.ContainsFunc(rec.Files, func(file *record.File) bool { return file.From != "" })
}
