package git

import (
	"context"
	"strings"
)

// AddTrailers adds trailers to a commit message as git commit --trailer does.
func (c Client) AddTrailers(ctx context.Context, message string, trailers []string) (string, error) {
	args := []string{"interpret-trailers", "--no-divider"}
	for _, trailer := range trailers {
		args = append(args, "--trailer="+trailer)
	}
	return c.feed(ctx, message, args...)
}

// AppendTrailer adds one trailer after all others, whatever the trailer.* settings say.
func (c Client) AppendTrailer(ctx context.Context, message, trailer string) (string, error) {
	return c.feed(ctx, message,
		"interpret-trailers", "--no-divider", "--where=end", "--if-exists=add", "--if-missing=add", "--trailer="+trailer)
}

// StripComments tidies a commit message and removes its comment lines.
func (c Client) StripComments(ctx context.Context, message string) (string, error) {
	return c.feed(ctx, message, "stripspace", "--strip-comments")
}

// AskIdentity returns "Name <email> time zone" for the role AUTHOR or COMMITTER.
func (c Client) AskIdentity(ctx context.Context, role string) (string, error) {
	identity, err := c.run(ctx, "var", "GIT_"+role+"_IDENT")
	return strings.TrimSuffix(identity, "\n"), err
}
