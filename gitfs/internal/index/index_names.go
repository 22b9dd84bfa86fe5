package index

import (
	"context"
	"slices"
	"strings"

	"git-codex-patch/gitfs/internal/git"
)

func (x *splicedIndex) Names(_ context.Context, dir string) ([]string, error) {
	path := func(i int) string { return string(x.entry(i).name()) }
	return namesIn(dir, x.count(), path, x.search), nil
}

func (x *gitIndex) Names(ctx context.Context, dir string) ([]string, error) {
	if x.scanned != nil {
		return x.scanned.Names(ctx, dir)
	}
	if x.allPaths == nil {
		listing, err := x.Git.Run(ctx, "ls-files", "-z")
		if err != nil {
			return nil, err
		}
		x.allPaths = git.Fields(listing)
	}
	path := func(i int) string { return x.allPaths[i] }
	search := func(name string) int {
		i, _ := slices.BinarySearch(x.allPaths, name)
		return i
	}
	return namesIn(dir, len(x.allPaths), path, search), nil
}

// namesIn lists what lies directly in dir, given count sorted paths and a search for the first that is not below a name.
func namesIn(dir string, count int, path func(int) string, search func(string) int) (names []string) {
	prefix := ""
	if dir != "" {
		prefix = dir + "/"
	}
	for i := search(prefix); i < count; {
		rest, inside := strings.CutPrefix(path(i), prefix)
		if !inside {
			break
		}
		name, _, isFolder := strings.Cut(rest, "/")
		names = append(names, name)
		i++
		if isFolder {
			i = max(i, search(prefix+name+"0")) // '0' follows '/', so this skips all that the folder holds
		}
	}
	return names
}
