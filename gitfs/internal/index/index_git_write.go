package index

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"git-codex-patch/gitfs/internal/git"
)

func (x *gitIndex) Anticipate([]git.Update) {}

func (x *gitIndex) Write(ctx context.Context, draft string, current git.Entries, updates []git.Update) error {
	// Git replaces the draft and never writes into it, so a link will do.
	if os.Link(x.Location.IndexFile, draft) != nil {
		if err := Copy(x.Location.IndexFile, draft); err != nil {
			return err
		}
	}
	d := gitDraft{x.Options}
	d.Git, d.Location.IndexFile = x.Git.OnDraft(draft, x.Config), draft

	var set, refreshed, intended []git.Update
	var assumed, skipped []string
	for _, update := range updates {
		entry := update.Entry
		switch {
		case entry == nil:
			set = append(set, update)
			continue
		case entry.IntentToAdd:
			set = append(set, git.Update{Path: update.Path})
			intended = append(intended, update)
			continue
		case update.Stat == nil:
			set = append(set, update)
		case changesOnlyContent(current[update.Path], entry):
			// Reading the file sets the id and the stat data in one pass over the index.
			refreshed = append(refreshed, update)
		default:
			set = append(set, update)
			refreshed = append(refreshed, update)
		}
		if entry.AssumeUnchanged {
			assumed = append(assumed, update.Path)
		}
		if entry.SkipWorktree {
			skipped = append(skipped, update.Path)
		}
	}
	if err := d.set(ctx, set); err != nil {
		return err
	}
	if err := d.refresh(ctx, refreshed); err != nil {
		return err
	}
	if err := d.feed(ctx, assumed, "update-index", "-z", "--assume-unchanged", "--stdin"); err != nil {
		return err
	}
	if err := d.feed(ctx, skipped, "update-index", "-z", "--skip-worktree", "--stdin"); err != nil {
		return err
	}
	return d.intendToAdd(ctx, intended)
}

// gitDraft is the repository with a draft as its index.
type gitDraft struct {
	Options
}

func (d gitDraft) feed(ctx context.Context, input []string, args ...string) error {
	if len(input) == 0 {
		return nil
	}
	_, err := d.Git.Feed(ctx, git.Terminated(input), args...)
	return err
}

// set makes the updates, with no stat data.
func (d gitDraft) set(ctx context.Context, updates []git.Update) error {
	return d.Git.SetEntries(ctx, d.Location.Format, updates)
}

// refresh makes the updates with stat data, so that the next git status need not read their files.
//
// Git takes stat data only by hashing the file anew, and stores no blob for that.
// It gets another id than the update's if an editor has saved the file, if a filter
// never gives the same output twice, or if the blob is older than the attributes.
// So the draft is read back, and such an entry is set again without stat data.
func (d gitDraft) refresh(ctx context.Context, updates []git.Update) error {
	if len(updates) == 0 {
		return nil
	}
	paths := make([]string, len(updates))
	for i, update := range updates {
		paths[i] = update.Path
	}
	if d.feed(ctx, paths, "-c", "core.fileMode=false", "-c", "core.safecrlf=false", "update-index", "-z", "--info-only", "--stdin") != nil {
		return d.set(ctx, updates) // a file may be gone by now
	}
	written, err := d.open(false)
	if err != nil {
		return err
	}
	entries, err := written.Entries(ctx, paths)
	written.Close()
	if err != nil {
		return err
	}
	isRight := func(update git.Update) bool { return entries[update.Path].Same(update.Entry) }
	return d.set(ctx, slices.DeleteFunc(updates, isRight))
}

// intendToAdd puts empty files in a scratch worktree, since only git add can
// record an intent to add, and the real file may be gone.
func (d gitDraft) intendToAdd(ctx context.Context, updates []git.Update) error {
	if len(updates) == 0 {
		return nil
	}
	worktree, err := d.Scratch()
	if err != nil {
		return err
	}
	pathspecs := make([]string, len(updates))
	for i, update := range updates {
		pathspecs[i] = pathspec(update.Path, true)
		if err := makeStandIn(filepath.Join(worktree, update.Path), update.Entry.Mode); err != nil {
			return err
		}
	}
	return d.feed(ctx, pathspecs, "--work-tree="+worktree, "add", "--force", "--intent-to-add", "--pathspec-from-file=-", "--pathspec-file-nul")
}

func makeStandIn(name string, mode filemode.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	if mode == filemode.Symlink {
		return os.Symlink("stand-in", name)
	}
	return os.WriteFile(name, nil, os.FileMode(mode).Perm())
}

func changesOnlyContent(old, entry *git.Entry) bool {
	return old != nil && old.Mode == entry.Mode && !old.AssumeUnchanged && !old.IntentToAdd
}
