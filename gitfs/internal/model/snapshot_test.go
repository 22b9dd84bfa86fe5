package model

import (
	"io"
	"maps"
	"os"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/storer"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"git-codex-patch/gitfs/gittest"
)

// snapshot is where every line is at one moment.
type snapshot struct {
	worktree, index version
	head            *commit
	branch          string  // the one that is checked out
	otherTip        *commit // of the other branch
	stored          set     // the lines of all blobs in the object database
	unmerged        bool
}

// commit is one of git's.
type commit struct {
	version
	id       plumbing.Hash
	parents  []plumbing.Hash
	ancestry map[plumbing.Hash]version // it and all before it
	past     set                       // the lines and the paths of those
}

func (s snapshot) sameAs(other snapshot) bool {
	return s.worktree.equal(other.worktree) && s.index.equal(other.index) && s.head.id == other.head.id
}

// reader takes snapshots with go-git, since a git process for each would take most of a history's time.
type reader struct {
	*gittest.Repo
	storage *filesystem.Storage
	objects cache.Object
	blobs   map[plumbing.Hash][]string
	commits map[plumbing.Hash]*commit
}

func newReader(repo *gittest.Repo) *reader {
	return &reader{
		Repo:    repo,
		objects: cache.NewObjectLRUDefault(),
		blobs:   map[plumbing.Hash][]string{},
		commits: map[plumbing.Hash]*commit{},
	}
}

func (r *reader) snapshot() snapshot {
	// A storage remembers its packs, which git gc replaces.
	r.storage = filesystem.NewStorage(osfs.New(r.Path(".git")), r.objects)
	defer func() { gittest.Must(r, r.storage.Close()) }()

	head, err := storer.ResolveReference(r.storage, plumbing.HEAD)
	gittest.Must(r, err)
	s := snapshot{worktree: r.worktree(), stored: r.stored(), head: r.commit(head.Hash()), branch: head.Name().Short()}
	other, err := r.storage.Reference(plumbing.NewBranchReferenceName(otherBranch[s.branch]))
	gittest.Must(r, err)
	s.otherTip = r.commit(other.Hash())
	s.index, s.unmerged = r.index()
	return s
}

func (r *reader) worktree() version {
	entries, err := os.ReadDir(r.Dir)
	gittest.Must(r, err)
	files := map[string][]string{}
	for _, entry := range entries {
		if !entry.IsDir() {
			files[entry.Name()] = strings.Fields(r.Read(entry.Name()))
		}
	}
	return newVersion(files)
}

func (r *reader) index() (staged version, unmerged bool) {
	index, err := r.storage.Index()
	gittest.Must(r, err)
	files := map[string][]string{}
	for _, entry := range index.Entries {
		files[entry.Name] = r.blob(entry.Hash)
		unmerged = unmerged || entry.Stage != 0
	}
	return newVersion(files), unmerged
}

func (r *reader) stored() set {
	blobs, err := r.storage.IterEncodedObjects(plumbing.BlobObject)
	gittest.Must(r, err)
	lines := set{}
	gittest.Must(r, blobs.ForEach(func(blob plumbing.EncodedObject) error {
		lines.add(r.blob(blob.Hash()))
		return nil
	}))
	return lines
}

func (r *reader) blob(id plumbing.Hash) []string {
	if lines, ok := r.blobs[id]; ok {
		return lines
	}
	blob, err := r.storage.EncodedObject(plumbing.BlobObject, id)
	gittest.Must(r, err)
	stream, err := blob.Reader()
	gittest.Must(r, err)
	content, err := io.ReadAll(stream)
	gittest.Must(r, err)
	gittest.Must(r, stream.Close())
	r.blobs[id] = strings.Fields(string(content))
	return r.blobs[id]
}

func (r *reader) commit(id plumbing.Hash) *commit {
	if known, ok := r.commits[id]; ok {
		return known
	}
	decoded, err := object.GetCommit(r.storage, id)
	gittest.Must(r, err)
	tree, err := decoded.Tree()
	gittest.Must(r, err)
	files := map[string][]string{}
	for _, entry := range tree.Entries {
		files[entry.Name] = r.blob(entry.Hash)
	}

	c := &commit{version: newVersion(files), id: id, parents: decoded.ParentHashes}
	c.ancestry = map[plumbing.Hash]version{id: c.version}
	c.past = setOf(c.lines.sorted(), c.paths())
	for _, parent := range c.parents {
		maps.Copy(c.ancestry, r.commit(parent).ancestry)
		maps.Copy(c.past, r.commit(parent).past)
	}
	r.commits[id] = c
	return c
}
