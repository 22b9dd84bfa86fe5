package survey

import (
	"context"
	"slices"
	"sync"

	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/odb"
)

// An edit that only a commit further back than this holds counts as absent.
const mostCommits = 2000

// span is the commits that lead to tip and not to start.
type span struct{ start, tip string }

// walks holds the spans that git has listed.
type walks map[span][]git.Lineage

// walk is not safe for concurrent use.
func (l *Ledger) walk(ctx context.Context, s span) ([]git.Lineage, error) {
	if commits, known := l.walks[s]; known || s.start == s.tip && s.tip != git.AllBranches {
		return commits, nil
	}
	commits, err := l.surveyor.Git.CommitsSince(ctx, s.start, s.tip, mostCommits)
	if err != nil {
		return nil, err
	}
	if l.walks == nil {
		l.walks = walks{}
	}
	l.walks[s] = commits
	return commits, nil
}

// leadsToHead is true of no commit at all, from which every branch starts.
func (l *Ledger) leadsToHead(ctx context.Context, commit string) (bool, error) {
	if commit == "" || commit == l.Head.Commit {
		return true, nil
	}
	if l.Head.Commit == "" {
		return false, nil
	}
	commits, err := l.walk(ctx, span{commit, l.Head.Commit})
	return slices.ContainsFunc(commits, func(c git.Lineage) bool { return slices.Contains(c.Parents, commit) }), err
}

// history answers from git, which it asks about each commit once, for all paths of the survey.
type history struct {
	ctx    context.Context //nolint:containedctx // package claims is pure, and passes none
	ledger *Ledger
	trees  *trees

	mutex   sync.Mutex
	changes map[string][]git.TreeChange          // by commit
	byPath  map[span]map[string][]git.TreeChange // the same, for each span that was asked about
}

// OnBranch implements [claims.History].
func (h *history) OnBranch(application int, names []string) ([]claims.Revision, error) {
	if h.ledger.Head.Commit == "" {
		return nil, nil
	}
	return h.revisions(span{h.ledger.startOf(application), h.ledger.Head.Commit}, names)
}

// Elsewhere implements [claims.History].
func (h *history) Elsewhere(application int, names []string) ([]claims.Revision, error) {
	return h.revisions(span{h.ledger.Record(application).Head, git.AllBranches}, names)
}

// AtStart implements [claims.History].
func (h *history) AtStart(application int, names []string) (versions []*claims.Version, err error) {
	tree, err := odb.OpenTree(h.ctx, h.trees.surveyor.Blobs.Objects, h.ledger.startOf(application))
	if err != nil {
		return nil, nil //nolint:nilerr // the commit has been pruned, and tells nothing any more
	}
	entries, err := tree.Entries(h.ctx, names)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		version, err := h.trees.ofEntry(h.ctx, name, entries[name])
		if err != nil {
			return nil, err
		}
		versions = append(versions, version)
	}
	return versions, nil
}

func (h *history) revisions(s span, names []string) (revisions []claims.Revision, err error) {
	byPath, err := h.changesIn(s)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		for _, change := range byPath[name] {
			revision := claims.Revision{Path: name}
			revision.Before, err = h.trees.ofEntry(h.ctx, name, change.Old)
			if err != nil {
				return nil, err
			}
			revision.After, err = h.trees.ofEntry(h.ctx, name, change.New)
			if err != nil {
				return nil, err
			}
			revisions = append(revisions, revision)
		}
	}
	return revisions, nil
}

func (h *history) changesIn(s span) (map[string][]git.TreeChange, error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if byPath, known := h.byPath[s]; known {
		return byPath, nil
	}
	commits, err := h.ledger.walk(h.ctx, s)
	if err != nil {
		return nil, err
	}
	if err := h.learn(commits); err != nil {
		return nil, err
	}

	byPath := map[string][]git.TreeChange{}
	for _, commit := range commits {
		for _, change := range h.changes[commit.Commit] {
			byPath[change.Path] = append(byPath[change.Path], change)
		}
	}
	h.byPath[s] = byPath
	return byPath, nil
}

// learn asks git what the commits have changed, unless it has been asked before.
func (h *history) learn(commits []git.Lineage) error {
	if h.changes == nil {
		h.changes = map[string][]git.TreeChange{}
		h.byPath = map[span]map[string][]git.TreeChange{}
	}
	unknown := slices.DeleteFunc(slices.Clone(commits), func(c git.Lineage) bool {
		_, known := h.changes[c.Commit]
		return known
	})
	if len(unknown) == 0 {
		return nil
	}
	changes, err := h.trees.surveyor.Git.ChangesIn(h.ctx, unknown, h.trees.onDisk.names)
	for _, commit := range unknown {
		h.changes[commit.Commit] = changes[commit.Commit]
	}
	return err
}
