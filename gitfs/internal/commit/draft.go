package commit

import (
	"cmp"
	"context"
	"strings"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/message"
	"git-codex-patch/gitfs/internal/odb"
	"git-codex-patch/gitfs/internal/stage"
)

// Draft is all of a commit but its content, which comes from the plan that is staged.
type Draft struct {
	// Parent is what it goes on top of or, in an amend, what it replaces. Its tree starts from that one's.
	Parent Parent

	parents   []string // those that it names
	firstTree string   // the first one's tree, or the empty tree
	people    People
	composer  message.Composer
	message   string
	editor    string // empty unless the message is to be edited
}

// changesNothing reports whether git would refuse a commit of tree as empty. It never says that of a merge.
func (d *Draft) changesNothing(tree string) bool { return tree == d.firstTree && len(d.parents) <= 1 }

func (m *Maker) draft(ctx context.Context, parent Parent, plan *stage.Plan) (*Draft, error) {
	people, err := m.People()
	if err != nil {
		return nil, err
	}
	draft := &Draft{Parent: parent, people: people, message: m.Options.Message}
	if m.Options.Amend {
		if err := m.takeOverFromHead(ctx, draft); err != nil {
			return nil, err
		}
	} else {
		if parent.Head.Commit != "" {
			draft.parents = []string{parent.Head.Commit}
		}
		draft.firstTree = parent.tree.ID
		if draft.message == "" {
			draft.message = message.Summarise(committedChanges(plan))
		}
	}
	draft.firstTree = cmp.Or(draft.firstTree, m.Hooks.Location.Format.EmptyTree())
	return draft, m.composeMessage(ctx, draft)
}

// takeOverFromHead gives draft what an amend keeps of the commit that it replaces.
func (m *Maker) takeOverFromHead(ctx context.Context, draft *Draft) error {
	head := draft.Parent.Head.Commit
	if head == "" {
		return failure.New(failure.Uncommittable, "", "there is no commit to amend yet", "commit without --amend")
	}
	if m.Options.SplitMoves {
		return failure.New(failure.Uncommittable, "", "an amend makes one commit, so it cannot split off the moves", "")
	}
	old, err := m.Git.ReadCommit(ctx, m.Config, head)
	if err != nil {
		return failure.Wrap(failure.Git, "read HEAD", err)
	}
	draft.parents = old.Parents
	draft.message = cmp.Or(draft.message, old.Message)
	if m.Options.Author == "" {
		draft.people.Author = old.Author
	} else {
		draft.people.Author = withDateOf(old.Author, draft.people.Author)
	}
	if len(old.Parents) == 0 {
		return nil
	}
	first, err := odb.OpenTree(ctx, m.Objects, old.Parents[0])
	if err != nil {
		return failure.Wrap(failure.Git, "read HEAD's parent", err)
	}
	draft.firstTree = first.ID
	return nil
}

// withDateOf returns identity with the date of another. Each is "Name <email> time zone".
func withDateOf(dated, identity string) string {
	return identity[:strings.LastIndexByte(identity, '>')] + dated[strings.LastIndexByte(dated, '>'):]
}

// composeMessage tidies the draft's message, adds the trailers, and finds the editor if one is wanted.
func (m *Maker) composeMessage(ctx context.Context, draft *Draft) (err error) {
	draft.composer = message.Composer{Git: m.Git, Cleanup: m.Config.String("commit.cleanup"), Trailers: m.Options.Trailers}
	if m.Options.Signoff {
		draft.composer.SignOffAs = draft.people.Committer
	}
	if m.Options.EditMessage {
		draft.composer = draft.composer.ForEditor(m.Config, draft.message)
		draft.editor, err = m.Git.Editor(ctx)
		if err != nil {
			return failure.New(failure.Message, "", "there is no editor for the commit message", "set core.editor or EDITOR")
		}
	}
	draft.message, err = draft.composer.Compose(ctx, draft.message)
	return err
}
