package commit

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch/parallel"
)

// People are those that a commit names, each as "Name <email> time zone".
type People struct {
	// Author wrote the change, and Committer commits it.
	Author, Committer string
}

// FindPeople starts asking git, if it must, and returns a function that waits for the
// answer. author is "Name <email>", a pattern to find among earlier authors, or empty for the user.
func FindPeople(ctx context.Context, client git.Client, config git.Config, author string) func() (People, error) {
	now := time.Now()
	userAs := func(role string) func() (string, error) {
		if identity, ok := config.Identity(role, now); ok {
			return func() (string, error) { return identity, nil }
		}
		return parallel.Start(func() (string, error) { return client.AskIdentity(ctx, role) })
	}

	waitForCommitter := userAs("COMMITTER")
	var waitForAuthor func() (string, error)
	if author == "" {
		waitForAuthor = userAs("AUTHOR")
	} else {
		waitForAuthor = parallel.Start(func() (string, error) { return findAuthor(ctx, client, author) })
	}

	return func() (People, error) {
		author, authorErr := waitForAuthor()
		committer, committerErr := waitForCommitter()
		err := failure.Wrap(failure.Git, "tell who is committing", cmp.Or(authorErr, committerErr))
		return People{Author: author, Committer: committer}, err
	}
}

func findAuthor(ctx context.Context, client git.Client, given string) (string, error) {
	author := given
	if !strings.Contains(given, ">") {
		author, _ = client.FindAuthor(ctx, given) // a bad pattern matches nobody
	}
	name, rest, opened := strings.Cut(author, "<")
	email, _, closed := strings.Cut(rest, ">")
	if !opened || !closed {
		return "", errors.New("--author '" + given + "' is not 'Name <email>' and matches no existing author")
	}
	// Git tidies the name and adds the date.
	return client.With("GIT_AUTHOR_NAME="+strings.TrimSpace(name), "GIT_AUTHOR_EMAIL="+email).AskIdentity(ctx, "AUTHOR")
}
