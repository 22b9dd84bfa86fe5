package odb

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/osfile"
	"git-codex-patch/patch/fsfile"
)

// gitObjects leaves the object database to git's plumbing.
type gitObjects struct {
	Options
	catFile, makeTree batch
}

var errMissing = errors.New("the object is missing")

// batch is a git process, started on first use, that answers one request at a time.
type batch struct {
	mutex sync.Mutex
	cmd   *exec.Cmd
	in    io.WriteCloser
	out   *bufio.Reader
}

// ask sends request and returns the first line of the answer. The caller holds the mutex.
func (b *batch) ask(start func() *exec.Cmd, request string) (string, error) {
	if b.cmd == nil {
		cmd := start()
		in, inErr := cmd.StdinPipe()
		out, outErr := cmd.StdoutPipe()
		if err := errors.Join(inErr, outErr); err != nil {
			return "", err
		}
		if err := cmd.Start(); err != nil {
			return "", err
		}
		b.cmd, b.in, b.out = cmd, in, bufio.NewReader(out)
	}
	_, writeErr := io.WriteString(b.in, request)
	line, readErr := b.out.ReadString('\n')
	if err := errors.Join(writeErr, readErr); err != nil {
		return "", fmt.Errorf("git %s stopped answering: %w", b.cmd.Args[1], err)
	}
	return strings.TrimSuffix(line, "\n"), nil
}

func (o *gitObjects) Close() {
	for _, b := range []*batch{&o.catFile, &o.makeTree} {
		if b.cmd != nil {
			_ = b.in.Close()
			_ = b.cmd.Wait() // any failure has already failed a request
		}
	}
}

func (o *gitObjects) cat(ctx context.Context, command, id string) ([]byte, error) {
	o.catFile.mutex.Lock()
	defer o.catFile.mutex.Unlock()
	header, err := o.catFile.ask(func() *exec.Cmd {
		return o.Git.Command(ctx, "cat-file", "--batch-command")
	}, command+" "+id+"\n")
	if err != nil {
		return nil, err
	}
	size, err := strconv.Atoi(header[strings.LastIndexByte(header, ' ')+1:])
	if err != nil {
		return nil, fmt.Errorf("%s: %w", id, errMissing)
	}
	if command == "info" {
		return nil, nil
	}
	data := make([]byte, size+1)
	_, err = io.ReadFull(o.catFile.out, data)
	return data[:size], err
}

func (o *gitObjects) Read(ctx context.Context, id string) ([]byte, error) {
	return o.cat(ctx, "contents", id)
}

func (o *gitObjects) Has(ctx context.Context, id string) (bool, error) {
	_, err := o.cat(ctx, "info", id)
	if errors.Is(err, errMissing) {
		return false, nil
	}
	return err == nil, err
}

func (o *gitObjects) WriteBlobs(ctx context.Context, files []*fsfile.File) ([]string, error) {
	if len(files) == 0 {
		return nil, nil
	}
	dir, err := o.Scratch()
	if err != nil {
		return nil, err
	}
	var names strings.Builder
	for i, file := range files {
		name := filepath.Join(dir, strconv.Itoa(i))
		if err := osfile.Save(name, file); err != nil {
			return nil, err
		}
		names.WriteString(name + "\n")
	}
	ids, err := o.Git.Feed(ctx, names.String(), "hash-object", "-w", "--no-filters", "--stdin-paths")
	return strings.Fields(ids), err
}

func (o *gitObjects) readTree(ctx context.Context, id string) (map[string]*git.Entry, error) {
	data, err := o.Read(ctx, id)
	idSize := hashSize
	if o.Location.Format == git.SHA256 {
		idSize = sha256.Size
	}
	entries := map[string]*git.Entry{}
	for err == nil && len(data) > 0 {
		header, rest, _ := bytes.Cut(data, []byte{0})
		mode, name, _ := strings.Cut(string(header), " ")
		if len(rest) < idSize {
			return nil, fmt.Errorf("tree %s is malformed", id)
		}
		entry := &git.Entry{ID: hex.EncodeToString(rest[:idSize])}
		entry.Mode, err = filemode.New(mode)
		entries[name], data = entry, rest[idSize:]
	}
	return entries, err
}

func (o *gitObjects) writeTree(ctx context.Context, entries map[string]*git.Entry) (string, error) {
	var request strings.Builder
	for name, entry := range entries {
		kind, mode := "blob", entry.Mode
		switch mode {
		case filemode.Dir:
			kind = "tree"
		case filemode.Submodule:
			kind = "commit"
		case filemode.Deprecated:
			mode = filemode.Regular
		}
		fmt.Fprintf(&request, "%o %s %s\t%s\x00", uint32(mode), kind, entry.ID, name)
	}
	o.makeTree.mutex.Lock()
	defer o.makeTree.mutex.Unlock()
	// With --missing, a partial clone does not fetch the untouched blobs.
	return o.makeTree.ask(func() *exec.Cmd { return o.Git.Command(ctx, "mktree", "-z", "--batch", "--missing") }, request.String()+"\x00")
}

func (o *gitObjects) WriteCommit(ctx context.Context, commit Commit) (string, error) {
	args := []string{"commit-tree", commit.Tree}
	if commit.Sign {
		args = append(args, "-S"+commit.SignKey)
	} else if commit.ByGit {
		args = append(args, "--no-gpg-sign")
	}
	if commit.Parent != "" {
		args = append(args, "-p", commit.Parent)
	}
	client := o.Git.With(git.IdentityEnv("AUTHOR", commit.Author)...).With(git.IdentityEnv("COMMITTER", commit.Committer)...)
	id, err := client.Feed(ctx, commit.Message, args...)
	return strings.TrimSpace(id), err
}
