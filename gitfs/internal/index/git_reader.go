package index

import (
	"context"
	"sort"

	"git-codex-patch/gitfs/internal/git"
)

// gitReader asks git about an index that cannot be scanned.
type gitReader struct {
	client git.Client
	format git.ObjectFormat
	paths  pathList // nil until names has needed them
}

func (r *gitReader) entries(ctx context.Context, paths []string) (git.Entries, error) {
	return r.client.IndexEntries(ctx, r.format, paths)
}

// names lists the whole index once, since a patch asks about one folder after another.
func (r *gitReader) names(ctx context.Context, dir string) ([]string, error) {
	if r.paths == nil {
		paths, err := r.client.IndexPaths(ctx)
		if err != nil {
			return nil, err
		}
		r.paths = paths
	}
	return namesIn(r.paths, dir), nil
}

// pathList is git's listing as [sortedPaths].
type pathList []string

func (l pathList) count() int             { return len(l) }
func (l pathList) path(i int) string      { return l[i] }
func (l pathList) search(name string) int { return sort.SearchStrings(l, name) }
