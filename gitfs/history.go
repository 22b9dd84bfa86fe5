package gitfs

import (
	"context"
	"slices"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/patch/parallel"
)

// uncommitted keeps those of records, newest first, whose files no commit has changed since.
func uncommitted(ctx context.Context, ws *workspace, records []*record.Record) ([]*record.Record, error) {
	head, err := ws.refs.Head(ctx)
	if err != nil {
		return nil, err
	}
	records = slices.DeleteFunc(slices.Clone(records), func(rec *record.Record) bool {
		isInOurCommit := rec.Commit != nil && rec.Commit.Old != head.Commit // and not reset away since
		return rec.Undone || rec.Undoes != 0 || isInOurCommit
	})
	headHasMoved := slices.ContainsFunc(records, func(rec *record.Record) bool { return rec.Head != head.Commit })
	if head.Commit == "" || !headHasMoved {
		return records, nil
	}

	oldest := records[len(records)-1]
	recent, err := walkBack(ctx, ws.git, head.Commit, oldest.Head)
	if err != nil {
		return nil, err
	}
	differingFrom := map[string]map[string]bool{}
	return slices.DeleteFunc(records, func(rec *record.Record) bool {
		if age, onBranch := recent.ages[rec.Head]; onBranch {
			return recent.changedSince(age, rec.Paths())
		}
		// After an amend, a rebase or a switch of branch, only the trees can be compared.
		differing, known := differingFrom[rec.Head]
		if !known {
			differing, _ = ws.git.DifferingPaths(ctx, rec.Head, head.Commit) // nil if the old commit has been pruned
			differingFrom[rec.Head] = differing
		}
		return differing == nil || slices.ContainsFunc(rec.Paths(), func(path string) bool { return differing[path] })
	}), nil
}

// recentHistory is a stretch of a branch's first parents. A commit's age is its distance from the tip.
type recentHistory struct {
	ages        map[string]int
	lastChanged map[string]int // by path, the age of the newest commit that changed it
}

// changedSince reports whether a commit younger than age has changed one of paths.
func (h recentHistory) changedSince(age int, paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool {
		changed, ok := h.lastChanged[path]
		return ok && changed < age
	})
}

func walkBack(ctx context.Context, client git.Client, tip, stop string) (recentHistory, error) {
	const mostCommits = 2000
	commits, err := client.FirstParents(ctx, tip, stop, mostCommits)
	if err != nil {
		return recentHistory{}, err
	}
	changedBy, err := client.PathsChangedBy(ctx, commits)
	if err != nil {
		return recentHistory{}, err
	}

	recent := recentHistory{ages: map[string]int{tip: 0}, lastChanged: map[string]int{}}
	for age, lineage := range commits {
		recent.ages[lineage.Parent] = age + 1
		for _, path := range changedBy[lineage.Commit] {
			if _, changedLater := recent.lastChanged[path]; !changedLater {
				recent.lastChanged[path] = age
			}
		}
	}
	return recent, nil
}

// allRecords reads the whole journal, newest first.
func allRecords(journal record.Journal) ([]*record.Record, error) {
	refs := slices.Collect(journal.Refs())
	records := make([]*record.Record, len(refs))
	err := parallel.Each(len(refs), func(i int) (err error) {
		records[i], err = refs[i].Read()
		return err
	})
	if err != nil {
		return nil, unreadableRecord(err)
	}
	return slices.DeleteFunc(records, func(rec *record.Record) bool { return rec == nil }), nil
}

func unreadableRecord(err error) error {
	refusal := failure.New(CodeRecord, "", "cannot read "+err.Error(), "to go on without that record, remove the file")
	refusal.Err = err
	return refusal
}
