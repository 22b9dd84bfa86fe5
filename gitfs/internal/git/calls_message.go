package git

import (
	"context"
	"io"
	"strings"
)

// AddTrailers adds trailers to a commit message as git commit --trailer does.
func (c Client) AddTrailers(ctx context.Context, message string, trailers []string) (string, error) {
	args := []string{"interpret-trailers", "--no-divider"}
	for _, trailer := range trailers {
		args = append(args, "--trailer="+trailer)
	}
	return c.Feed(ctx, message, args...)
}

// AppendTrailer adds one trailer after all others, whatever the trailer.* settings say.
func (c Client) AppendTrailer(ctx context.Context, message, trailer string) (string, error) {
	return c.Feed(ctx, message,
		"interpret-trailers", "--no-divider", "--where=end", "--if-exists=add", "--if-missing=add", "--trailer="+trailer)
}

// StripComments tidies a commit message and removes its comment lines.
func (c Client) StripComments(ctx context.Context, message string) (string, error) {
	return c.Feed(ctx, message, "stripspace", "--strip-comments")
}

// AskIdentity returns "Name <email> time zone" for the role AUTHOR or COMMITTER.
func (c Client) AskIdentity(ctx context.Context, role string) (string, error) {
	identity, err := c.Run(ctx, "var", "GIT_"+role+"_IDENT")
	return strings.TrimSuffix(identity, "\n"), err
}

// Hook runs a hook.
func (c Client) Hook(ctx context.Context, output io.Writer, name string, args ...string) (interrupted bool, err error) {
	return c.RunHook(ctx, output, append([]string{"hook", "run", "--ignore-missing", name, "--"}, args...)...)
}
