package gitfs

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/recording"
	"git-codex-patch/gitfs/internal/refs"
)

// branchMove is what an undo does to the branch. The zero value leaves it alone.
type branchMove struct {
	move        *record.Commit
	takenBack   []string // commits that leave it, oldest first
	broughtBack []string // by the undo of an undo
	// holdsMore is set if those that leave have edits in them besides the undone ones. These stay staged.
	holdsMore bool
	notes     []string
}

// planBranchMove takes back the tool's own commits of the target, from the tip down, or brings back one that an undo took.
func planBranchMove(ctx context.Context, ws *workspace, target undoTarget) (branchMove, error) {
	head := target.survey.Head
	var planned branchMove
	var err error
	if rec := target.newest(); rec.Commit != nil && rec.Commit.Back {
		planned, err = planBringingBack(ctx, ws, rec.Commit, head)
	} else {
		planned, err = planTakingBack(ctx, ws, target, head)
	}
	if err != nil || planned.move == nil {
		return planned, err
	}
	return planned, ws.refs.CheckNoMerge(ctx)
}

func planBringingBack(ctx context.Context, ws *workspace, made *record.Commit, head refs.Head) (branchMove, error) {
	if head.Commit == made.Old {
		return branchMove{}, nil // the user has brought it back already
	}
	switch {
	case isPruned(ctx, ws, made.Old):
		return branchMove{notes: []string{"git has pruned commit " + abbreviate(made.Old) + ", so the change is back without it"}}, nil
	case head.Commit != made.Tip():
		hint := "use 'git cherry-pick " + abbreviate(made.Old) + "' to bring the commit back"
		return branchMove{}, failure.New(CodeCommitted, "", "the branch has moved since this undo", hint)
	}
	back := []string{made.Old}
	return branchMove{move: &record.Commit{Ref: head.Branch, Old: head.Commit, New: back}, broughtBack: back}, nil
}

// isPruned is false if git cannot tell. Moving the branch then fails with git's own reason.
func isPruned(ctx context.Context, ws *workspace, commit string) bool {
	exists, err := ws.objects.Has(ctx, commit)
	return err == nil && !exists
}

func planTakingBack(ctx context.Context, ws *workspace, target undoTarget, head refs.Head) (planned branchMove, err error) {
	committed := slices.DeleteFunc(slices.Clone(target.records), func(rec *record.Record) bool { return !isInOwnCommit(ctx, ws, target, rec) })
	tip := head.Commit
	for {
		at := slices.IndexFunc(committed, func(rec *record.Record) bool { return slices.Contains(rec.Commit.New, tip) })
		if at < 0 || tip == "" {
			break
		}
		rec := committed[at]
		err := checkUnpublished(ctx, ws, rec, head)
		if rec.Commit.Amends && (err != nil || isPruned(ctx, ws, rec.Commit.Old)) {
			break
		}
		if err != nil {
			return branchMove{}, err
		}
		// Of two split commits, the user may have reset the second away already.
		made := rec.Commit
		planned.takenBack = slices.Concat(made.New[:slices.Index(made.New, tip)+1], planned.takenBack)
		planned.holdsMore = planned.holdsMore || holdsMoreThan(target, made)
		committed = slices.DeleteFunc(committed, func(other *record.Record) bool { return other.Commit.Tip() == made.Tip() })
		tip = made.Old
	}

	// A commit that has been amended, rebased or reset away is the user's affair, like one that they made themselves.
	// So is an amend that has to stay: git revert would take back all of the commit that it replaced.
	for _, rec := range slices.Backward(committed) {
		isThere := slices.ContainsFunc(target.editsOf(rec), (*claims.Edit).IsUndoable) // and not reverted already
		mayBeOnBranch := tip != "" && !rec.Commit.Amends
		if isThere && mayBeOnBranch && ws.git.IsAncestor(ctx, rec.Commit.New[0], tip) {
			return branchMove{}, cannotTakeBack(rec, "is no longer the tip of the branch")
		}
	}
	if len(planned.takenBack) > 0 {
		planned.move = &record.Commit{Ref: head.Branch, Old: head.Commit, New: []string{tip}, Back: true}
	}
	return planned, nil
}

