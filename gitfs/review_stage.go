package gitfs

import (
	"context"
	"maps"
	"slices"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/patch"
	"git-codex-patch/patch/parallel"
)

// pathHistory is what a series of applications did at one path.
type pathHistory struct {
	// firstRecord is the first that touched the path, and firstFile is the path in it.
	firstRecord *record.Record
	firstFile   *record.File
	lastEntry   *git.Entry // in the index, as the last application left it
	origin      string     // where the file that is there now started out, if anywhere
}

// decideSince decides the staging of all that has happened to the files of records, oldest first.
func decideSince(ctx context.Context, ws *workspace, records []*record.Record, opts StageOptions) (*stage.Plan, error) {
	paths, histories := followMoves(records)
	transitions, err := transitionsSince(ctx, ws, paths, histories)
	if err != nil {
		return nil, err
	}
	basis, err := ws.stager.Look(ctx, transitions, stage.Options(opts))
	if err != nil {
		return nil, err
	}

	// What the user has staged since the last application is built on, if the rest merges into it.
	rewound, err := rewindToFirst(ctx, ws, basis, histories, func(t patch.Transition) bool {
		return t.Before == nil || basis.Base[t.Path].Same(histories[t.Path].lastEntry)
	})
	if err != nil {
		return nil, err
	}
	plan, err := ws.stager.Decide(ctx, rewound)
	if err != nil {
		return nil, err
	}
	doesNotMerge := func(t patch.Transition) bool {
		reason := plan.Index[t.Path].Reason
		return reason == stage.Overlap || reason == stage.Untracked
	}
	if !slices.ContainsFunc(transitions, doesNotMerge) {
		return plan, nil
	}
	rewound, err = rewindToFirst(ctx, ws, rewound, histories, doesNotMerge)
	if err != nil {
		return nil, err
	}
	return ws.stager.Decide(ctx, rewound)
}

// rewindToFirst returns basis with the entries that the chosen paths had before their first application.
func rewindToFirst(
	ctx context.Context, ws *workspace, basis stage.Basis, histories map[string]*pathHistory, chosen func(patch.Transition) bool,
) (stage.Basis, error) {
	earlier := git.Entries{}
	for _, t := range basis.Changes.List {
		history := histories[t.Path]
		// A conflict or a flag that has been cleared since does not come back.
		old := history.firstFile.Index
		wasBlocked := old != nil && (old.Unmerged || old.SkipWorktree)
		if wasBlocked || !chosen(t) {
			continue
		}
		entry, err := ws.recorder.EntryBefore(ctx, history.firstRecord, history.firstFile, basis.Forms.Now)
		if err != nil {
			return stage.Basis{}, err
		}
		earlier[t.Path] = entry
	}
	return basis.Rewound(earlier), nil
}

// transitionsSince leads from each path's file before its first application to the one that it has now.
func transitionsSince(ctx context.Context, ws *workspace, paths []string, histories map[string]*pathHistory) ([]patch.Transition, error) {
	present, err := ws.worktree.ReadFiles(paths)
	if err != nil {
		return nil, failure.Wrap(patch.CodeIO, "read the files", err)
	}
	staged, err := ws.index.Entries(ctx, paths)
	if err != nil {
		return nil, err
	}
	movedAway := map[string]bool{}
	for path, history := range histories {
		if source := histories[history.origin]; history.origin != path && source != nil {
			movedAway[history.origin] = source.origin != history.origin
		}
	}

	all := make([]patch.Transition, len(paths))
	err = parallel.Each(len(paths), func(i int) (err error) {
		path := paths[i]
		history := histories[path]
		all[i] = patch.Transition{Path: path, After: present[i]}
		if history.origin != path {
			all[i].From = history.origin
		}
		// An untracked file that is gone again is nothing to git.
		isKnownToGit := staged[path] != nil || history.firstFile.Index != nil
		if present[i] != nil || isKnownToGit || movedAway[path] {
			all[i].Before, err = history.firstRecord.Load(history.firstFile.Before)
		}
		return err
	})
	if err != nil {
		return nil, failure.Wrap(CodeRecord, "commit", err)
	}

	// A file that is as it started may still have a state in between staged.
	net := patch.NewDelta(all).Transitions
	changed := stage.NewChanges(net)
	for _, t := range all {
		if changed.At(t.Path) == nil && !staged[t.Path].Same(histories[t.Path].firstFile.Index) {
			t.From = ""
			net = append(net, t)
		}
	}
	return net, nil
}

// keepWhollyStaged spares the entries in which the user has staged the whole file, earlier edits included.
func keepWhollyStaged(ctx context.Context, plan *stage.Plan) *stage.Plan {
	spared := *plan
	spared.Index = maps.Clone(plan.Index)
	for _, t := range plan.Basis.Changes.List {
		staged := plan.Basis.Seen.Entries[t.Path]
		if plan.Index[t.Path].HoldsBackEdits() && staged != nil && plan.Basis.IsStagedAs(ctx, t.Path, t.After, staged) {
			spared.Index[t.Path] = stage.Decision{Entry: staged}
		}
	}
	return &spared
}

// followMoves returns the paths of records in the order in which they first occur, with their histories.
func followMoves(records []*record.Record) (paths []string, histories map[string]*pathHistory) {
	histories = map[string]*pathHistory{}
	for _, rec := range records {
		// The moves of one record happen at once, as in a swap, so the origins are read before any is changed.
		originsBefore := map[record.Path]string{}
		for _, file := range rec.Files {
			path := string(file.Path)
			if histories[path] == nil {
				histories[path] = newPathHistory(rec, file)
				paths = append(paths, path)
			}
			originsBefore[file.Path] = histories[path].origin
		}
		for _, file := range rec.Files {
			history := histories[string(file.Path)]
			history.lastEntry = file.IndexAfter()
			if file.After == nil {
				history.origin = ""
			} else if source := histories[string(file.From)]; source != nil {
				source.origin = ""
			}
		}
		for _, file := range rec.Files {
			if file.From != "" {
				histories[string(file.Path)].origin = originsBefore[file.From]
			}
		}
	}
	return paths, histories
}

func newPathHistory(rec *record.Record, file *record.File) *pathHistory {
	history := &pathHistory{firstRecord: rec, firstFile: file}
	if file.Before != nil {
		history.origin = string(file.Path)
	}
	return history
}
