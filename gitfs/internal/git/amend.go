package git

import (
	"cmp"
	"context"
	"fmt"
	"strings"
)

// ReadCommit returns what git commit --amend takes over from a commit: its parents,
// its author and its message, in the encoding that config gives a new commit.
func (c Client) ReadCommit(ctx context.Context, config Config, id string) (CommitObject, error) {
	encoding := cmp.Or(config.String("i18n.commitEncoding"), "UTF-8")
	output, err := c.run(ctx, "rev-list", "--max-count=1", "--no-commit-header", "--date=raw", "--encoding="+encoding,
		"--format=%P%x00%an <%ae> %ad%x00%B%x00", id, "--")
	if err != nil {
		return CommitObject{}, err
	}
	const fieldCount = 3
	fields := splitAtNUL(output)
	if len(fields) != fieldCount {
		return CommitObject{}, fmt.Errorf("unexpected description of commit %s", id)
	}
	return CommitObject{Parents: strings.Fields(fields[0]), Author: fields[1], Message: fields[2]}, nil
}

// Rewrite is a commit that has been replaced, and its replacement.
type Rewrite struct {
	// Old and New are their ids.
	Old, New string
}

// Line is how git tells of a rewrite, to the post-rewrite hook among others.
func (r Rewrite) Line() string { return r.Old + " " + r.New + "\n" }

// CopyNotes gives an amended commit the notes of the old one, as far as the notes.rewrite settings ask for that.
func (c Client) CopyNotes(ctx context.Context, amended Rewrite) error {
	_, err := c.feed(ctx, amended.Line(), "notes", "copy", "--for-rewrite=amend")
	return err
}
