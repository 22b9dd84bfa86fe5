package commithooks

import (
	"context"
	"errors"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/rules"
	"git-codex-patch/patch"
	"git-codex-patch/patch/fsfile"
)

// edit is an entry that the pre-commit hook has changed in the commit's index.
type edit struct {
	path          string
	before, after *git.Entry   // nil where there is none
	file          *fsfile.File // in the worktree, after the hook
}

// acceptedEdit is an edit that holds no work of the user's.
type acceptedEdit struct {
	// forIndex is the update for the real index, where the user's staged edits stay.
	forIndex git.Update
	// inCommit is the change of the commit's file.
	inCommit patch.Transition
	// explainedFile is the worktree's file, if the patch, this edit and the user's earlier edits are all that it holds.
	explainedFile *fsfile.File
}

// takeEdits returns what the hook has staged, for the commit, and puts what it accepts in the real index too.
func (r *Run) takeEdits(ctx context.Context, records []*record.Record) ([]git.Update, error) {
	edits, err := r.findEdits(ctx)
	if err != nil || len(edits) == 0 {
		return nil, err
	}
	forCommit := make([]git.Update, len(edits))
	for i, e := range edits {
		forCommit[i] = git.Update{Path: e.path, Entry: e.after}
	}

	converter := r.hooks.Stager.Rules.Converter(git.PathsOf(forCommit), nil)
	var accepted []acceptedEdit
	var errs []error
	for _, e := range edits {
		verdict, err := r.judge(ctx, e, converter)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		verdict.inCommit = asTransition(ctx, e, converter)
		accepted = append(accepted, *verdict)
		r.edits = append(r.edits, verdict.inCommit)
	}
	errs = append(errs, r.stageInRealIndex(ctx, accepted, records))
	return forCommit, errors.Join(errs...)
}

// Edits returns what the pre-commit hook has changed in the commit, as the worktree would have it.
func (r *Run) Edits() []patch.Transition { return r.edits }

// asTransition is for the report and the record, which do without a blob that cannot be read.
func asTransition(ctx context.Context, e edit, converter *rules.Converter) patch.Transition {
	t := patch.Transition{Path: e.path}
	if e.before != nil {
		t.Before, _ = converter.ToWorktreeForm(ctx, e.path, e.before, nil)
	}
	if e.after != nil {
		t.After, _ = converter.ToWorktreeForm(ctx, e.path, e.after, e.file)
	}
	return t
}

func (r *Run) findEdits(ctx context.Context) ([]edit, error) {
	differences, err := r.hooks.Git.With("GIT_INDEX_FILE="+r.indexFile).IndexDifferences(ctx, r.commit.Tree)
	if err != nil {
		return nil, err
	}
	var edits []edit
	var paths []string
	for _, difference := range differences {
		after := r.withoutOwnChmod(difference)
		if !after.Same(difference.InTree) {
			edits = append(edits, edit{path: difference.Path, before: difference.InTree, after: after})
			paths = append(paths, difference.Path)
		}
	}
	files, err := r.hooks.Stager.Worktree.ReadFiles(paths)
	if err != nil {
		return nil, failure.Wrap(patch.CodeIO, "read what the hook changed", err)
	}
	for i := range edits {
		edits[i].file = files[i]
	}
	return edits, nil
}

// withoutOwnChmod returns the hook's entry, less a change of mode that its git add has only picked up from the user's file.
func (r *Run) withoutOwnChmod(difference git.Difference) *git.Entry {
	before, after := difference.InTree, difference.InIndex
	beforeHook := r.beforeHook(difference.Path)
	if beforeHook == nil || !isRegularFile(before) || !isRegularFile(after) {
		return after
	}
	if !r.hooks.Runner.Config.Enabled("core.fileMode", true) {
		return after // git add then picks up no mode, so the hook has asked for this one
	}
	if beforeHook.IsExecutable() != (after.Mode == filemode.Executable) {
		return after // the hook has changed the mode itself
	}
	return &git.Entry{Mode: before.Mode, ID: after.ID}
}

// beforeHook returns the worktree's file as the hook found it, or nil if that was not read.
func (r *Run) beforeHook(path string) *fsfile.File {
	if own, wasRead := r.own.files[path]; wasRead {
		return own.inWorktree
	}
	if t := r.commit.Plan.Basis.Changes.At(path); t != nil {
		return t.After
	}
	return nil
}

func isRegularFile(entry *git.Entry) bool {
	return entry != nil && (entry.Mode == filemode.Regular || entry.Mode == filemode.Executable)
}

// stageInRealIndex also makes the edits part of the applications, so that undo takes them back with those.
func (r *Run) stageInRealIndex(ctx context.Context, edits []acceptedEdit, records []*record.Record) error {
	updates := make([]git.Update, len(edits))
	for i, e := range edits {
		updates[i] = e.forIndex
	}
	seen, err := r.hooks.Stager.Index.View(ctx, git.PathsOf(updates))
	if err != nil {
		return err
	}
	if err := r.recordEdits(records, edits, seen.Entries); err != nil {
		return failure.Wrap(failure.Record, "record the hook's edits", err)
	}
	return r.hooks.Stager.UpdateIndex(ctx, seen, updates)
}
