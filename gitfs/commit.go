package gitfs

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/odb"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/quote"
	"git-codex-patch/patch"
	"git-codex-patch/patch/parallel"
)

// CommitOptions are those of git commit.
type CommitOptions struct {
	// Message is the commit message; if it is empty, one is made from the delta.
	Message string
	// Author is "Name <email>", or a pattern to find among earlier authors.
	Author string
	// Trailers are added as by git commit --trailer.
	Trailers []string
	// Signoff adds a Signed-off-by trailer for the committer.
	Signoff bool
	// Sign signs the commit, with SignKey if that is set. NoSign overrides commit.gpgSign.
	Sign, NoSign bool
	SignKey      string
	// NoVerify skips the pre-commit and commit-msg hooks.
	NoVerify bool
	// SplitMoves commits the bare moves first, so that git log --follow survives a rewrite.
	SplitMoves bool
}

// committer makes the commit for one staging.
type committer struct {
	*session
	opts              CommitOptions
	author, committer func() (string, error)

	staging  *staging
	staged   []outcome // for the index
	outcomes []outcome // for the commit
	committed
	message string
}

func (s *session) newCommitter(opts CommitOptions) *committer {
	c := &committer{session: s, opts: opts}
	now := time.Now()
	if c.committer = c.identity("COMMITTER", now); opts.Author == "" {
		c.author = c.identity("AUTHOR", now)
	} else {
		c.author = parallel.Start(c.findAuthor)
	}
	return c
}

// prepare decides the commit's content, and finds every reason to refuse it before anything is written.
func (c *committer) prepare(st *staging, staged []outcome) (err error) {
	c.staging, c.staged = st, staged
	if err := c.checkNoMerge(); err != nil {
		return err
	}
	if c.committed, err = c.readCommitted(pathsOf(st.transitions)); err != nil {
		return failure.Wrap(failure.Git, "read HEAD", err)
	}
	if slices.ContainsFunc(st.transitions, func(t patch.Transition) bool { return !c.base[t.Path].Same(st.base[t.Path]) }) {
		if c.outcomes, err = st.decide(c.base); err != nil {
			return err
		}
	} else {
		c.outcomes = slices.Clone(staged)
		st.reconcile(c.outcomes, c.base)
	}
	var refusals patch.Errors
	for i, t := range st.transitions {
		reason := cmp.Or(staged[i].leftOut(), c.outcomes[i].leftOut())
		if to := st.movedTo[t.Path]; reason == "" || reason == Ignored || to != "" && t.After == nil && !st.isIgnored(to) {
			continue
		}
		err := failure.New(failure.Uncommittable, t.Path, "cannot commit only the patch: "+reason.Explain(), "")
		if reason == Untracked && staged[i].leftOut() == "" {
			err.Message = "cannot commit only the patch: the file is staged but has never been committed"
		}
		if reason.Remedy() != "" {
			err.Hint = reason.Remedy() + " commits the file as it is, with your own edits"
		}
		refusals = append(refusals, err)
	}
	if len(refusals) > 0 {
		return refusals
	}
	_, authorErr := c.author()
	_, committerErr := c.committer()
	if err := cmp.Or(authorErr, committerErr); err != nil {
		return failure.Wrap(failure.Git, "tell who is committing", err)
	}
	message := c.opts.Message
	if message == "" {
		message = summarise(c.changes())
	}
	if c.message, err = c.compose(message); err == nil {
		c.anticipateCommit(reflogEntry(odb.Commit{Parent: c.head.commit, Message: c.message}))
	}
	return err
}

// changes is the part of the delta that goes into the commit.
func (c *committer) changes() []patch.Change {
	var included []patch.Transition
	for i, t := range c.staging.transitions {
		if c.outcomes[i].newcomer != "" {
			t.After, t.From = nil, ""
		}
		if c.outcomes[i].reason == "" {
			included = append(included, t)
		}
	}
	return patch.NewDelta(included).Changes
}

// commit makes the commits, once the outcomes are stored and staged, and notes them in result and in records.
func (c *committer) commit(result *Result, records ...*record.Record) error {
	c.progress("Committing")
	err := c.makeCommits(result, records)
	if failures := Failures(err); len(failures) > 0 {
		last := failures[len(failures)-1]
		last.Hint = strings.TrimPrefix(last.Hint+"; ", "; ") +
			"the change is applied and staged: commit it with 'git codex-patch commit', or take it back with 'git codex-patch undo'"
		return failures
	}
	return nil
}

