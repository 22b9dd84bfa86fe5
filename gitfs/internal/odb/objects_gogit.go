package odb

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"sort"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"
	"github.com/go-git/go-git/v5/plumbing/object"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/parallel"
)

// goGitObjects works in-process. What it cannot find, such as an object in an
// alternate or one that a partial clone has yet to fetch, it asks git for.
type goGitObjects struct {
	dir string
	git *gitObjects

	listPacks sync.Once
	packs     []*pack
}

func (o *goGitObjects) Close() {
	for _, p := range o.packs {
		p.close()
	}
	o.git.Close()
}

func (o *goGitObjects) loosePath(hash plumbing.Hash) string {
	id := hash.String()
	return filepath.Join(o.dir, id[:2], id[2:])
}

func (o *goGitObjects) findPacked(hash plumbing.Hash) (*pack, int64) {
	o.listPacks.Do(func() { o.packs = openPacks(filepath.Join(o.dir, "pack")) })
	for _, p := range o.packs {
		if offset, ok := p.find(hash); ok {
			return p, offset
		}
	}
	return nil, 0
}

func (o *goGitObjects) Has(ctx context.Context, id string) (bool, error) {
	if p, _ := o.findPacked(plumbing.NewHash(id)); p != nil {
		return true, nil
	}
	if _, err := os.Stat(o.loosePath(plumbing.NewHash(id))); err == nil {
		return true, nil
	}
	return o.git.Has(ctx, id)
}

func (o *goGitObjects) Read(ctx context.Context, id string) ([]byte, error) {
	if o.git.MayReplace != nil && o.git.MayReplace() {
		return o.git.Read(ctx, id)
	}
	if data, err := o.readLoose(plumbing.NewHash(id)); err == nil {
		return data, nil
	}
	if p, offset := o.findPacked(plumbing.NewHash(id)); p != nil {
		if data, err := p.read(offset); err == nil {
			return data, nil
		}
	}
	return o.git.Read(ctx, id)
}

func (o *goGitObjects) readLoose(hash plumbing.Hash) ([]byte, error) {
	file, err := os.Open(o.loosePath(hash))
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	reader, err := objfile.NewReader(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = reader.Close() }()
	if _, _, err := reader.Header(); err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}

func (o *goGitObjects) readTree(ctx context.Context, id string) (map[string]*git.Entry, error) {
	data, err := o.Read(ctx, id)
	if err != nil {
		return nil, err
	}
	var encoded plumbing.MemoryObject
	encoded.SetType(plumbing.TreeObject)
	_, _ = encoded.Write(data)
	var tree object.Tree
	if err := tree.Decode(&encoded); err != nil {
		return nil, err
	}
	entries := make(map[string]*git.Entry, len(tree.Entries))
	for _, entry := range tree.Entries {
		entries[entry.Name] = &git.Entry{Mode: entry.Mode, ID: entry.Hash.String()}
	}
	return entries, nil
}

func (o *goGitObjects) writeTree(_ context.Context, entries map[string]*git.Entry) (string, error) {
	tree := object.Tree{Entries: make([]object.TreeEntry, 0, len(entries))}
	for name, entry := range entries {
		tree.Entries = append(tree.Entries, object.TreeEntry{Name: name, Mode: entry.Mode, Hash: plumbing.NewHash(entry.ID)})
	}
	sort.Sort(object.TreeEntrySorter(tree.Entries))
	return o.writeEncoded(&tree)
}

func (o *goGitObjects) WriteCommit(ctx context.Context, c Commit) (string, error) {
	commit := object.Commit{TreeHash: plumbing.NewHash(c.Tree), Message: c.Message}
	if c.Sign || c.ByGit || !decodeIdentity(&commit.Author, c.Author) || !decodeIdentity(&commit.Committer, c.Committer) {
		return o.git.WriteCommit(ctx, c)
	}
	if c.Parent != "" {
		commit.ParentHashes = []plumbing.Hash{plumbing.NewHash(c.Parent)}
	}
	return o.writeEncoded(&commit)
}

// decodeIdentity reports whether go-git will write identity back unchanged; it loses the sign of a zone such as -0030.
func decodeIdentity(signature *object.Signature, identity string) bool {
	signature.Decode([]byte(identity))
	var encoded strings.Builder
	return signature.Encode(&encoded) == nil && encoded.String() == identity
}

func (o *goGitObjects) writeEncoded(source object.Object) (string, error) {
	var encoded plumbing.MemoryObject
	if err := source.Encode(&encoded); err != nil {
		return "", err
	}
	reader, _ := encoded.Reader()
	data, _ := io.ReadAll(reader)
	return o.writeLoose(encoded.Type(), fsfile.New(0, data))
}

// As with git's unpackLimit, fewer objects than this are stored loose.
const minPackedBlobs = 100

// A blob is compressed in memory on its way into a pack, so a larger one is streamed to a loose file.
const maxPackedSize = 8 << 20

func (o *goGitObjects) WriteBlobs(ctx context.Context, files []*fsfile.File) ([]string, error) {
	ids := make([]string, len(files))
	var packed []*packEntry
	var loose []int
	for i, file := range files {
		if len(files) >= minPackedBlobs && file.Size() <= maxPackedSize {
			packed = append(packed, &packEntry{file: file, id: &ids[i]})
		} else {
			loose = append(loose, i)
		}
	}
	if len(packed) > 0 {
		if err := o.writePack(ctx, packed); err != nil {
			return nil, err
		}
	}
	return ids, parallel.Each(len(loose), func(i int) (err error) {
		if err = ctx.Err(); err == nil {
			ids[loose[i]], err = o.writeLoose(plumbing.BlobObject, files[loose[i]])
		}
		return err
	})
}
