// Package survey gathers what package claims needs from the records, the worktree, HEAD, the
// index and the branch's history, and so finds the state of each edit and each application.
package survey

import (
	"cmp"
	"context"
	"slices"

	"git-codex-patch/gitfs/internal/blobs"
	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/index"
	"git-codex-patch/gitfs/internal/odb"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/refs"
	"git-codex-patch/gitfs/internal/rootfs"
	"git-codex-patch/gitfs/internal/rules"
	"git-codex-patch/patch/fsfile"
)

// Surveyor looks at one worktree. It changes nothing there.
type Surveyor struct {
	// Journal holds the records.
	Journal record.Journal
	// Worktree, Index, Refs and Blobs give the three trees.
	Worktree *rootfs.FS
	Index    *index.File
	Refs     refs.Reader
	Blobs    *blobs.Store
	// Rules and Config say how git's form of a file differs from the worktree's.
	Rules  *rules.Rules
	Config git.Config
	// Git is asked about earlier commits and about files that the user has moved.
	Git git.Client

	pretended map[string]*fsfile.File // stand in for the worktree's files
}

// AsIf returns a surveyor that takes the worktree to have files, by path, in place of what it has there.
func (s Surveyor) AsIf(files map[string]*fsfile.File) *Surveyor {
	s.pretended = files
	return &s
}

// Survey is the state of some applications at one moment.
type Survey struct {
	// Ledger has the records.
	*Ledger
	// Files are those that the applications have changed.
	Files []*claims.File
	// InHead and InIndex are the entries of their paths, with those above and below them.
	InHead, InIndex git.Entries

	edits      map[int][]*claims.Edit // by application
	surveyed   []*record.Record
	isComplete bool // it covers every live application
	trees      *trees
}

// All surveys every application that is live.
func (s *Surveyor) All(ctx context.Context, ledger *Ledger) (*Survey, error) {
	live := ledger.those(ledger.isLive)
	found, err := s.survey(ctx, ledger, live, stepsOf(live, ledger.Head))
	if err != nil {
		return nil, err
	}
	found.isComplete = len(ledger.Damaged) == 0
	return found, nil
}

// Around surveys just the files of focus, with all that the ledger's applications, live or not, have done to those.
func (s *Surveyor) Around(ctx context.Context, ledger *Ledger, focus []*record.Record) (*Survey, error) {
	records := ledger.those(func(rec *record.Record) bool { return rec.Undoes == 0 })
	var paths []string
	for _, rec := range focus {
		paths = append(paths, pathsOf(rec)...)
	}
	all := stepsOf(records, ledger.Head)
	found, err := s.survey(ctx, ledger, records, claims.StepsAt(all, paths))
	if err != nil {
		return nil, err
	}

	// A later application may have changed one of the files under the name that the user had given it.
	wider := slices.Clone(paths)
	for _, file := range found.Files {
		wider = append(wider, file.Names()...)
	}
	if steps := claims.StepsAt(all, wider); countChanges(steps) > countChanges(claims.StepsAt(all, paths)) {
		return s.survey(ctx, ledger, records, steps)
	}
	return found, nil
}

// OfUndo surveys the record of an undo as if that were an application, so that it can be undone in its turn.
func (s *Surveyor) OfUndo(ctx context.Context, ledger *Ledger, undo *record.Record) (*Survey, error) {
	records := []*record.Record{undo}
	// Which commits hold it does not matter, and the one that it took back would mislead.
	return s.survey(ctx, ledger, records, stepsOf(records, refs.Head{Commit: undo.Head}))
}

func (s *Surveyor) survey(ctx context.Context, ledger *Ledger, records []*record.Record, steps []claims.Step) (*Survey, error) {
	found := &Survey{Ledger: ledger, surveyed: records, edits: map[int][]*claims.Edit{}}
	if len(steps) == 0 {
		return found, nil
	}
	headTree, err := odb.OpenTree(ctx, s.Blobs.Objects, ledger.Head.Commit)
	if err != nil {
		return nil, err
	}
	names := namesIn(steps)
	onDisk := readWorktree(s.Worktree, names)
	onDisk.pretend(s.pretended)
	renamed, err := s.findRenames(ctx, ledger, steps, headTree, onDisk)
	if err != nil {
		return nil, err
	}
	found.trees, err = s.readTrees(ctx, headTree, onDisk, records)
	if err != nil {
		return nil, err
	}

	found.InHead = found.trees.inHead
	found.InIndex = found.trees.inIndex
	found.Files = claims.Read(found.trees.input(ctx, claims.Input{
		Steps:   steps,
		Renamed: renamed,
		History: &history{ctx: ctx, ledger: ledger, trees: found.trees},
		Memory:  ledger.memory,
	}))
	for _, file := range found.Files {
		for _, edit := range file.Edits {
			found.edits[edit.Key.Application] = append(found.edits[edit.Key.Application], edit)
		}
	}
	// An interruption makes every git fail, which must not pass for so many unreadable files.
	return found, ctx.Err()
}

// EditsOf returns the edits that an application still claims, by file.
func (s *Survey) EditsOf(id int) []*claims.Edit { return s.edits[id] }

// StateOf sums up the edits of an application that is neither undone nor an undo. claimsAny is false if it has none left.
func (s *Survey) StateOf(rec *record.Record) (state claims.State, claimsAny bool) {
	edits := s.edits[rec.ID]
	if len(edits) == 0 {
		return claims.Committed, !s.isLive(rec) && !rec.AllForgotten
	}
	// The removal of an untracked file stays uncommitted for good, and says little about the rest.
	isMoot := func(e *claims.Edit) bool { return e.Moot && e.IsRemoval() }
	if slices.ContainsFunc(edits, func(e *claims.Edit) bool { return e.State == claims.Committed }) {
		edits = slices.DeleteFunc(slices.Clone(edits), isMoot)
	}
	return slices.MaxFunc(edits, func(a, b *claims.Edit) int { return cmp.Compare(a.State, b.State) }).State, true
}
