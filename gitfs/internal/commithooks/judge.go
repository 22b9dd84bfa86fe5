package commithooks

import (
	"context"
	"slices"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/rules"
	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/linediff"
)

// judge accepts an edit, or refuses it if its blob may hold work of the user's.
func (r *Run) judge(ctx context.Context, e edit, converter *rules.Converter) (*acceptedEdit, error) {
	isWholeFile := false
	if e.after != nil && e.file != nil {
		// If git cannot tell, the entry gets no stat data, and git looks again later.
		isWholeFile, _ = converter.IsStagedAs(ctx, e.path, e.file, e.after)
	}
	if !r.own.heldBack[e.path] {
		accepted := &acceptedEdit{forIndex: git.Update{Path: e.path, Entry: e.after}}
		if isWholeFile {
			accepted.forIndex.Stat = e.file.Stat
			accepted.explainedFile = e.file
		}
		return accepted, nil
	}

	v, err := r.versionsOf(ctx, e, converter)
	if err != nil {
		return nil, err
	}
	if v == nil || v.mayHaveTakenOwnWork(isWholeFile) {
		return nil, tookOwnWork(e.path)
	}
	return r.acceptBesideOwnWork(ctx, e, v, isWholeFile)
}

func tookOwnWork(path string) error {
	return failure.New(failure.HookRestaged, path,
		"the pre-commit hook staged this file together with edits of yours that were held back, so no commit was made",
		"commit or stash those edits first, or use --no-verify")
}

// versions are those of one file with held-back work, all in one form.
type versions struct {
	form rules.TextForm

	committed *fsfile.File // in the commit, before the hook
	formatted *fsfile.File // in the commit, after the hook
	staged    *fsfile.File // in the real index
	worktree  *fsfile.File // before the hook
	now       *fsfile.File // in the worktree, after the hook
}

// versionsOf returns nil if any of them is missing or cannot be had as text.
func (r *Run) versionsOf(ctx context.Context, e edit, converter *rules.Converter) (*versions, error) {
	own, wasRead := r.own.files[e.path]
	addsOrRemoves := e.before == nil || e.after == nil
	if !wasRead || addsOrRemoves || e.file == nil {
		return nil, nil
	}
	form, err := converter.TextForm(ctx, e.path, own.inWorktree, e.before)
	if err != nil {
		return nil, err
	}
	v := &versions{
		form:      form,
		committed: form.OfEntry(ctx, e.before),
		formatted: form.OfEntry(ctx, e.after),
		staged:    form.OfEntry(ctx, own.staged),
		worktree:  form.OfFile(ctx, own.inWorktree),
		now:       form.OfFile(ctx, e.file),
	}
	if slices.Contains([]*fsfile.File{v.committed, v.formatted, v.staged, v.worktree, v.now}, nil) {
		return nil, nil
	}
	return v, nil
}

// mayHaveTakenOwnWork is false for a hook such as lint-staged, which hides the user's edits while the formatter runs.
func (v *versions) mayHaveTakenOwnWork(stagedWholeFile bool) bool {
	// A hook that stages the file as it stands has taken the edits with it, however it has reshaped them.
	if stagedWholeFile && !v.worktree.Equal(v.committed) {
		return true
	}
	return linediff.MayContainEdits(v.committed, v.worktree, v.formatted) ||
		linediff.MayContainEdits(v.committed, v.staged, v.formatted)
}

// acceptBesideOwnWork works out the real index's entry, which keeps the mode and the edits that the user has staged.
func (r *Run) acceptBesideOwnWork(ctx context.Context, e edit, v *versions, isWholeFile bool) (*acceptedEdit, error) {
	merger := r.hooks.Stager.Merger
	entry := &git.Entry{Mode: e.after.Mode, ID: e.after.ID}
	if ownMode := r.own.files[e.path].staged.Mode; ownMode != e.before.Mode {
		entry.Mode = ownMode
	}
	accepted := &acceptedEdit{forIndex: git.Update{Path: e.path, Entry: entry}}

	if !v.staged.Equal(v.committed) {
		merged, err := merger.Carry(ctx, v.committed, v.formatted, v.staged)
		if err != nil {
			return nil, err
		}
		if merged == nil {
			return nil, tookOwnWork(e.path)
		}
		entry.ID, err = v.form.Store(ctx, merged)
		if err != nil {
			return nil, err
		}
	} else if isWholeFile {
		accepted.forIndex.Stat = e.file.Stat
	}

	expected, err := merger.Carry(ctx, v.committed, v.formatted, v.worktree)
	if err != nil {
		return nil, err
	}
	if v.now.Equal(expected) {
		accepted.explainedFile = e.file
	}
	return accepted, nil
}
