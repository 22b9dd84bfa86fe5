package odb

import (
	"context"
	"fmt"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"git-codex-patch/gitfs/internal/git"
)

// Tree is a tree object, read only along the paths that are asked for. It is not safe for concurrent use.
type Tree struct {
	// ID names the object. It is empty for the tree of an unborn branch.
	ID string

	objects  Objects
	entries  listing          // nil until load has read them
	children map[string]*Tree // the folders that have been entered
}

// OpenTree returns the tree of a commit, or an empty one if commit is empty.
func OpenTree(ctx context.Context, objects Objects, commit string) (*Tree, error) {
	if commit == "" {
		return &Tree{objects: objects}, nil
	}
	data, err := objects.Read(ctx, commit)
	if err != nil {
		return nil, err
	}
	firstLine, _, _ := strings.Cut(string(data), "\n")
	id, ok := strings.CutPrefix(firstLine, "tree ")
	if !ok {
		return nil, fmt.Errorf("%s is not a commit", commit)
	}
	return &Tree{ID: id, objects: objects}, nil
}

// Entries returns the files at paths, and any that lie above or below one of them.
// As in the index, folders have no entries of their own.
func (t *Tree) Entries(ctx context.Context, paths []string) (git.Entries, error) {
	entries := make(git.Entries, len(paths))
	for _, path := range paths {
		if err := t.collect(ctx, "", path, entries); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// collect adds the files on the way to path, which starts in t, and all below it.
// prefix is the way from the top to t, with a slash at its end.
func (t *Tree) collect(ctx context.Context, prefix, path string, into git.Entries) error {
	if err := t.load(ctx); err != nil {
		return err
	}
	if path == "" {
		return t.collectAll(ctx, prefix, into)
	}
	name, rest, _ := strings.Cut(path, "/")
	entry := t.entries[name]
	if isFolder(entry) {
		return t.child(name).collect(ctx, prefix+name+"/", rest, into)
	}
	if entry != nil {
		into[prefix+name] = entry
	}
	return nil
}

// collectAll adds every file in a loaded tree, at any depth.
func (t *Tree) collectAll(ctx context.Context, prefix string, into git.Entries) error {
	for name := range t.entries {
		if err := t.collect(ctx, prefix, name, into); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tree) load(ctx context.Context) error {
	if t.entries != nil || t.ID == "" {
		return nil
	}
	entries, err := t.objects.readTree(ctx, t.ID)
	if err != nil {
		return err
	}
	t.entries = entries
	return nil
}

// child returns the folder called name in a loaded tree. It is empty if there is none.
func (t *Tree) child(name string) *Tree {
	if known, ok := t.children[name]; ok {
		return known
	}
	child := &Tree{objects: t.objects}
	if isFolder(t.entries[name]) {
		child.ID = t.entries[name].ID
	}
	if t.children == nil {
		t.children = map[string]*Tree{}
	}
	t.children[name] = child
	return child
}

func isFolder(entry *git.Entry) bool { return entry != nil && entry.Mode == filemode.Dir }
