package index

import (
	"context"
	"strings"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/osfile"
	"git-codex-patch/patch/folders"
	"git-codex-patch/patch/fsfile"
)

// gitIndex leaves the index to git's plumbing.
type gitIndex struct {
	Options
	*osfile.Snapshot
	// scanned, if set, answers queries without a process.
	scanned *splicedIndex
	// allPaths is git's listing of the index, once Names has needed it.
	allPaths []string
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

func (x *gitIndex) Entries(ctx context.Context, paths []string) (git.Entries, error) {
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
	entries := git.Entries{}
	emptyID, _ := x.Location.Format.BlobID(fsfile.New(0, nil))
	anyEmpty := false
	for _, line := range git.Fields(listing) {
		info, name, _ := strings.Cut(line, "\t")
		if !isWanted(wanted, name) {
			continue
		}
		tag, info, _ := strings.Cut(info, " ")
		entry, err := git.ParseEntry(info)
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
	emptyTree, _ := x.Location.Format.ObjectID("tree", fsfile.New(0, nil))
	added, err := x.Git.Run(ctx, append([]string{"diff-index", "--cached", "-z", "--name-only", "--ita-invisible-in-index", emptyTree}, args[4:]...)...)
	for _, entry := range entries {
		entry.IntentToAdd = entry.ID == emptyID
	}
	for _, name := range git.Fields(added) {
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
