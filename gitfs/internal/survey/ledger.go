package survey

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/refs"
	"git-codex-patch/patch/parallel"
)

// Ledger is the records that matter now, and what earlier looks have found of them.
type Ledger struct {
	// Head is where HEAD pointed when they were read.
	Head refs.Head
	// Records are the live ones and those that were asked for, oldest first.
	Records []*record.Record
	// Damaged has an error for each that could not be read.
	Damaged []error

	surveyor *Surveyor
	byID     map[int]*record.Record
	seen     record.Seen
	// isOnSameBranch is set if HEAD has only moved forward since the last look, so that what was committed still is.
	isOnSameBranch bool
	wasLive        map[int]bool
	reopened       map[int]bool    // an undo has changed them since the last look
	onBranch       map[string]bool // some of the commits that lead to HEAD
	remembered     map[claims.Key]claims.Memory

	walks walks
}

// OnlyLive is an id beyond every record's.
const OnlyLive = math.MaxInt

// Open reads the live records, and all from the id first on.
func (s *Surveyor) Open(ctx context.Context, first int) (*Ledger, error) {
	head, err := s.Refs.Head(ctx)
	if err != nil {
		return nil, failure.Wrap(failure.Git, "read HEAD", err)
	}
	l := &Ledger{
		Head: head, surveyor: s, seen: s.Journal.Seen(),
		byID: map[int]*record.Record{}, wasLive: map[int]bool{}, reopened: map[int]bool{},
	}
	l.isOnSameBranch, err = l.leadsToHead(ctx, l.seen.Head)
	if err != nil {
		return nil, err
	}
	for _, id := range l.seen.Live {
		l.wasLive[id] = true
	}

	l.read(l.seen.Newest+1, func(int) bool { return true })
	for _, rec := range slices.Clone(l.Records) {
		l.reopenUndoneBy(rec)
	}
	l.read(min(first, l.firstLive()), func(id int) bool { return id <= l.seen.Newest && (id >= first || !l.isDoneWith(id)) })
	slices.SortFunc(l.Records, func(a, b *record.Record) int { return cmp.Compare(a.ID, b.ID) })
	l.recall()
	return l, l.findOwnCommits(ctx)
}

// firstLive is an id below which every record is done with.
func (l *Ledger) firstLive() int {
	if !l.isOnSameBranch {
		return 0
	}
	return slices.Min(slices.Concat(l.seen.Live, slices.Collect(maps.Keys(l.reopened)), []int{l.seen.Newest + 1}))
}

// read adds the wanted records from the id first on.
func (l *Ledger) read(first int, isWanted func(id int) bool) {
	var wanted []record.Ref
	for ref := range l.surveyor.Journal.Refs() {
		if ref.ID < first {
			break
		}
		if isWanted(ref.ID) {
			wanted = append(wanted, ref)
		}
	}
	records := make([]*record.Record, len(wanted))
	errs := make([]error, len(wanted))
	_ = parallel.Each(len(wanted), func(i int) error {
		records[i], errs[i] = wanted[i].Read()
		return nil
	})
	for i, rec := range records {
		if errs[i] != nil {
			l.Damaged = append(l.Damaged, Unreadable(errs[i]))
		} else if rec != nil {
			l.Records = append(l.Records, rec)
			l.byID[rec.ID] = rec
		}
	}
}

// Unreadable is the failure for a record that cannot be read.
func Unreadable(err error) error {
	refusal := failure.New(failure.Record, "", "cannot read "+err.Error(), "to go on without that record, remove the file")
	refusal.Err = err
	return refusal
}

// reopenUndoneBy follows a chain of undos down to the applications, of which the last look knows nothing that still holds.
func (l *Ledger) reopenUndoneBy(rec *record.Record) {
	for _, part := range rec.UndoneParts() {
		l.reopened[part.ID] = true
		earlier := l.byID[part.ID]
		if earlier == nil {
			earlier, _ = l.surveyor.Journal.Find(part.ID)
		}
		if earlier != nil && earlier.ID < rec.ID {
			l.reopenUndoneBy(earlier)
		}
	}
}

// Record returns nil if there is no such record, or if it was not read.
func (l *Ledger) Record(id int) *record.Record { return l.byID[id] }

// wasDoneWith reports whether the last look found nothing left to commit in a record.
func (l *Ledger) wasDoneWith(id int) bool {
	return id <= l.seen.Newest && !l.wasLive[id] && !l.reopened[id]
}

func (l *Ledger) isDoneWith(id int) bool { return l.isOnSameBranch && l.wasDoneWith(id) }

// isLive reports whether rec may have a part in the next commit.
func (l *Ledger) isLive(rec *record.Record) bool { return rec.Undoes == 0 && !l.isDoneWith(rec.ID) }

func (l *Ledger) those(test func(*record.Record) bool) []*record.Record {
	return slices.DeleteFunc(slices.Clone(l.Records), func(rec *record.Record) bool { return !test(rec) })
}

// startOf returns the commit after which one could hold an application's edits without the last look having seen that.
func (l *Ledger) startOf(id int) string {
	if l.isOnSameBranch && id <= l.seen.Newest && !l.reopened[id] {
		return l.seen.Head
	}
	return cmp.Or(l.byID[id].RedoneAt, l.byID[id].Head)
}
