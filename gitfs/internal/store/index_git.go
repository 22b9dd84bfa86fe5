package store

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"git-codex-patch/gitfs/internal/gitcmd"
	"git-codex-patch/patch"
	"git-codex-patch/patch/folders"
)

// gitIndex leaves the index to git's plumbing.
type gitIndex struct {
	Config
	*Snapshot
	// scanned, if set, answers queries without a process.
	scanned *splicedIndex
}

// Git tries every pathspec on every entry, so past this many it is cheaper to list them all.
const maxPathspecs = 64

// pathspec matches name, with or without what lies under it. A pattern with an escape in it matches no children.
func pathspec(name string, withChildren bool) string {
	if withChildren {
		return ":(top,literal)" + name
	}
	pattern := ":(top,glob)"
	for i := range len(name) {
		if i == len(name)-1 || strings.IndexByte(`*?[\`, name[i]) >= 0 {
			pattern += `\`
		}
		pattern += name[i : i+1]
	}
	return pattern
}

func (x *gitIndex) Entries(ctx context.Context, paths []string) (Entries, error) {
	if x.scanned != nil {
		return x.scanned.Entries(ctx, paths)
	}
	wanted := withAncestors(paths)
	args := []string{"ls-files", "-z", "--stage", "-v", "--"}
	if len(wanted) <= maxPathspecs {
		for name, queried := range wanted {
			args = append(args, pathspec(name, queried))
		}
	}
	listing, err := x.Git.Run(ctx, args...)
	if err != nil {
		return nil, err
	}
	entries := Entries{}
	emptyID, _ := x.BlobID(patch.NewFile(0, nil))
	anyEmpty := false
	for _, line := range gitcmd.Fields(listing) {
		info, name, _ := strings.Cut(line, "\t")
		if !isWanted(wanted, name) {
			continue
		}
		tag, info, _ := strings.Cut(info, " ")
		entry, err := ParseEntry(info)
		if err != nil {
			return nil, err
		}
		entry.AssumeUnchanged, entry.SkipWorktree = tag == strings.ToLower(tag), strings.EqualFold(tag, "S")
		entries[name], anyEmpty = entry, anyEmpty || entry.ID == emptyID
	}
	if !anyEmpty {
		return entries, nil
	}
	// ls-files shows an intent to add as an empty file. A diff from the empty tree leaves it out.
	emptyTree, _ := x.objectID("tree", patch.NewFile(0, nil))
	added, err := x.Git.Run(ctx, append([]string{"diff-index", "--cached", "-z", "--name-only", "--ita-invisible-in-index", emptyTree}, args[4:]...)...)
	for _, entry := range entries {
		entry.IntentToAdd = entry.ID == emptyID
	}
	for _, name := range gitcmd.Fields(added) {
		if entry := entries[name]; entry != nil {
			entry.IntentToAdd = false
		}
	}
	return entries, err
}

func isWanted(wanted map[string]bool, name string) bool {
	_, ok := wanted[name]
	for dir := range folders.Above(name) {
		ok = ok || wanted[dir]
	}
	return ok
}

// ParseEntry reads the "MODE ID STAGE" that ls-files prints.
func ParseEntry(info string) (*Entry, error) {
	fields := strings.Fields(info)
	if len(fields) != 3 {
		return nil, fmt.Errorf("unexpected index entry %q", info)
	}
	mode, err := filemode.New(fields[0])
	return &Entry{Mode: mode, ID: fields[1], Unmerged: fields[2] != "0"}, err
}

// IndexInfo is the input of `git update-index -z --index-info` for an update.
func (c Config) IndexInfo(update Update) string {
	if update.Entry == nil {
		id, _ := c.BlobID(patch.NewFile(0, nil))
		return "0 " + id + "\t" + update.Path
	}
	return fmt.Sprintf("%o %s\t%s", uint32(update.Entry.Mode), update.Entry.ID, update.Path)
}

func (x *gitIndex) Anticipate([]Update) {}

func (x *gitIndex) Write(ctx context.Context, draft string, updates []Update) error {
	// Git replaces the draft and never writes into it, so a link will do.
	if os.Link(x.IndexFile, draft) != nil {
		if err := CopyIndex(x.IndexFile, draft); err != nil {
			return err
		}
	}
	var set, refresh, assumed, intended []string
	var standIns string
	for _, update := range updates {
		entry := update.Entry
		if entry != nil && entry.IntentToAdd {
			if err := x.makeStandIn(&standIns, update); err != nil {
				return err
			}
			intended, update.Entry = append(intended, pathspec(update.Path, true)), nil
		} else if entry != nil && entry.AssumeUnchanged {
			assumed = append(assumed, update.Path)
		}
		if update.Entry != nil && update.Stat != nil {
			refresh = append(refresh, update.Path)
		}
		// Reading the file sets the id and the stat data in one pass over the index.
		if !update.OnlyContent || update.Stat == nil {
			set = append(set, x.IndexInfo(update))
		}
	}
	git := x.Git.With("GIT_INDEX_FILE=" + draft)
	for _, step := range []struct {
		input []string
		args  []string
	}{
		{set, []string{"update-index", "-z", "--index-info"}},
		{refresh, []string{"-c", "core.fileMode=false", "-c", "core.safecrlf=false", "update-index", "-z", "--info-only", "--stdin"}},
		{assumed, []string{"update-index", "-z", "--assume-unchanged", "--stdin"}},
		{intended, []string{"--work-tree=" + standIns, "add", "--force", "--intent-to-add", "--pathspec-from-file=-", "--pathspec-file-nul"}},
	} {
		if len(step.input) > 0 {
			if _, err := git.Feed(ctx, gitcmd.Terminated(step.input), append(WithoutHooks(), step.args...)...); err != nil {
				return err
			}
		}
	}
	return nil
}

// makeStandIn puts an empty file in a scratch worktree, since only git add can
// record an intent to add, and the real file may be gone.
func (x *gitIndex) makeStandIn(worktree *string, update Update) (err error) {
	if *worktree == "" {
		if *worktree, err = x.Scratch(); err != nil {
			return err
		}
	}
	name := filepath.Join(*worktree, update.Path)
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	if update.Entry.Mode == filemode.Symlink {
		return os.Symlink("stand-in", name)
	}
	return os.WriteFile(name, nil, os.FileMode(update.Entry.Mode).Perm())
}

// WithoutHooks returns the arguments that keep git from running post-index-change for a draft.
func WithoutHooks() []string { return []string{"-c", "core.hooksPath=/dev/null"} }
