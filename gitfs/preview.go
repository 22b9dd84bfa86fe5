package gitfs

import (
	"context"
	"io"

	"git-codex-patch/gitfs/internal/diff"
	"git-codex-patch/patch"
)

// Preview returns what p would change in the worktree as it is now. It writes nothing. The result is never nil.
func (r *Repository) Preview(ctx context.Context, p *patch.Patch, opts patch.Options) (*Result, error) {
	r, err := r.Reload(ctx)
	if err != nil {
		return notApplied(p), err
	}
	dryRun := ApplyOptions{Options: r.inWorktree(opts), NoStage: true, Check: true}
	if !r.IsGit() {
		return r.applyWithoutGit(ctx, p, dryRun)
	}

	ws := r.openToRead()
	defer ws.close()
	a, err := planApplication(ctx, ws, p, dryRun)
	if err != nil {
		return notApplied(p), err
	}
	result := a.report(a.plan.Delta)

	// The plan of a patch that resumes holds what the stopped run has done already.
	if a.stopped.Found() && len(result.Pending) < len(p.Hunks) {
		remaining := a.stopped.Remaining(result.Transitions)
		result.Changes = remaining.Changes
		result.Transitions = remaining.Transitions
	}
	return result, a.plan.Err()
}

// WriteDiff writes a delta as a diff that git apply turns into the same tree,
// with radius lines of context.
func (r *Repository) WriteDiff(w io.Writer, delta *patch.Delta, radius int) error {
	return diff.Write(w, r.location.Format, delta, radius)
}

// DiffChanges returns the changes of a delta as [Repository.WriteDiff] shows them. A move is
// a rename only from a path that is gone to one that was free, and a file that becomes
// a link, or the reverse, is deleted and added.
func DiffChanges(delta *patch.Delta) []patch.Change { return diff.Changes(delta) }
