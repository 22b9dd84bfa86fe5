package commit

import (
	"context"
	"slices"
	"unicode/utf8"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/message"
	"git-codex-patch/gitfs/internal/odb"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/patch"
)

// Building only adds objects. No hook runs, and no ref moves.

// content is what one commit holds.
type content struct {
	tree    string
	message string
}

// builtCommit is a commit that is stored, and on no branch yet.
type builtCommit struct {
	id      string
	subject string
}

// treeWith stores the parent's tree with the updates made, and returns its id.
func (p Parent) treeWith(ctx context.Context, updates []git.Update) (string, error) {
	id, err := p.tree.Write(ctx, updates)
	return id, failure.Wrap(failure.Git, "store the tree", err)
}

// split returns the commits that lead to tree: that one alone, or first one of
// the bare moves, if that is asked for and makes a difference.
func (m *Maker) split(ctx context.Context, draft *Draft, plan *stage.Plan, tree string) ([]content, error) {
	whole := content{tree: tree, message: draft.message}
	if !m.Options.SplitMoves {
		return []content{whole}, nil
	}
	moves, err := bareMoves(ctx, plan, draft.Parent.Entries)
	if err != nil {
		return nil, err
	}
	if len(moves) == 0 {
		return []content{whole}, nil
	}
	movedTree, err := draft.Parent.treeWith(ctx, moves)
	if err != nil {
		return nil, err
	}
	if movedTree == tree || movedTree == draft.Parent.tree.ID {
		return []content{whole}, nil
	}

	// The user's subject is kept, since a commit-msg hook may insist on its form.
	text := message.Subject(draft.message) + " (moves only)"
	if m.Options.Message == "" {
		isOther := func(change patch.Change) bool { return change.Op != patch.Move }
		text = message.Summarise(slices.DeleteFunc(committedChanges(plan), isOther))
	}
	text, err = draft.composer.Compose(ctx, text)
	if err != nil {
		return nil, err
	}
	return []content{{tree: movedTree, message: text}, whole}, nil
}

// bareMoves returns the updates that give each moved file its new name and leave its blob as the parent has it.
func bareMoves(ctx context.Context, plan *stage.Plan, parent git.Entries) ([]git.Update, error) {
	var removals, arrivals []git.Update
	changes := plan.Basis.Changes
	for _, t := range changes.List {
		if parent[t.From] == nil || plan.Commit[t.Path].LeftOut() != "" {
			continue
		}
		// The old blob must not stand, even for one commit, at a path where git would store the file another way.
		keepsForm, err := plan.Basis.Forms.KeepsForm(ctx, changes.At(t.From), &t)
		if err != nil {
			return nil, err
		}
		if keepsForm {
			removals = append(removals, git.Update{Path: t.From})
			arrivals = append(arrivals, git.Update{Path: t.Path, Entry: parent[t.From]})
		}
	}
	// In a swap, a path is both left and arrived at, and the later update wins.
	return slices.Concat(removals, arrivals), nil
}

// build stores a commit for each of contents, the first on the draft's parents and each other on the one before.
func (m *Maker) build(ctx context.Context, draft *Draft, contents []content) ([]builtCommit, error) {
	var built []builtCommit
	parents := draft.parents
	for _, c := range contents {
		commit := m.describe(c, parents, draft.people)
		if commit.Sign {
			m.YieldTerminal()
		}
		id, err := m.Objects.WriteCommit(ctx, commit)
		if err != nil {
			return nil, failure.Wrap(failure.Git, "make the commit", err)
		}
		built = append(built, builtCommit{id: id, subject: message.Subject(c.message)})
		parents = []string{id}
	}
	return built, nil
}

func (m *Maker) describe(c content, parents []string, people People) odb.Commit {
	wantsSignature := m.Options.Sign || m.Config.Enabled("commit.gpgSign", false)
	isPlainUTF8 := m.Config.String("i18n.commitEncoding") == "" && utf8.ValidString(c.message+people.Author+people.Committer)
	return odb.Commit{
		Tree:      c.tree,
		Parents:   parents,
		Author:    people.Author,
		Committer: people.Committer,
		Message:   c.message,
		Sign:      wantsSignature && !m.Options.NoSign,
		SignKey:   m.Options.SignKey,
		ByGit:     !isPlainUTF8,
	}
}
