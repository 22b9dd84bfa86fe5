package odb

import (
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/osfile"
	"git-codex-patch/patch/fsfile"
)

// gitObjects leaves the object database to git's plumbing.
type gitObjects struct {
	client  git.Client
	format  git.ObjectFormat
	scratch func() (string, error)
	reader  *git.ObjectReader
	trees   *git.TreeWriter
}

func newGitObjects(opts Options) *gitObjects {
	return &gitObjects{
		client:  opts.Git,
		format:  opts.Location.Format,
		scratch: opts.Scratch,
		reader:  opts.Git.NewObjectReader(),
		trees:   opts.Git.NewTreeWriter(),
	}
}

func (o *gitObjects) Close() {
	o.reader.Close()
	o.trees.Close()
}

func (o *gitObjects) Has(ctx context.Context, id string) (bool, error) {
	return o.reader.Has(ctx, id)
}

func (o *gitObjects) Read(ctx context.Context, id string) ([]byte, error) {
	return o.reader.Read(ctx, id)
}

// WriteBlobs goes through scratch files, so that one git can store them all.
func (o *gitObjects) WriteBlobs(ctx context.Context, files []*fsfile.File) ([]string, error) {
	if len(files) == 0 {
		return nil, nil
	}
	dir, err := o.scratch()
	if err != nil {
		return nil, err
	}
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = filepath.Join(dir, strconv.Itoa(i))
		if err := osfile.Save(names[i], file); err != nil {
			return nil, err
		}
	}
	return o.client.StoreVerbatim(ctx, names)
}

func (o *gitObjects) WriteCommit(ctx context.Context, commit Commit) (string, error) {
	return o.client.CommitTree(ctx, commit)
}

// readTree decodes the object itself, since go-git knows only SHA-1. Each entry
// is "MODE NAME", a NUL, and the id in binary.
func (o *gitObjects) readTree(ctx context.Context, id string) (listing, error) {
	data, err := o.Read(ctx, id)
	if err != nil {
		return nil, err
	}
	idSize := o.format.IDSize()
	entries := listing{}
	for len(data) > 0 {
		header, rest, _ := bytes.Cut(data, []byte{0})
		if len(rest) < idSize {
			return nil, fmt.Errorf("tree %s is malformed", id)
		}
		modeText, name, _ := strings.Cut(string(header), " ")
		mode, err := filemode.New(modeText)
		if err != nil {
			return nil, err
		}
		entries[name] = &git.Entry{Mode: mode, ID: hex.EncodeToString(rest[:idSize])}
		data = rest[idSize:]
	}
	return entries, nil
}

func (o *gitObjects) writeTree(ctx context.Context, entries listing) (string, error) {
	return o.trees.Write(ctx, entries)
}
