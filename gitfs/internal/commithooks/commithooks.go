// Package commithooks runs a commit's hooks on an index that holds just that commit,
// and takes from the pre-commit hook what it stages, unless that holds work of the user's.
package commithooks

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/githook"
	"git-codex-patch/gitfs/internal/home"
	"git-codex-patch/gitfs/internal/index"
	"git-codex-patch/gitfs/internal/osfile"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/patch"
	"git-codex-patch/patch/parallel"
)

// Hooks are those of one repository.
type Hooks struct {
	// Runner starts them.
	Runner githook.Runner
	// Git and Location lead to the real index, which theirs is made from.
	Git      git.Client
	Location git.Location
	// Journal takes what they change. Their index is kept in its folder.
	Journal record.Journal
	// Stager reads the files that they change, and puts those in the real index too.
	Stager *stage.Stager
	// ChangedPaths is what git status lists before they run. It need not be right about the commit's own paths.
	ChangedPaths func(context.Context) (map[string]bool, error)
}

// Commit is what the hooks are run for.
type Commit struct {
	// Tree is its id.
	Tree string
	// Plan is the one that was staged, and that Tree was built from.
	Plan *stage.Plan
	// Author is "Name <email> time zone", which git tells its hooks.
	Author string
	// NoVerify skips the pre-commit and commit-msg hooks.
	NoVerify bool
	// KeepsMessage is set if the message is that of the commit which is amended.
	KeepsMessage bool
	// Editor is the shell command with which the user edits the message, or empty if they do not.
	Editor string
}

// Run is the hooks of one commit, from [Hooks.Begin] to [Run.End].
type Run struct {
	hooks  Hooks
	commit Commit

	indexFile   string // empty if no hook needs one
	own         ownWork
	edits       []patch.Transition // that the pre-commit hook has made in the commit
	interrupted bool               // the last hook was cut short
}

// Begin prepares for the hooks that exist.
func (h Hooks) Begin(ctx context.Context, commit Commit) (*Run, error) {
	run := &Run{hooks: h, commit: commit}
	if !run.verifiesWith("pre-commit") && !run.showsMessage() {
		return run, nil
	}

	// In a large repository both take a while, so they are done side by side.
	waitForIndex := parallel.Start(func() (string, error) { return h.newIndex(ctx, commit.Tree) })
	var ownErr, indexErr error
	if run.verifiesWith("pre-commit") {
		run.own, ownErr = h.findOwnWork(ctx, commit.Plan)
	}
	run.indexFile, indexErr = waitForIndex()
	if err := cmp.Or(ownErr, indexErr); err != nil {
		run.End()
		return nil, failure.Wrap(failure.Git, "prepare the index for the hooks", err)
	}
	return run, nil
}

// End removes the hooks' index. After an interruption it stays for a later run to
// remove, since a part of the hook that could not be waited for may still need it.
func (r *Run) End() {
	if r.indexFile != "" && !r.interrupted {
		_ = os.RemoveAll(filepath.Dir(r.indexFile))
	}
}

// newIndex makes an index of tree, and returns its name even on failure. Starting
// from the real one keeps its stat data, so the hook's git need not read every file.
func (h Hooks) newIndex(ctx context.Context, tree string) (string, error) {
	// It is not in the scratch folder, which the next run clears even if a hook has outlived this one.
	all := filepath.Join(string(h.Journal), "hook-indexes")
	record.RemoveAbandoned(all)
	if err := home.MkdirAll(all); err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(all, "")
	if err != nil {
		return "", err
	}
	name := filepath.Join(dir, "index")
	if err := index.Copy(h.Location.IndexFile, name); err != nil {
		return name, err
	}
	return name, h.Git.OnDraft(name, h.Runner.Config).ResetIndexTo(ctx, tree)
}

func (r *Run) verifiesWith(hook string) bool {
	return !r.commit.NoVerify && r.hooks.Runner.MayExist(hook)
}

