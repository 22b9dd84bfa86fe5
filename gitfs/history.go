package gitfs

import (
	"slices"
	"strings"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/patch/parallel"
)

// uncommitted keeps those of records, newest first, whose files no commit has changed since.
func (s *session) uncommitted(records []*record.Record) ([]*record.Record, error) {
	now, err := s.readHead()
	if err != nil {
		return nil, err
	}
	records = slices.DeleteFunc(slices.Clone(records), func(rec *record.Record) bool {
		return rec.Undone || rec.Undoes != 0 || rec.Commit != nil && rec.Commit.Old != now.commit
	})
	if now.commit == "" || !slices.ContainsFunc(records, func(rec *record.Record) bool { return rec.Head != now.commit }) {
		return records, nil
	}
	recent, err := s.walkBack(now.commit, records[len(records)-1].Head)
	if err != nil {
		return nil, err
	}
	elsewhere := map[string]map[string]bool{}
	return slices.DeleteFunc(records, func(rec *record.Record) bool {
		if age, onBranch := recent.ages[rec.Head]; onBranch {
			return slices.ContainsFunc(rec.Paths(), func(path string) bool {
				changed, ok := recent.lastChanged[path]
				return ok && changed < age
			})
		}
		// After an amend, a rebase or a switch of branch, only the trees can be compared.
		differing, known := elsewhere[rec.Head]
		if !known {
			differing = s.differingPaths(rec.Head, now.commit)
			elsewhere[rec.Head] = differing
		}
		return differing == nil || slices.ContainsFunc(rec.Paths(), func(path string) bool { return differing[path] })
	}), nil
}

// recentHistory is a stretch of a branch's first parents. A commit's age is its distance from the tip.
type recentHistory struct {
	ages        map[string]int
	lastChanged map[string]int // by path, the age of the newest commit that changed it
}

func (s *session) walkBack(tip, stop string) (recentHistory, error) {
	const mostCommits = "--max-count=2000"
	recent := recentHistory{map[string]int{tip: 0}, map[string]int{}}
	args := []string{"rev-list", "--first-parent", "--parents", "--ignore-missing", mostCommits, tip}
	if stop != "" {
		args = append(args, "^"+stop)
	}
	listing, err := s.git.Run(s.ctx, append(args, "--")...)
	if err != nil {
		return recent, err
	}
	var pairs strings.Builder
	for line := range strings.Lines(listing) {
		ids := append(strings.Fields(line), "")[:2] // the commit and its first parent
		recent.ages[ids[1]] = recent.ages[ids[0]] + 1
		pairs.WriteString(strings.TrimSpace(ids[0]+" "+ids[1]) + "\n")
	}
	listing, err = s.git.Feed(s.ctx, pairs.String(), "diff-tree", "--stdin", "-r", "-z", "--raw", "--root", "--no-renames")
	age := 0
	for fields := git.Fields(listing); len(fields) > 1; fields = fields[1:] {
		if !strings.HasPrefix(fields[0], ":") {
			age = recent.ages[fields[0]]
			continue
		}
		fields = fields[1:]
		if _, newer := recent.lastChanged[fields[0]]; !newer {
			recent.lastChanged[fields[0]] = age
		}
	}
	return recent, err
}

// differingPaths returns nil if the commits cannot be compared, as when old has been pruned.
func (s *session) differingPaths(old, now string) map[string]bool {
	listing, err := s.git.Run(s.ctx, "diff-tree", "-r", "-z", "--name-only", "--no-renames", old, now, "--")
	if err != nil {
		return nil
	}
	differing := map[string]bool{}
	for _, path := range git.Fields(listing) {
		differing[path] = true
	}
	return differing
}

// allRecords reads the whole journal, newest first.
func (s *session) allRecords() ([]*record.Record, error) {
	refs := slices.Collect(s.journal.Refs())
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
	refused := failure.New(failure.Record, "", "cannot read "+err.Error(), "to go on without that record, remove the file")
	refused.Err = err
	return refused
}