// holdsMoreThan reports whether made is also a commit of an edit that is not selected.
func holdsMoreThan(target undoTarget, made *record.Commit) bool {
	return slices.ContainsFunc(target.survey.Records, func(rec *record.Record) bool {
		isUndoneWhole := slices.Contains(target.records, rec) && target.isWhole(rec)
		return isIn(rec, made.New) && !isUndoneWhole
	})
}

// isIn reports whether the tool's commit of the application rec is among commits.
func isIn(rec *record.Record, commits []string) bool {
	return rec.Undoes == 0 && rec.Commit != nil && slices.Contains(commits, rec.Commit.New[0])
}

// isInOwnCommit reports whether this tool has made a commit of some of the selected edits of rec.
func isInOwnCommit(ctx context.Context, ws *workspace, target undoTarget, rec *record.Record) bool {
	if rec.Commit == nil || rec.Undoes != 0 || target.isWhole(rec) {
		return rec.Commit != nil
	}
	committed := those(target.editsOf(rec), func(e *claims.Edit) bool { return e.State == claims.Committed })
	if len(committed) == 0 || !rec.Commit.Partly || rec.Commit.Old == "" {
		return len(committed) > 0
	}
	changed, _ := ws.git.DifferingPaths(ctx, rec.Commit.Old, rec.Commit.Tip()) // it may have been pruned
	return slices.ContainsFunc(committed, func(e *claims.Edit) bool {
		return slices.ContainsFunc(e.File().Names(), func(name string) bool { return changed[name] })
	})
}

func checkUnpublished(ctx context.Context, ws *workspace, rec *record.Record, head refs.Head) error {
	if rec.Commit.Old == "" && head.Branch == "" {
		return cannotTakeBack(rec, "is the first commit of a detached HEAD")
	}
	remote, err := ws.git.RemoteBranchWith(ctx, rec.Commit.New[0])
	if err == nil && remote != "" {
		return cannotTakeBack(rec, "is on "+remote)
	}
	return err
}

// cannotTakeBack refuses, and names the git command that does the job. why says what is wrong with rec's commit.
func cannotTakeBack(rec *record.Record, why string) error {
	var newestFirst []string
	for _, id := range slices.Backward(rec.Commit.New) {
		newestFirst = append(newestFirst, abbreviate(id))
	}
	message := fmt.Sprintf("application %d is in commit %s, which %s", rec.ID, newestFirst[0], why)
	return failure.New(CodeCommitted, "", message, "use 'git revert "+strings.Join(newestFirst, " ")+"' instead")
}

func abbreviate(id string) string { return id[:min(12, len(id))] }

// moveBranch returns the notes about what else was in the commits that have left the branch.
func moveBranch(ctx context.Context, ws *workspace, target undoTarget, planned branchMove) (notes []string, err error) {
	move := planned.move
	if move == nil {
		return nil, nil
	}
	from := refs.Head{Branch: move.Ref, Commit: move.Old}
	step := refs.Step{Commit: move.Tip(), Reason: fmt.Sprintf("codex-patch: undo %d", target.newest().ID)}
	mover := refs.Mover{Refs: ws.refs, Hooks: ws.hooks}
	if _, err := mover.Move(ctx, from, []refs.Step{step}); err != nil {
		return nil, err
	}

	if !planned.holdsMore {
		return nil, nil
	}
	others := slices.DeleteFunc(slices.Clone(target.survey.Records), func(rec *record.Record) bool {
		return !isIn(rec, planned.takenBack) || slices.Contains(target.records, rec)
	})
	const note = "the other applications in that commit, and any other edits, stay applied and staged, and are uncommitted again"
	return []string{note}, recording.NoteCommit(others, nil)
}
