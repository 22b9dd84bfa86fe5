package gitfs

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/survey"
)

// This file turns a [Selection] into applications, and then into edits.

const logHint = "'git codex-patch log' lists them"

func (s Selection) namesApplications() bool { return len(s.IDs) > 0 || s.Turn != 0 || s.Label != "" }

// namesPart reports whether s may pick less than the whole of an application.
func (s Selection) namesPart() bool { return len(s.Pathspecs) > 0 || s.Edits != nil }

func (s Selection) isEmpty() bool { return !s.namesApplications() && !s.namesPart() }

func (s Selection) hasID(id int) bool {
	return len(s.IDs) == 0 || slices.ContainsFunc(s.IDs, func(r IDRange) bool { return r.First <= id && id <= r.Last })
}

// firstNamed is the lowest id that s may name. The records from there on have to be read, even if they are committed.
func (s Selection) firstNamed() int {
	switch {
	case !s.namesApplications():
		return survey.OnlyLive
	case len(s.IDs) == 0 || s.Turn == LastTurn:
		return 0
	}
	return slices.MinFunc(s.IDs, func(a, b IDRange) int { return a.First - b.First }).First
}

// applicationsIn returns the records of ledger that s names, oldest first. It is an error to name what is not there.
func (s Selection) applicationsIn(ledger *survey.Ledger) ([]*record.Record, error) {
	for _, ids := range s.IDs {
		if ids.First == ids.Last && ledger.Record(ids.First) == nil {
			return nil, failure.New(CodeNoSuchEdits, "", fmt.Sprintf("there is no application %d", ids.First), logHint)
		}
	}
	turn := s.Turn
	if turn == LastTurn {
		turn = lastTurn(ledger.Records)
	}
	var named []*record.Record
	for _, rec := range ledger.Records {
		isInTurn := s.Turn == 0 || rec.Turn == turn
		if s.hasID(rec.ID) && isInTurn && strings.HasPrefix(rec.Label, s.Label) {
			named = append(named, rec)
		}
	}
	if len(named) == 0 && s.namesApplications() {
		return nil, failure.New(CodeNoSuchEdits, "", "no application matches the selection", logHint)
	}
	return named, nil
}

// lastTurn returns [LastTurn], which no record has, if there is none.
func lastTurn(records []*record.Record) int {
	last := LastTurn
	for _, rec := range records {
		if rec.Turn != 0 && !rec.Undone && !rec.UndoneSoFar {
			last = max(last, rec.Turn)
		}
	}
	return last
}

// chosen is a set of edits.
type chosen map[*claims.Edit]bool

func (c chosen) has(e *claims.Edit) bool { return c[e] }

// editsIn returns those of the applications' edits that s picks.
func (s Selection) editsIn(ctx context.Context, ws *workspace, found *survey.Survey, applications []*record.Record) (chosen, error) {
	var names []string
	for _, file := range found.Files {
		names = append(names, file.Names()...)
	}
	matches, err := s.pathMatcher(ctx, ws, names)
	if err != nil {
		return nil, err
	}
	isListed := map[claims.Key]bool{}
	for _, id := range s.Edits {
		isListed[id.key] = true
	}

	// A move and the deletion of the file that it lands on share a key, and go together.
	keys := map[claims.Key]bool{}
	for _, rec := range applications {
		for _, e := range found.EditsOf(rec.ID) {
			isPicked := s.Edits == nil || isListed[e.Key]
			if isPicked && !s.leaves(rec) && matches(e.File().Names()) {
				keys[e.Key] = true
			}
		}
	}
	edits := chosen{}
	for _, rec := range applications {
		for _, e := range found.EditsOf(rec.ID) {
			if keys[e.Key] {
				edits[e] = true
			}
		}
	}
	return edits, nil
}

// pathMatcher returns a test of a file by all its names, which must be among names. The file
// matches if a pathspec includes one of them and none excludes any.
func (s Selection) pathMatcher(ctx context.Context, ws *workspace, names []string) (func(names []string) bool, error) {
	if len(s.Pathspecs) == 0 {
		return func([]string) bool { return true }, nil
	}
	dir, err := ws.scratch.NewFolder()
	if err != nil {
		return nil, err
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	match := func(pathspecs []string) (map[string]bool, error) {
		matched, err := ws.git.MatchPathspecs(ctx, ws.location.Format, ws.config, dir, ws.prefix(), pathspecs, names)
		return matched, failure.Wrap(CodeNoSuchEdits, "read the pathspecs", err)
	}
	included, err := match(s.Pathspecs)
	if err != nil {
		return nil, err
	}

	excluded := map[string]bool{}
	if others := slices.DeleteFunc(slices.Clone(s.Pathspecs), isExclusion); len(others) < len(s.Pathspecs) {
		if excluded, err = match(others); err != nil {
			return nil, err
		}
		maps.DeleteFunc(excluded, func(name string, _ bool) bool { return included[name] })
	}
	return func(names []string) bool {
		isIn := func(set map[string]bool) bool {
			return slices.ContainsFunc(names, func(name string) bool { return set[name] })
		}
		return isIn(included) && !isIn(excluded)
	}, nil
}

// isExclusion recognises ":!x", ":^x", ":/!x" and ":(exclude)x".
func isExclusion(pathspec string) bool {
	if magic, isLong := strings.CutPrefix(pathspec, ":("); isLong {
		magic, _, _ = strings.Cut(magic, ")")
		return slices.Contains(strings.Split(magic, ","), "exclude")
	}
	signs, isMagic := strings.CutPrefix(pathspec, ":")
	signs = strings.TrimLeft(signs, "/")
	return isMagic && (strings.HasPrefix(signs, "!") || strings.HasPrefix(signs, "^"))
}

// applicationsOf lists the ids of edits' applications, oldest first.
func applicationsOf(edits []*claims.Edit) []int {
	ids := make([]int, len(edits))
	for i, e := range edits {
		ids[i] = e.Key.Application
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// those returns the edits that pass test.
func those(edits []*claims.Edit, test func(*claims.Edit) bool) []*claims.Edit {
	return slices.DeleteFunc(slices.Clone(edits), func(e *claims.Edit) bool { return !test(e) })
}
