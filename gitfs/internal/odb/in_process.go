package odb

import (
	"context"
	"io"
	"sort"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/parallel"
)

const (
	// As with git's unpackLimit, fewer blobs than this are stored loose.
	minPackedBlobs = 100
	// A blob is compressed in memory on its way into a pack, so a larger one is streamed to a loose file.
	maxPackedSize = 8 << 20
)

// inProcessObjects works on the files of a SHA-1 repository. What it cannot find, such
// as an object in an alternate or one that a partial clone has yet to fetch, it asks git for.
type inProcessObjects struct {
	dir        objectDir
	packs      *packSet
	fallback   *gitObjects
	mayReplace func() bool // may be nil
}

func newInProcessObjects(opts Options, fallback *gitObjects) *inProcessObjects {
	dir := objectDirOf(opts.Location)
	return &inProcessObjects{
		dir:        dir,
		packs:      &packSet{dir: dir.packFolder()},
		fallback:   fallback,
		mayReplace: opts.MayReplace,
	}
}

func (o *inProcessObjects) Close() {
	o.packs.close()
	o.fallback.Close()
}

func (o *inProcessObjects) Has(ctx context.Context, id string) (bool, error) {
	hash := plumbing.NewHash(id)
	if o.packs.has(hash) || o.dir.hasLoose(hash) {
		return true, nil
	}
	return o.fallback.Has(ctx, id)
}

// Read leaves every failure to git, which either finds the object or says what is wrong.
func (o *inProcessObjects) Read(ctx context.Context, id string) ([]byte, error) {
	if o.mayReplace != nil && o.mayReplace() {
		return o.fallback.Read(ctx, id)
	}
	hash := plumbing.NewHash(id)
	if data, err := o.dir.readLoose(hash); err == nil {
		return data, nil
	}
	if data, err := o.packs.read(hash); err == nil {
		return data, nil
	}
	return o.fallback.Read(ctx, id)
}

func (o *inProcessObjects) WriteBlobs(ctx context.Context, files []*fsfile.File) ([]string, error) {
	isPacked := func(file *fsfile.File) bool {
		return len(files) >= minPackedBlobs && file.Size() <= maxPackedSize
	}
	var packed []*fsfile.File
	var packedPositions, loosePositions []int // in files
	for i, file := range files {
		if isPacked(file) {
			packed = append(packed, file)
			packedPositions = append(packedPositions, i)
		} else {
			loosePositions = append(loosePositions, i)
		}
	}

	ids := make([]string, len(files))
	packedIDs, err := o.dir.writePack(ctx, packed)
	if err != nil {
		return nil, err
	}
	for i, position := range packedPositions {
		ids[position] = packedIDs[i]
	}
	err = parallel.Each(len(loosePositions), func(i int) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		position := loosePositions[i]
		id, err := o.dir.writeLoose(plumbing.BlobObject, files[position])
		ids[position] = id
		return err
	})
	return ids, err
}

func (o *inProcessObjects) WriteCommit(ctx context.Context, commit Commit) (string, error) {
	author, keepsAuthor := decodeIdentity(commit.Author)
	committer, keepsCommitter := decodeIdentity(commit.Committer)
	asksForGit := commit.Sign || commit.ByGit
	if asksForGit || !keepsAuthor || !keepsCommitter {
		return o.fallback.WriteCommit(ctx, commit)
	}
	decoded := object.Commit{
		TreeHash:  plumbing.NewHash(commit.Tree),
		Author:    author,
		Committer: committer,
		Message:   commit.Message,
	}
	for _, parent := range commit.Parents {
		decoded.ParentHashes = append(decoded.ParentHashes, plumbing.NewHash(parent))
	}
	return o.writeObject(&decoded)
}

// decodeIdentity also reports whether go-git will write identity back unchanged.
// It loses the sign of a zone such as -0030.
func decodeIdentity(identity string) (signature object.Signature, lossless bool) {
	signature.Decode([]byte(identity))
	var encoded strings.Builder
	err := signature.Encode(&encoded)
	return signature, err == nil && encoded.String() == identity
}

func (o *inProcessObjects) readTree(ctx context.Context, id string) (listing, error) {
	data, err := o.Read(ctx, id)
	if err != nil {
		return nil, err
	}
	var encoded plumbing.MemoryObject
	encoded.SetType(plumbing.TreeObject)
	_, _ = encoded.Write(data) // memory cannot fail
	var tree object.Tree
	if err := tree.Decode(&encoded); err != nil {
		return nil, err
	}
	entries := make(listing, len(tree.Entries))
	for _, entry := range tree.Entries {
		entries[entry.Name] = &git.Entry{Mode: entry.Mode, ID: entry.Hash.String()}
	}
	return entries, nil
}

func (o *inProcessObjects) writeTree(_ context.Context, entries listing) (string, error) {
	sorted := make([]object.TreeEntry, 0, len(entries))
	for name, entry := range entries {
		sorted = append(sorted, object.TreeEntry{Name: name, Mode: entry.Mode, Hash: plumbing.NewHash(entry.ID)})
	}
	sort.Sort(object.TreeEntrySorter(sorted))
	return o.writeObject(&object.Tree{Entries: sorted})
}

// writeObject has go-git encode a tree or a commit, and stores it loose.
func (o *inProcessObjects) writeObject(decoded object.Object) (string, error) {
	var encoded plumbing.MemoryObject
	if err := decoded.Encode(&encoded); err != nil {
		return "", err
	}
	reader, _ := encoded.Reader() // memory cannot fail
	data, _ := io.ReadAll(reader)
	return o.dir.writeLoose(encoded.Type(), fsfile.New(0, data))
}
