package git

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// StoreVerbatim stores the named files as blobs, with no conversion, and returns their ids in order.
func (c Client) StoreVerbatim(ctx context.Context, names []string) ([]string, error) {
	ids, err := c.feed(ctx, strings.Join(names, "\n")+"\n", "hash-object", "-w", "--no-filters", "--stdin-paths")
	return strings.Fields(ids), err
}

// TreeWriter stores trees through one git mktree, which starts with the first
// request and lives as long as that request's context. It is safe for concurrent use.
type TreeWriter struct {
	process batch
}

// NewTreeWriter returns a writer that has to be closed.
func (c Client) NewTreeWriter() *TreeWriter {
	// With --missing, a partial clone does not fetch the untouched blobs.
	return &TreeWriter{process: batch{client: c, args: []string{"mktree", "-z", "--batch", "--missing"}}}
}

// Write stores one folder, given its entries by name, and returns its id.
func (w *TreeWriter) Write(ctx context.Context, entries map[string]*Entry) (string, error) {
	var request strings.Builder
	for name, entry := range entries {
		mode := entry.Mode
		if mode == filemode.Deprecated { // 100664, which only very old gits wrote
			mode = filemode.Regular
		}
		fmt.Fprintf(&request, "%o %s %s\t%s\x00", uint32(mode), objectKindOf(mode), entry.ID, name)
	}
	request.WriteByte(0) // an empty item ends the tree

	w.process.mutex.Lock()
	defer w.process.mutex.Unlock()
	return w.process.ask(ctx, request.String())
}

// Close ends the process.
func (w *TreeWriter) Close() { w.process.stop() }

func objectKindOf(mode filemode.FileMode) string {
	switch mode {
	case filemode.Dir:
		return "tree"
	case filemode.Submodule:
		return "commit"
	default:
		return "blob"
	}
}

// CommitObject is what goes into a commit.
type CommitObject struct {
	// Tree is the id of the commit's content.
	Tree string
	// Parents is empty for a root commit.
	Parents []string
	// Author and Committer are as git var prints them: "Name <email> time zone".
	Author, Committer string
	// Message is stored as it is.
	Message string
	// Sign has git sign the commit.
	Sign bool
	// SignKey is the key to sign with, or empty for the configured one.
	SignKey string
	// ByGit has git make a commit that is not signed, since it notes or repairs the encoding.
	ByGit bool
}

// CommitTree stores a commit and returns its id. It moves no ref and runs no hook.
func (c Client) CommitTree(ctx context.Context, commit CommitObject) (string, error) {
	args := []string{"commit-tree", commit.Tree}
	if commit.Sign {
		args = append(args, "-S"+commit.SignKey)
	} else if commit.ByGit {
		args = append(args, "--no-gpg-sign")
	}
	for _, parent := range commit.Parents {
		args = append(args, "-p", parent)
	}
	identities := slices.Concat(IdentityEnv("AUTHOR", commit.Author), IdentityEnv("COMMITTER", commit.Committer))
	id, err := c.With(identities...).feed(ctx, commit.Message, args...)
	return strings.TrimSpace(id), err
}