// showsMessage reports whether a hook or an editor gets to see the message.
func (r *Run) showsMessage() bool {
	return r.commit.Editor != "" || r.hooks.Runner.MayExist("prepare-commit-msg") || r.verifiesWith("commit-msg")
}

// environment is what git commit adds to that of its hooks.
func (r *Run) environment(indexFile string) []string {
	env := append(git.IdentityEnv("AUTHOR", r.commit.Author), "GIT_INDEX_FILE="+indexFile)
	if r.commit.Editor == "" {
		env = append(env, "GIT_EDITOR=:") // by which a hook knows that nobody will edit the message
	}
	return env
}

// run runs one hook on the commit's index.
func (r *Run) run(ctx context.Context, name string, args ...string) error {
	err := r.hooks.Runner.Run(ctx, r.environment(r.indexFile), name, args...)
	r.interrupted = errors.Is(err, githook.ErrInterrupted)
	return err
}

// PreCommit runs that hook and returns what it has staged. That also reaches the
// real index and the records, even if the hook then rejects the commit.
func (r *Run) PreCommit(ctx context.Context, records []*record.Record) ([]git.Update, error) {
	if !r.verifiesWith("pre-commit") {
		return nil, nil
	}
	prepared, err := osfile.OpenSnapshot(r.indexFile)
	if err != nil {
		return nil, err
	}
	defer prepared.Close()

	rejection := r.run(ctx, "pre-commit")
	if r.interrupted {
		return nil, rejection
	}
	var updates []git.Update
	if prepared.Stale() {
		updates, err = r.takeEdits(ctx, records)
	}
	if rejection != nil {
		err = errors.Join(err, r.recordUnstagedFixes(records, updates))
	}
	return updates, errors.Join(err, rejection)
}

// Message passes a commit message through the hooks and the editor, which may change or reject it.
func (r *Run) Message(ctx context.Context, message string) (string, error) {
	if !r.showsMessage() {
		return message, nil
	}
	name := filepath.Join(r.hooks.Location.GitDir, "COMMIT_EDITMSG")
	_ = os.Remove(name) // the last one may be a colleague's, and closed to this user
	if err := os.WriteFile(name, []byte(message), 0o666); err != nil {
		return "", err
	}
	args := []string{name, "message"}
	if r.commit.KeepsMessage {
		args = []string{name, "commit", "HEAD"}
	}
	if err := r.run(ctx, "prepare-commit-msg", args...); err != nil {
		return "", err
	}
	if err := r.edit(ctx, name); err != nil {
		return "", err
	}
	if !r.commit.NoVerify {
		if err := r.run(ctx, "commit-msg", name); err != nil {
			return "", err
		}
	}
	edited, err := os.ReadFile(name)
	return string(edited), err
}

// edit opens the editor, if there is one. It sees the commit's index, so a diff that it shows is the commit's.
func (r *Run) edit(ctx context.Context, name string) error {
	if r.commit.Editor == "" {
		return nil
	}
	r.hooks.Runner.YieldTerminal()
	err := r.hooks.Runner.Git.With(r.environment(r.indexFile)...).RunEditor(ctx, r.commit.Editor, name)
	if ctx.Err() != nil {
		return err
	}
	return failure.Wrap(failure.Message, "edit the commit message", err)
}

// PostCommit runs that hook, on the real index. As in git, it cannot fail the commit.
func (r *Run) PostCommit(ctx context.Context) {
	_ = r.hooks.Runner.Run(ctx, r.environment(r.hooks.Location.IndexFile), "post-commit")
}

// PostAmend copies the old commit's notes and runs the post-rewrite hook. Neither can fail the commit.
func (r *Run) PostAmend(ctx context.Context, amended git.Rewrite) {
	runner := r.hooks.Runner
	if client, done, err := runner.GitThatMayRun("reference-transaction"); err == nil {
		_ = client.CopyNotes(ctx, amended)
		done()
	}
	_ = runner.Feed(ctx, git.IdentityEnv("AUTHOR", r.commit.Author), amended.Line(), "post-rewrite", "amend")
}
