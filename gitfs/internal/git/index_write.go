package git

import (
	"context"
	"fmt"

	"git-codex-patch/patch/fsfile"
)

// OnDraft returns a client that works on indexFile, an index of the tool's own. It runs
// no hook for that, whether from the hooks folder or from the configuration.
func (c Client) OnDraft(indexFile string, config Config) Client {
	draft := c.With("GIT_INDEX_FILE="+indexFile).WithConfig("core.hooksPath", "/dev/null")
	for _, name := range config.Hooks() {
		draft = draft.WithConfig("hook."+name+".enabled", "false")
	}
	return draft
}

// SetEntries makes the updates in the index, with no stat data and no flags.
func (c Client) SetEntries(ctx context.Context, format ObjectFormat, updates []Update) error {
	if len(updates) == 0 {
		return nil
	}
	lines := make([]string, len(updates))
	for i, update := range updates {
		if update.Entry == nil {
			id, _ := format.BlobID(fsfile.New(0, nil))
			lines[i] = "0 " + id + "\t" + update.Path
		} else {
			lines[i] = fmt.Sprintf("%o %s\t%s", uint32(update.Entry.Mode), update.Entry.ID, update.Path)
		}
	}
	_, err := c.Feed(ctx, Terminated(lines), "update-index", "-z", "--index-info")
	return err
}

// AddFiles converts, stores and stages worktree files as git add would.
func (c Client) AddFiles(ctx context.Context, paths []string) error {
	_, err := c.Feed(ctx, Terminated(paths), "update-index", "-z", "--add", "--replace", "--stdin")
	return err
}
