package commithooks

import (
	"context"
	"maps"
	"slices"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/patch/fsfile"
)

// ownWork is the user's work that stays out of the commit, as it was before the hook ran.
type ownWork struct {
	// heldBack holds every path with such work: staged, unstaged or untracked.
	heldBack map[string]bool
	// files holds those of them that were read. What a hook stages in any other is refused.
	files map[string]ownFile
}

// ownFile is a tracked file with edits that are held back.
type ownFile struct {
	inWorktree *fsfile.File
	staged     *git.Entry
}

// Hooks seldom stage a file outside the commit, so those are read ahead only if they are few.
const maxOtherFilesRead = 256

func (h Hooks) findOwnWork(ctx context.Context, plan *stage.Plan) (ownWork, error) {
	changed, err := h.ChangedPaths(ctx)
	if err != nil {
		return ownWork{}, err
	}
	heldBack := maps.Clone(changed)
	// Git may list the commit's own paths too. There the decisions know better.
	for path, committed := range plan.Commit {
		if leavesWorkOut(committed, plan.Index[path]) {
			heldBack[path] = true
		} else {
			delete(heldBack, path)
		}
	}
	if len(heldBack) == 0 {
		return ownWork{}, nil
	}
	files, err := h.readOwnFiles(ctx, slices.Sorted(maps.Keys(heldBack)), plan.Basis.Changes)
	return ownWork{heldBack: heldBack, files: files}, err
}

// leavesWorkOut reports whether a path has anything, in the worktree or in the index, that the commit lacks.
func leavesWorkOut(committed, staged stage.Decision) bool {
	hasStagedEdits := !committed.Entry.Same(staged.Entry)
	return committed.LeftOut() != "" || committed.HoldsBackEdits() || hasStagedEdits
}

func (h Hooks) readOwnFiles(ctx context.Context, heldBack []string, changes stage.Changes) (map[string]ownFile, error) {
	staged, err := h.Stager.Index.Entries(ctx, heldBack)
	if err != nil {
		return nil, err
	}
	var paths, others []string
	for _, path := range heldBack {
		if staged[path] == nil {
			continue
		}
		if changes.At(path) != nil {
			paths = append(paths, path)
		} else {
			others = append(others, path)
		}
	}
	if len(others) <= maxOtherFilesRead {
		paths = append(paths, others...)
	}

	read, _ := h.Stager.Worktree.ReadFiles(paths) // one that cannot be read is left out, like the rest
	files := map[string]ownFile{}
	for i, file := range read {
		if file == nil {
			continue
		}
		// A file that is too large to load would show whatever the hook writes into it.
		if _, loaded := file.Loaded(); loaded {
			files[paths[i]] = ownFile{inWorktree: file, staged: staged[paths[i]]}
		}
	}
	return files, nil
}
