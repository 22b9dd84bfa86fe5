// Package commit turns staging's decisions into a commit, as git commit would make it.
//
// [Maker.Prepare] finds every reason to refuse before anything is written. Once the
// plan is staged, [Maker.Make] goes through three parts that know nothing of each other:
// building the objects (build.go), the hooks (package commithooks), and moving the branch (publish.go).
package commit

import (
	"context"
	"slices"

	"git-codex-patch/gitfs/internal/commithooks"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/odb"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/refs"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/gitfs/quote"
	"git-codex-patch/patch"
)

// Options are gitfs.CommitOptions, which documents them.
type Options struct {
	Message      string
	Author       string
	Trailers     []string
	Signoff      bool
	Sign, NoSign bool
	SignKey      string
	NoVerify     bool
	SplitMoves   bool
	Amend        bool
	EditMessage  bool
}

// Maker makes the commit of one operation.
type Maker struct {
	// Options are the user's.
	Options Options
	// Partly is set if the commit may hold only a part of its applications.
	Partly bool
	// People comes from [FindPeople].
	People func() (People, error)
	// Git and Config decide on the message's form and on signing.
	Git    git.Client
	Config git.Config
	// Objects takes the trees and commits.
	Objects odb.Objects
	// Stager decides what the commit holds.
	Stager *stage.Stager
	// Hooks may change or reject it.
	Hooks commithooks.Hooks
	// Mover puts it on the branch.
	Mover refs.Mover
	// YieldTerminal is called before a signer runs, which may ask for a passphrase.
	YieldTerminal func()
}

// Outcome is what [Maker.Make] did, also when it failed.
type Outcome struct {
	// Commits are the ids of those that are on the branch, oldest first.
	Commits []string
	// HookEdits are what the pre-commit hook has changed in them, as the worktree would have it.
	HookEdits []patch.Transition
	// Notes are for the user.
	Notes []string
}

// Make commits the Commit decisions of staged, the plan that staging has returned, and notes the commits in records.
func (m *Maker) Make(ctx context.Context, draft *Draft, staged *stage.Plan, records []*record.Record) (Outcome, error) {
	updates := staged.Commit.Updates(staged.Basis.Changes, draft.Parent.Entries)
	if len(updates) == 0 && !m.Options.Amend {
		return Outcome{Notes: []string{"no commit was made, since it would have been empty"}}, nil
	}
	planned, err := draft.Parent.treeWith(ctx, updates)
	if err != nil {
		return Outcome{}, err
	}
	hooks, err := m.Hooks.Begin(ctx, commithooks.Commit{
		Tree: planned, Plan: staged, Author: draft.people.Author, NoVerify: m.Options.NoVerify,
		KeepsMessage: m.Options.Amend && m.Options.Message == "", Editor: draft.editor,
	})
	if err != nil {
		return Outcome{}, err
	}
	defer hooks.End()

	edits, err := hooks.PreCommit(ctx, records)
	if err != nil {
		return Outcome{}, err
	}
	var notes []string
	tree := planned
	if len(edits) > 0 {
		tree, err = draft.Parent.treeWith(ctx, slices.Concat(updates, edits))
		if err != nil {
			return Outcome{}, err
		}
		notes = append(notes, "the pre-commit hook changed "+quote.List(git.PathsOf(edits)))
	}
	if draft.changesNothing(tree) {
		return Outcome{Notes: append(notes, m.whyEmpty())}, nil
	}

	commits, err := m.commitTree(ctx, draft, staged, tree, hooks, records)
	return Outcome{Commits: commits, HookEdits: hooks.Edits(), Notes: notes}, err
}

// whyEmpty explains a commit that had something to make, and yet came to nothing.
func (m *Maker) whyEmpty() string {
	if m.Options.Amend {
		return "the commit was not amended, since that would leave it empty; 'git reset --soft HEAD^' drops it"
	}
	return "no commit was made, since the hook left it empty"
}

// commitTree settles the messages, builds the commits that lead to tree, and publishes them.
func (m *Maker) commitTree(
	ctx context.Context, draft *Draft, staged *stage.Plan, tree string, hooks *commithooks.Run, records []*record.Record,
) ([]string, error) {
	contents, err := m.split(ctx, draft, staged, tree)
	if err != nil {
		return nil, err
	}
	contents, err = withFinalMessages(ctx, contents, hooks, draft)
	if err != nil {
		return nil, err
	}
	built, err := m.build(ctx, draft, contents)
	if err != nil {
		return nil, err
	}
	move := record.Commit{
		Ref:    draft.Parent.Head.Branch,
		Old:    draft.Parent.Head.Commit,
		Shared: len(records) > 1,
		Partly: m.Partly || staged.Commit.LeaveAnyOut(),
		Amends: m.Options.Amend,
	}
	published, err := publish(ctx, m.Mover, move, built, records)
	if err != nil {
		return published, err
	}
	hooks.PostCommit(ctx)
	if m.Options.Amend {
		hooks.PostAmend(ctx, git.Rewrite{Old: draft.Parent.Head.Commit, New: published[0]})
	}
	return published, nil
}

// withFinalMessages passes each message through the hooks and the editor, which may change or reject it.
func withFinalMessages(ctx context.Context, contents []content, hooks *commithooks.Run, draft *Draft) ([]content, error) {
	final := make([]content, len(contents))
	treeBefore := draft.firstTree
	for i, c := range contents {
		shown, err := draft.composer.WithComments(ctx, c.message, treeBefore, c.tree)
		if err != nil {
			return nil, err
		}
		edited, err := hooks.Message(ctx, shown)
		if err != nil {
			return nil, err
		}
		finished, err := draft.composer.Finish(ctx, edited)
		if err != nil {
			return nil, err
		}
		final[i] = content{tree: c.tree, message: finished}
		treeBefore = c.tree
	}
	return final, nil
}