func (c *committer) makeCommits(result *Result, records []*record.Record) error {
	updates := c.staging.updates(c.outcomes, c.base)
	if len(updates) == 0 {
		result.Notes = append(result.Notes, "no commit was made, since it would have been empty")
		return nil
	}
	tree, err := c.tree.Write(c.ctx, updates)
	if err != nil {
		return failure.Wrap(failure.Git, "store the tree", err)
	}
	hooks, err := c.newHookRun(tree)
	defer hooks.end()
	if err != nil {
		return err
	}
	if edits, err := hooks.preCommit(records); err != nil {
		return err
	} else if len(edits) > 0 {
		if tree, err = c.tree.Write(c.ctx, append(updates, edits...)); err != nil {
			return failure.Wrap(failure.Git, "store the tree", err)
		}
		result.Notes = append(result.Notes, "the pre-commit hook changed "+quote.List(git.PathsOf(edits)))
	}
	if tree == c.tree.ID {
		result.Notes = append(result.Notes, "no commit was made, since the hook left it empty")
		return nil
	}
	commits, err := c.split(odb.Commit{Tree: tree, Message: c.message})
	if err != nil {
		return err
	}
	move := &record.Commit{Ref: c.head.ref, Old: c.head.commit, Shared: len(records) > 1}
	reasons := make([]string, len(commits))
	for i, commit := range commits {
		if commit.Parent = c.head.commit; i > 0 {
			commit.Parent = move.Tip()
		}
		if commit.Message, err = hooks.message(commit.Message); err != nil {
			return err
		}
		id, err := c.write(commit)
		if err != nil {
			return err
		}
		move.New, reasons[i] = append(move.New, id), reflogEntry(commit)
	}
	if err := c.ctx.Err(); err != nil {
		return err
	}
	if err := c.publish(move, reasons, result, records); err != nil {
		return err
	}
	c.madeCommit = true
	_ = c.runHook(hooks.env(c.location.IndexFile), "post-commit") // as in git, it cannot fail the commit
	return nil
}

// split puts a commit of the bare moves before whole, if that is asked for and makes a difference.
func (c *committer) split(whole odb.Commit) ([]odb.Commit, error) {
	var removals, arrivals []git.Update
	for i, t := range c.staging.transitions {
		if !c.opts.SplitMoves || c.outcomes[i].leftOut() != "" || c.base[t.From] == nil {
			continue
		}
		// The old blob must not stand, even for one commit, at a path where git would store the file another way.
		keepsForm, err := c.staging.keepsForm(c.staging.at(t.From), &t)
		if err != nil {
			return nil, err
		}
		if keepsForm {
			removals = append(removals, git.Update{Path: t.From})
			arrivals = append(arrivals, git.Update{Path: t.Path, Entry: c.base[t.From]})
		}
	}
	if len(arrivals) == 0 {
		return []odb.Commit{whole}, nil
	}
	tree, err := c.tree.Write(c.ctx, append(removals, arrivals...))
	if err != nil || tree == whole.Tree || tree == c.tree.ID {
		return []odb.Commit{whole}, failure.Wrap(failure.Git, "store the tree", err)
	}
	message := summarise(slices.DeleteFunc(c.changes(), func(change patch.Change) bool { return change.Op != patch.Move }))
	if c.opts.Message != "" {
		// The user's subject is kept, since a commit-msg hook may insist on its form.
		message = subject(c.message) + " (moves only)"
	}
	message, err = c.compose(message)
	return []odb.Commit{{Tree: tree, Message: message}, whole}, err
}

func (c *committer) write(commit odb.Commit) (string, error) {
	commit.Author, _ = c.author()
	commit.Committer, _ = c.committer()
	if (c.opts.Sign || c.Config.settings.Enabled("commit.gpgSign", false)) && !c.opts.NoSign {
		c.progress("") // the signer may ask for a passphrase
		commit.Sign, commit.SignKey = true, c.opts.SignKey
	} else if c.Config.String("i18n.commitEncoding") != "" || !utf8.ValidString(commit.Message+commit.Author+commit.Committer) {
		commit.ByGit = true // git notes or repairs the encoding
	}
	id, err := c.objects.WriteCommit(c.ctx, commit)
	return id, failure.Wrap(failure.Git, "make the commit", err)
}

func reflogEntry(commit odb.Commit) string {
	if commit.Parent == "" {
		return "commit (initial): " + subject(commit.Message)
	}
	return "commit: " + subject(commit.Message)
}

// publish moves the branch. The records are told first, so that a crash in between can be undone.
func (c *committer) publish(move *record.Commit, reasons []string, result *Result, records []*record.Record) error {
	if err := setCommit(records, move); err != nil {
		return err
	}
	made, err := c.moveHead(move, reasons)
	if result.Commits = move.New[:made]; made == 0 {
		return errors.Join(err, setCommit(records, nil))
	}
	return err
}

func setCommit(records []*record.Record, move *record.Commit) error {
	return failure.Wrap(failure.Record, "record the commit", parallel.Each(len(records), func(i int) error {
		records[i].Commit = move
		return records[i].Save()
	}))
}
