package odb

import (
	"context"
	"maps"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"git-codex-patch/gitfs/internal/git"
)

// Write stores the tree with the updates made and returns its id. Only the trees along
// their paths are rebuilt, and t stays as it is. If two updates name one path, the later wins.
func (t *Tree) Write(ctx context.Context, updates []git.Update) (string, error) {
	entries, err := t.updated(ctx, updates)
	if err != nil {
		return "", err
	}
	return t.objects.writeTree(ctx, entries)
}

// updated returns t's entries with the updates made, having stored the folders that changed below t.
func (t *Tree) updated(ctx context.Context, updates []git.Update) (listing, error) {
	if err := t.load(ctx); err != nil {
		return nil, err
	}
	entries := make(listing, len(t.entries)+len(updates))
	maps.Copy(entries, t.entries)

	byFolder := map[string][]git.Update{}
	for _, update := range updates {
		name, rest, nested := strings.Cut(update.Path, "/")
		switch {
		case nested:
			byFolder[name] = append(byFolder[name], git.Update{Path: rest, Entry: update.Entry})
		case update.Entry != nil:
			entries[name] = update.Entry
		case !isFolder(entries[name]): // removing a file called a must not take a folder called a
			delete(entries, name)
		}
	}

	for name, inFolder := range byFolder {
		folder, err := t.child(name).writeFolder(ctx, inFolder)
		if err != nil {
			return nil, err
		}
		if folder != nil {
			entries[name] = folder
		} else if isFolder(entries[name]) { // a file may have taken the place of the emptied folder
			delete(entries, name)
		}
	}
	return entries, nil
}

// writeFolder stores t with the updates made and returns the entry for its parent.
// That is nil if nothing is left, since git keeps no empty folders.
func (t *Tree) writeFolder(ctx context.Context, updates []git.Update) (*git.Entry, error) {
	entries, err := t.updated(ctx, updates)
	if err != nil || len(entries) == 0 {
		return nil, err
	}
	id, err := t.objects.writeTree(ctx, entries)
	if err != nil {
		return nil, err
	}
	return &git.Entry{Mode: filemode.Dir, ID: id}, nil
}
