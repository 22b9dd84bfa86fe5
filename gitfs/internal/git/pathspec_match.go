package git

import (
	"context"
	"os"
	"path/filepath"
	"strconv"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"git-codex-patch/patch/folders"
)

// MatchPathspecs returns the set of paths that pathspecs match, as git diff reads them in the folder
// prefix. With no pathspec that is all of them. c.Dir is the top of the worktree, from which prefix and
// paths start. prefix has to exist; the paths need not. Git is shown them in indexes made under scratchDir.
func (c Client) MatchPathspecs(
	ctx context.Context, format ObjectFormat, config Config, scratchDir, prefix string, pathspecs, paths []string,
) (map[string]bool, error) {
	dir, err := os.MkdirTemp(scratchDir, "pathspecs")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()

	matched := map[string]bool{}
	for i, layer := range layersOf(paths) {
		draft := c.onBareDraft(filepath.Join(dir, strconv.Itoa(i)), config)
		if err := draft.SetEntries(ctx, format, emptyFilesAt(layer, format)); err != nil {
			return nil, err
		}
		draft.Dir = filepath.Join(c.Dir, filepath.FromSlash(prefix))
		// ls-files would not do: given only ":!a", it stays within the folder that it runs in.
		args := []string{"diff-index", "--cached", "-z", "--name-only", format.EmptyTree(), "--"}
		listing, err := draft.run(ctx, append(args, pathspecs...)...)
		if err != nil {
			return nil, err
		}
		for _, name := range splitAtNUL(listing) {
			matched[name] = true
		}
	}
	return matched, nil
}

// onBareDraft is [Client.OnDraft] for an index that is one plain file and has nothing to do with the worktree.
func (c Client) onBareDraft(indexFile string, config Config) Client {
	draft := c.OnDraft(indexFile, config)
	for _, key := range []string{"core.sparseCheckout", "core.splitIndex", "core.fsmonitor", "core.ignoreCase"} {
		draft = draft.WithConfig(key, "false")
	}
	return draft
}

// layersOf sorts paths into lists that each fit in one index, which cannot hold both a and a/b.
// There is always one list, so that a bad pathspec is reported even if there are no paths.
func layersOf(paths []string) [][]string {
	listed := make(map[string]bool, len(paths))
	for _, name := range paths {
		listed[name] = true
	}
	layers := [][]string{nil}
	for _, name := range paths {
		listedAbove := 0
		for dir := range folders.Above(name) {
			if listed[dir] {
				listedAbove++
			}
		}
		for len(layers) <= listedAbove {
			layers = append(layers, nil)
		}
		layers[listedAbove] = append(layers[listedAbove], name)
	}
	return layers
}

func emptyFilesAt(paths []string, format ObjectFormat) []Update {
	empty := &Entry{Mode: filemode.Regular, ID: format.idOfEmpty("blob")}
	updates := make([]Update, len(paths))
	for i, name := range paths {
		updates[i] = Update{Path: name, Entry: empty}
	}
	return updates
}
