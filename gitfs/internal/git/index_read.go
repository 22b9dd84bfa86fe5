package git

import (
	"context"
	"fmt"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// ListIndex returns the mode and id of every entry of the index.
func (c Client) ListIndex(ctx context.Context) (Entries, error) {
	listing, err := c.run(ctx, "ls-files", "-z", "--stage")
	if err != nil {
		return nil, err
	}
	entries := Entries{}
	for _, line := range splitAtNUL(listing) {
		info, name, _ := strings.Cut(line, "\t")
		entry, err := parseIndexEntry(info)
		if err != nil {
			return nil, err
		}
		entries[name] = entry
	}
	return entries, nil
}

// IndexPaths returns the path of every entry of the index, sorted.
func (c Client) IndexPaths(ctx context.Context) ([]string, error) {
	listing, err := c.run(ctx, "ls-files", "-z")
	if err != nil {
		return nil, err
	}
	return splitAtNUL(listing), nil
}

// IndexEntries returns the entries of paths, and any that lie above or below one
// of them. They have their flags, but no stat data.
func (c Client) IndexEntries(ctx context.Context, format ObjectFormat, paths []string) (Entries, error) {
	wanted := newSelection(paths)
	pathspecs := wanted.pathspecs()
	listing, err := c.run(ctx, append([]string{"ls-files", "-z", "--stage", "-v", "--"}, pathspecs...)...)
	if err != nil {
		return nil, err
	}
	entries := Entries{}
	for _, line := range splitAtNUL(listing) {
		info, name, _ := strings.Cut(line, "\t")
		if !wanted.includes(name) {
			continue
		}
		entry, err := parseTaggedIndexEntry(info)
		if err != nil {
			return nil, err
		}
		entries[name] = entry
	}
	if err := c.findIntentsToAdd(ctx, format, entries, pathspecs); err != nil {
		return nil, err
	}
	return entries, nil
}

// findIntentsToAdd completes entries from ls-files, which shows an intent to add as
// an empty file. A diff from the empty tree lists only the files that are really empty.
func (c Client) findIntentsToAdd(ctx context.Context, format ObjectFormat, entries Entries, pathspecs []string) error {
	emptyBlob := format.idOfEmpty("blob")
	suspects := Entries{}
	for name, entry := range entries {
		if entry.ID == emptyBlob {
			suspects[name] = entry
		}
	}
	if len(suspects) == 0 {
		return nil
	}
	args := []string{"diff-index", "--cached", "-z", "--name-only", "--ita-invisible-in-index", format.EmptyTree(), "--"}
	listing, err := c.run(ctx, append(args, pathspecs...)...)
	if err != nil {
		return err
	}
	for _, name := range splitAtNUL(listing) {
		delete(suspects, name)
	}
	for _, entry := range suspects {
		entry.IntentToAdd = true
	}
	return nil
}

// parseIndexEntry reads the "MODE ID STAGE" that ls-files --stage prints.
func parseIndexEntry(info string) (*Entry, error) {
	const fieldCount = 3
	fields := strings.Fields(info)
	if len(fields) != fieldCount {
		return nil, fmt.Errorf("unexpected index entry %q", info)
	}
	mode, err := filemode.New(fields[0])
	if err != nil {
		return nil, err
	}
	return &Entry{Mode: mode, ID: fields[1], Unmerged: fields[2] != "0"}, nil
}

// parseTaggedIndexEntry also reads the letter that -v puts first. That is S for
// skip-worktree, and in lower case for assume-unchanged.
func parseTaggedIndexEntry(info string) (*Entry, error) {
	tag, rest, _ := strings.Cut(info, " ")
	entry, err := parseIndexEntry(rest)
	if err != nil {
		return nil, err
	}
	entry.AssumeUnchanged = tag == strings.ToLower(tag)
	entry.SkipWorktree = strings.EqualFold(tag, "S")
	return entry, nil
}
