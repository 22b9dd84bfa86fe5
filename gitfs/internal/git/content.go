package git

import (
	"context"
	"strings"

	"git-codex-patch/patch/fsfile"
)

// ConvertedID returns the id that file would get if it were added at path. It stores nothing.
func (c Client) ConvertedID(ctx context.Context, path string, file *fsfile.File) (string, error) {
	return c.hashAt(ctx, path, file)
}

// Convert returns the blob that file would become if it were added at path. Git has to
// store it to show it, and does so in the empty folder scratch, not in location's objects.
func (c Client) Convert(ctx context.Context, location Location, scratch, path string, file *fsfile.File) ([]byte, error) {
	aside := c.With("GIT_OBJECT_DIRECTORY="+scratch, "GIT_ALTERNATE_OBJECT_DIRECTORIES="+location.ObjectDir)
	id, err := aside.hashAt(ctx, path, file, "-w")
	if err != nil {
		return nil, err
	}
	blob, err := aside.run(ctx, "cat-file", "blob", id)
	return []byte(blob), err
}

func (c Client) hashAt(ctx context.Context, path string, file *fsfile.File, flags ...string) (string, error) {
	args := append([]string{"-c", "core.safecrlf=false", "hash-object", "--stdin", "--path=" + path}, flags...)
	cmd := c.command(ctx, args...)
	cmd.Stdin = file.Reader()
	id, err := outputOf(cmd)
	return strings.TrimSpace(id), err
}

// CheckOut returns the blob id as git would write it at path.
func (c Client) CheckOut(ctx context.Context, path, id string) ([]byte, error) {
	content, err := c.run(ctx, "cat-file", "--filters", "--path="+path, id)
	return []byte(content), err
}

// MergeFiles makes in current the change from base to other, all of them names of files, and returns the result.
func (c Client) MergeFiles(ctx context.Context, current, base, other string) (merged []byte, clean bool, err error) {
	const mostConflicts = 127 // the exit status is their number, up to this
	output, err := c.run(ctx, "merge-file", "--stdout", "--quiet", current, base, other)
	if conflicts := exitCode(err); conflicts > 0 && conflicts <= mostConflicts {
		return nil, false, nil
	}
	return []byte(output), err == nil, err
}
