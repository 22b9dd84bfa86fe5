package gitfs

import (
	"fmt"
	"slices"
	"strings"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/record"
)

// planMove returns how the branch must move to take back the target's commits, if it has any left.
func (u *undoing) planMove() (*record.Commit, error) {
	made := u.target.Commit
	if made == nil {
		return nil, nil
	}
	now, err := u.readHead()
	if err != nil || now.commit == made.Old {
		return nil, err
	}
	revert := func(why string) error {
		if made.Back {
			return failure.New(failure.Committed, "", "the branch has moved since this undo", "use 'git cherry-pick "+abbreviate(made.Old)+"' to bring the commit back")
		}
		ids := make([]string, len(made.New))
		for i, id := range made.New {
			ids[len(ids)-1-i] = abbreviate(id)
		}
		return failure.New(failure.Committed, "", fmt.Sprintf("application %d is in commit %s, which %s", u.target.ID, ids[0], why),
			"use 'git revert "+strings.Join(ids, " ")+"' instead")
	}
	switch {
	case now.ref != made.Ref || !slices.Contains(made.New, now.commit):
		return nil, revert("is no longer the tip of the branch")
	case made.Old == "" && now.ref == "":
		return nil, revert("is the first commit of a detached HEAD")
	case !made.Back:
		remotes, err := u.git.Run(u.ctx, "for-each-ref", "--count=1", "--format=%(refname:short)", "--contains="+made.New[0], "refs/remotes")
		if err != nil {
			return nil, err
		}
		if remotes != "" {
			return nil, revert("is on " + strings.TrimSpace(remotes))
		}
	}
	return &record.Commit{Ref: now.ref, Old: now.commit, New: []string{made.Old}, Back: !made.Back}, u.checkNoMerge()
}

func abbreviate(id string) string { return id[:min(12, len(id))] }

func (u *undoing) move(move *record.Commit) error {
	if _, err := u.moveHead(move, []string{fmt.Sprintf("codex-patch: undo %d", u.target.ID)}); err != nil {
		return err
	}
	if !move.Back {
		u.result.Commits = move.New
		return nil
	}
	made := u.target.Commit.New
	u.result.TakenBack = made[:slices.Index(made, move.Old)+1]
	if !u.target.Commit.Shared {
		return nil
	}
	var others []*record.Record
	for rec, err := range u.journal.All() {
		if err == nil && rec.ID != u.target.ID && rec.Undoes == 0 && rec.Commit != nil && rec.Commit.Tip() == u.target.Commit.Tip() {
			others = append(others, rec)
		}
	}
	u.result.Notes = append(u.result.Notes, "the other applications in that commit stay applied and staged, and are uncommitted again")
	return setCommit(others, nil)
}
