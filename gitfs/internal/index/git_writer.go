package index

import (
	"context"
	"os"
	"path/filepath"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"git-codex-patch/gitfs/internal/git"
)

// gitWriter has git's plumbing make the next index, for one that cannot be spliced.
type gitWriter struct {
	opts Options
}

func (gitWriter) anticipate([]git.Update) {}
func (gitWriter) wait()                   {}

func (w gitWriter) write(ctx context.Context, draft string, present git.Entries, updates []git.Update) error {
	if err := linkOrCopy(w.opts.Location.IndexFile, draft); err != nil {
		return err
	}
	onDraft := w.opts
	onDraft.Git = w.opts.Git.OnDraft(draft, w.opts.Config)
	onDraft.Location.IndexFile = draft

	steps := planGitSteps(present, updates)
	if err := setEntries(ctx, onDraft, steps.set); err != nil {
		return err
	}
	if err := refreshEntries(ctx, onDraft, steps.refresh); err != nil {
		return err
	}
	if err := onDraft.Git.MarkAssumeUnchanged(ctx, steps.assumeUnchanged); err != nil {
		return err
	}
	if err := onDraft.Git.MarkSkipWorktree(ctx, steps.skipWorktree); err != nil {
		return err
	}
	return intendToAdd(ctx, onDraft, steps.intendToAdd)
}

// linkOrCopy starts the draft. Git replaces an index and never writes into it, so a link will do.
func linkOrCopy(indexFile, draft string) error {
	if err := os.Link(indexFile, draft); err == nil {
		return nil
	}
	return Copy(indexFile, draft)
}

// gitSteps is a list of updates sorted by the commands that make them, in the order in which those run.
// No one command sets an entry together with its stat data and its flags.
type gitSteps struct {
	set             []git.Update
	refresh         []git.Update
	assumeUnchanged []string
	skipWorktree    []string
	intendToAdd     []git.Update
}

func planGitSteps(present git.Entries, updates []git.Update) gitSteps {
	var steps gitSteps
	for _, update := range updates {
		steps.add(update, present[update.Path])
	}
	return steps
}

// add plans an update of a path whose entry so far is old.
func (s *gitSteps) add(update git.Update, old *git.Entry) {
	entry := update.Entry
	if entry == nil {
		s.set = append(s.set, update)
		return
	}
	if entry.IntentToAdd {
		// git add -N passes over a path that has an entry, so that is removed first.
		s.set = append(s.set, git.Update{Path: update.Path})
		s.intendToAdd = append(s.intendToAdd, update)
		return
	}
	// A refresh sets the id too. Where that is all that changes, it saves a pass over the index.
	hasStat := update.Stat != nil
	if !hasStat || !changesOnlyContent(old, entry) {
		s.set = append(s.set, update)
	}
	if hasStat {
		s.refresh = append(s.refresh, update)
	}
	if entry.AssumeUnchanged {
		s.assumeUnchanged = append(s.assumeUnchanged, update.Path)
	}
	if entry.SkipWorktree {
		s.skipWorktree = append(s.skipWorktree, update.Path)
	}
}

// changesOnlyContent reports whether old has entry's mode, and no flag that would keep git from reading the file.
func changesOnlyContent(old, entry *git.Entry) bool {
	if old == nil {
		return false
	}
	return old.Mode == entry.Mode && !old.AssumeUnchanged && !old.IntentToAdd
}

// setEntries makes the updates with no stat data.
func setEntries(ctx context.Context, draft Options, updates []git.Update) error {
	return draft.Git.SetEntries(ctx, draft.Location.Format, updates)
}

// refreshEntries makes the updates with stat data, so that the next git status need not read their files.
//
// Git takes stat data only by hashing the file anew, and stores no blob for that.
// It gets another id than the update's if an editor has saved the file, if a filter
// never gives the same output twice, or if the blob is older than the attributes.
// So the draft is read back, and such an entry is set again without stat data.
func refreshEntries(ctx context.Context, draft Options, updates []git.Update) error {
	if len(updates) == 0 {
		return nil
	}
	paths := git.PathsOf(updates)
	if err := draft.Git.RehashFiles(ctx, paths); err != nil {
		return setEntries(ctx, draft, updates) // a file may be gone by now
	}
	rehashed, err := readBack(ctx, draft, paths)
	if err != nil {
		return err
	}
	var wrong []git.Update
	for _, update := range updates {
		if !rehashed[update.Path].Same(update.Entry) {
			wrong = append(wrong, update)
		}
	}
	return setEntries(ctx, draft, wrong)
}

func readBack(ctx context.Context, draft Options, paths []string) (git.Entries, error) {
	written, err := openVersion(draft)
	if err != nil {
		return nil, err
	}
	defer written.close()
	return written.reader.entries(ctx, paths)
}

// intendToAdd puts empty files in a scratch worktree, since only git add can
// record an intent to add, and the real file may be gone.
func intendToAdd(ctx context.Context, draft Options, updates []git.Update) error {
	if len(updates) == 0 {
		return nil
	}
	worktree, err := draft.Scratch()
	if err != nil {
		return err
	}
	for _, update := range updates {
		if err := makeStandIn(filepath.Join(worktree, update.Path), update.Entry.Mode); err != nil {
			return err
		}
	}
	return draft.Git.IntendToAdd(ctx, worktree, git.PathsOf(updates))
}

// makeStandIn makes a file or a link from which git add takes mode.
func makeStandIn(name string, mode filemode.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	if mode == filemode.Symlink {
		return os.Symlink("stand-in", name)
	}
	return os.WriteFile(name, nil, os.FileMode(mode).Perm())
}
