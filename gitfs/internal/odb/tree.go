package odb

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"git-codex-patch/gitfs/internal/git"
)

// Tree is a tree object, read only along the paths that are asked for.
type Tree struct {
	ID string // empty for the tree of an unborn branch

	objects  Objects
	entries  map[string]*git.Entry
	children map[string]*Tree
}

// OpenTree returns the tree of a commit, or an empty one if commit is empty.
func OpenTree(ctx context.Context, objects Objects, commit string) (*Tree, error) {
	tree := &Tree{objects: objects}
	if commit == "" {
		return tree, nil
	}
	data, err := objects.Read(ctx, commit)
	if err != nil {
		return nil, err
	}
	first, _, _ := strings.Cut(string(data), "\n")
	id, ok := strings.CutPrefix(first, "tree ")
	if !ok {
		return nil, fmt.Errorf("%s is not a commit", commit)
	}
	tree.ID = id
	return tree, nil
}

func (t *Tree) load(ctx context.Context) (err error) {
	if t.entries == nil && t.ID != "" {
		t.entries, err = t.objects.readTree(ctx, t.ID)
	}
	return err
}

// child returns the folder name of a loaded tree; it is empty if there is none.
func (t *Tree) child(name string) *Tree {
	if t.children[name] == nil {
		child := &Tree{objects: t.objects}
		if entry := t.entries[name]; entry != nil && entry.Mode == filemode.Dir {
			child.ID = entry.ID
		}
		if t.children == nil {
			t.children = map[string]*Tree{}
		}
		t.children[name] = child
	}
	return t.children[name]
}

// Entries answers as [Index.Entries] does.
func (t *Tree) Entries(ctx context.Context, paths []string) (git.Entries, error) {
	entries := make(git.Entries, len(paths))
	for _, path := range paths {
		if err := t.collect(ctx, "", path, entries); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// collect adds the entries on the way to rest, or all entries if rest is empty.
func (t *Tree) collect(ctx context.Context, prefix, rest string, into git.Entries) error {
	if err := t.load(ctx); err != nil {
		return err
	}
	if rest == "" {
		for name := range t.entries {
			if err := t.collect(ctx, prefix, name, into); err != nil {
				return err
			}
		}
		return nil
	}
	name, rest, _ := strings.Cut(rest, "/")
	if entry := t.entries[name]; entry != nil && entry.Mode == filemode.Dir {
		return t.child(name).collect(ctx, prefix+name+"/", rest, into)
	} else if entry != nil {
		into[prefix+name] = entry
	}
	return nil
}

// Write stores the tree with the updates made and returns its id. Only the
// trees along their paths are rebuilt. If two name one path, the later wins.
func (t *Tree) Write(ctx context.Context, updates []git.Update) (string, error) {
	entries, err := t.updated(ctx, updates)
	if err != nil {
		return "", err
	}
	return t.objects.writeTree(ctx, entries)
}

func (t *Tree) updated(ctx context.Context, updates []git.Update) (map[string]*git.Entry, error) {
	if err := t.load(ctx); err != nil {
		return nil, err
	}
	entries := make(map[string]*git.Entry, len(t.entries)+len(updates))
	maps.Copy(entries, t.entries)
	below := map[string][]git.Update{}
	for _, update := range updates {
		if name, rest, nested := strings.Cut(update.Path, "/"); nested {
			below[name] = append(below[name], git.Update{Path: rest, Entry: update.Entry})
		} else if update.Entry != nil {
			entries[name] = update.Entry
		} else if isFile(entries[name]) {
			delete(entries, name)
		}
	}
	for name, updates := range below {
		children, err := t.child(name).updated(ctx, updates)
		if err != nil {
			return nil, err
		}
		if len(children) > 0 {
			entries[name] = &git.Entry{Mode: filemode.Dir}
			if entries[name].ID, err = t.objects.writeTree(ctx, children); err != nil {
				return nil, err
			}
		} else if !isFile(entries[name]) {
			delete(entries, name)
		}
	}
	return entries, nil
}

func isFile(entry *git.Entry) bool { return entry != nil && entry.Mode != filemode.Dir }
