package gitfs

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/recording"
	"git-codex-patch/gitfs/internal/refs"
)

// planMoveBack returns how the branch must move to reverse target's move of it, or nil if it need not.
func planMoveBack(ctx context.Context, ws *workspace, target *record.Record) (*record.Commit, error) {
	made := target.Commit
	if made == nil {
		return nil, nil
	}
	head, err := ws.refs.Head(ctx)
	if err != nil {
		return nil, err
	}
	if head.Commit == made.Old {
		return nil, nil // the user has reset it already
	}

	if head.Branch != made.Ref || !slices.Contains(made.New, head.Commit) {
		return nil, cannotMoveBack(target, "is no longer the tip of the branch")
	}
	if made.Old == "" && head.Branch == "" {
		return nil, cannotMoveBack(target, "is the first commit of a detached HEAD")
	}
	if !made.Back {
		remote, err := ws.git.RemoteBranchWith(ctx, made.New[0])
		if err != nil {
			return nil, err
		}
		if remote != "" {
			return nil, cannotMoveBack(target, "is on "+remote)
		}
	}
	move := &record.Commit{Ref: head.Branch, Old: head.Commit, New: []string{made.Old}, Back: !made.Back}
	return move, ws.refs.CheckNoMerge(ctx)
}

// cannotMoveBack refuses, and names the git command that does the job. why says what is wrong with target's commit.
func cannotMoveBack(target *record.Record, why string) error {
	made := target.Commit
	if made.Back {
		return failure.New(CodeCommitted, "", "the branch has moved since this undo",
			"use 'git cherry-pick "+abbreviate(made.Old)+"' to bring the commit back")
	}
	var newestFirst []string
	for _, id := range slices.Backward(made.New) {
		newestFirst = append(newestFirst, abbreviate(id))
	}
	message := fmt.Sprintf("application %d is in commit %s, which %s", target.ID, newestFirst[0], why)
	return failure.New(CodeCommitted, "", message, "use 'git revert "+strings.Join(newestFirst, " ")+"' instead")
}

func abbreviate(id string) string { return id[:min(12, len(id))] }

// movedBack is what an undo has done to the branch.
type movedBack struct {
	takenBack   []string // commits that have left it
	broughtBack []string // by the undo of an undo
	notes       []string
}

// moveBack makes move, which may be nil.
func moveBack(ctx context.Context, ws *workspace, target *record.Record, move *record.Commit) (movedBack, error) {
	if move == nil {
		return movedBack{}, nil
	}
	from := refs.Head{Branch: move.Ref, Commit: move.Old}
	step := refs.Step{Commit: move.Tip(), Reason: fmt.Sprintf("codex-patch: undo %d", target.ID)}
	mover := refs.Mover{Refs: ws.refs, Hooks: ws.hooks}
	if _, err := mover.Move(ctx, from, []refs.Step{step}); err != nil {
		return movedBack{}, err
	}
	if !move.Back {
		return movedBack{broughtBack: move.New}, nil
	}

	// Of two split commits, the user may have reset the second away already.
	made := target.Commit.New
	moved := movedBack{takenBack: made[:slices.Index(made, move.Old)+1]}
	if !target.Commit.Shared {
		return moved, nil
	}
	moved.notes = []string{"the other applications in that commit stay applied and staged, and are uncommitted again"}
	return moved, recording.NoteCommit(othersInCommit(ws.recorder.Journal, target), nil)
}

// othersInCommit returns the applications that were committed together with target.
func othersInCommit(journal record.Journal, target *record.Record) (others []*record.Record) {
	for rec, err := range journal.All() {
		if err != nil || rec.ID == target.ID || rec.Undoes != 0 {
			continue
		}
		if rec.Commit != nil && rec.Commit.Tip() == target.Commit.Tip() {
			others = append(others, rec)
		}
	}
	return others
}
