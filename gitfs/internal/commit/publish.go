package commit

import (
	"context"
	"errors"

	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/recording"
	"git-codex-patch/gitfs/internal/refs"
)

// publish moves the branch from where move starts through commits, and returns the ids of those that it has reached.
func publish(ctx context.Context, mover refs.Mover, move record.Commit, commits []builtCommit, records []*record.Record) ([]string, error) {
	// This is the last moment at which an interruption can leave the branch alone.
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	onto := refs.Head{Branch: move.Ref, Commit: move.Old}
	steps := make([]refs.Step, len(commits))
	for i, commit := range commits {
		action := "commit: "
		if i == 0 && onto.Commit == "" {
			action = "commit (initial): "
		} else if move.Amends {
			action = "commit (amend): "
		}
		steps[i] = refs.Step{Commit: commit.id, Reason: action + commit.subject}
		move.New = append(move.New, commit.id)
	}

	// The records are told first, so that a crash in between can be undone.
	if err := recording.NoteCommit(records, &move); err != nil {
		return nil, err
	}
	made, err := mover.Move(ctx, onto, steps)
	if made == 0 {
		return nil, errors.Join(err, recording.NoteCommit(records, nil))
	}
	return move.New[:made], err
}
