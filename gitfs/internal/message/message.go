// Package message writes and tidies commit messages as git commit does.
package message

import (
	"context"
	"strings"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
)

// The values of commit.cleanup that do other than tidy white space.
const (
	cleanupDefault  = "default"  // strip with an editor, and otherwise only tidy
	cleanupStrip    = "strip"    // remove comment lines too
	cleanupScissors = "scissors" // with an editor, remove the scissors line and all below it
	cleanupVerbatim = "verbatim" // change nothing
)

// Composer gives the messages of one run their form.
type Composer struct {
	// Git places trailers and knows the comment character.
	Git git.Client
	// Cleanup is the setting commit.cleanup.
	Cleanup string
	// SignOffAs is the committer's identity if a Signed-off-by line is wanted, and otherwise empty.
	SignOffAs string
	// Trailers are added as by git commit --trailer.
	Trailers []string

	comment string // starts a comment line; it is empty unless the message is to be edited
}

// Compose tidies a message and adds the trailers, as git commit does before its hooks.
func (c Composer) Compose(ctx context.Context, message string) (string, error) {
	if c.Cleanup != cleanupVerbatim {
		message = stripSpace(message)
	}
	// An editor is the very place to fill in an empty message.
	if err := check(message); err != nil && !c.isEdited() {
		return "", err
	}
	if !strings.HasSuffix(message, "\n") {
		message += "\n"
	}

	var err error
	if c.SignOffAs != "" {
		message, err = c.signOff(ctx, message)
		if err != nil {
			return "", failure.Wrap(failure.Message, "sign off", err)
		}
	}
	if len(c.Trailers) > 0 {
		message, err = c.Git.AddTrailers(ctx, message, c.Trailers)
		if err != nil {
			return "", failure.Wrap(failure.Message, "add the trailers", err)
		}
	}
	return message, nil
}

// Finish gives a message its final form, as git commit does after its hooks.
func (c Composer) Finish(ctx context.Context, message string) (string, error) {
	if c.isEdited() {
		message = c.withoutComments(message)
	}
	if c.Cleanup == cleanupStrip && !c.isEdited() {
		stripped, err := c.Git.StripComments(ctx, message)
		if err != nil {
			return "", err
		}
		message = stripped
	} else if c.Cleanup != cleanupVerbatim {
		message = stripSpace(message)
	}
	if c.isEdited() && isOnlySignOffs(message) {
		return "", errEmpty()
	}
	return message, check(message)
}

// Subject returns a message's first line.
func Subject(message string) string {
	first, _, _ := strings.Cut(message, "\n")
	return first
}

func errEmpty() error { return failure.New(failure.Message, "", "the commit message is empty", "") }

func check(message string) error {
	if strings.TrimSpace(message) == "" {
		return errEmpty()
	}
	if strings.Contains(message, "\x00") {
		return failure.New(failure.Message, "", "the commit message holds a NUL byte", "")
	}
	return nil
}

// stripSpace is git stripspace: no trailing space, and single blank lines only between paragraphs.
func stripSpace(message string) string {
	var out strings.Builder
	afterBlank := false
	for line := range strings.Lines(message) {
		line = strings.TrimRight(line, " \t\r\n")
		if line == "" {
			afterBlank = true
			continue
		}
		if afterBlank && out.Len() > 0 {
			out.WriteByte('\n')
		}
		out.WriteString(line + "\n")
		afterBlank = false
	}
	return out.String()
}
