package gitfs

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/quote"
	"git-codex-patch/patch"
	"git-codex-patch/patch/parallel"
)

// identity starts asking git if it must, so that the answer is there when needed.
func (c *committer) identity(role string, now time.Time) func() (string, error) {
	if identity, ok := c.Config.settings.Identity(role, now); ok {
		return func() (string, error) { return identity, nil }
	}
	return parallel.Start(func() (string, error) { return c.askIdentity(role) })
}

func (c *committer) askIdentity(role string, env ...string) (string, error) {
	identity, err := c.git.With(env...).Run(c.ctx, "var", "GIT_"+role+"_IDENT")
	return strings.TrimSuffix(identity, "\n"), err
}

func (c *committer) findAuthor() (string, error) {
	author := c.opts.Author
	if !strings.Contains(author, ">") {
		found, _ := c.git.Run(c.ctx, "log", "--all", "-1", "-i", "--no-show-signature", "--format=%aN <%aE>", "--author="+author)
		author = found
	}
	name, rest, opened := strings.Cut(author, "<")
	email, _, closed := strings.Cut(rest, ">")
	if !opened || !closed {
		return "", errors.New("--author '" + c.opts.Author + "' is not 'Name <email>' and matches no existing author")
	}
	return c.askIdentity("AUTHOR", "GIT_AUTHOR_NAME="+strings.TrimSpace(name), "GIT_AUTHOR_EMAIL="+email)
}

// compose tidies a message and adds the trailers, as git commit does before its hooks.
func (c *committer) compose(message string) (string, error) {
	if c.Config.String("commit.cleanup") != "verbatim" {
		message = stripSpace(message)
	}
	if err := checkMessage(message); err != nil {
		return "", err
	}
	if !strings.HasSuffix(message, "\n") {
		message += "\n"
	}
	var err error
	if c.opts.Signoff {
		if message, err = c.signOff(message); err != nil {
			return "", failure.Wrap(failure.Message, "sign off", err)
		}
	}
	if len(c.opts.Trailers) == 0 {
		return message, nil
	}
	args := []string{"interpret-trailers", "--no-divider"}
	for _, trailer := range c.opts.Trailers {
		args = append(args, "--trailer="+trailer)
	}
	message, err = c.git.Feed(c.ctx, message, args...)
	return message, failure.Wrap(failure.Message, "add the trailers", err)
}

// cleanUp gives a message its final form, by commit.cleanup.
func (c *committer) cleanUp(message string) (_ string, err error) {
	switch c.Config.String("commit.cleanup") {
	case "verbatim":
	case "strip":
		if message, err = c.git.Feed(c.ctx, message, "stripspace", "--strip-comments"); err != nil {
			return "", err
		}
	default:
		message = stripSpace(message)
	}
	return message, checkMessage(message)
}

func checkMessage(message string) error {
	switch {
	case strings.TrimSpace(message) == "":
		return failure.New(failure.Message, "", "the commit message is empty", "")
	case strings.Contains(message, "\x00"):
		return failure.New(failure.Message, "", "the commit message holds a NUL byte", "")
	}
	return nil
}

// stripSpace is git stripspace: no trailing space, and single blank lines only between paragraphs.
func stripSpace(message string) string {
	var out strings.Builder
	gap := false
	for line := range strings.Lines(message) {
		if line = strings.TrimRight(line, " \t\r\n"); line == "" {
			gap = out.Len() > 0
			continue
		}
		if gap {
			out.WriteByte('\n')
		}
		out.WriteString(line + "\n")
		gap = false
	}
	return out.String()
}

func subject(message string) string {
	first, _, _ := strings.Cut(message, "\n")
	return first
}

// summarise names the files in the subject if they fit, and otherwise counts them there and lists them below.
func summarise(changes []patch.Change) string {
	const subjectWidth = 72
	verbs := map[patch.Op]string{patch.Add: "add", patch.Update: "update", patch.Delete: "delete", patch.Move: "rename"}
	var named, counted []string
	var order []patch.Op
	counts := map[patch.Op]int{}
	for _, change := range changes {
		phrase := verbs[change.Op] + " " + quote.Path(change.Path)
		if change.Op == patch.Move {
			phrase = "rename " + quote.Path(change.From) + " to " + quote.Path(change.Path)
		}
		if named = append(named, phrase); counts[change.Op] == 0 {
			order = append(order, change.Op)
		}
		counts[change.Op]++
	}
	message := strings.Join(named, ", ")
	if len(message) > subjectWidth && len(changes) > 1 {
		for _, op := range order {
			counted = append(counted, fmt.Sprintf("%s %d file", verbs[op], counts[op]))
			if counts[op] > 1 {
				counted[len(counted)-1] += "s"
			}
		}
		message = strings.Join(counted, ", ") + "\n\n- " + strings.Join(named, "\n- ")
	}
	if message == "" {
		return "Apply a patch"
	}
	return strings.ToUpper(message[:1]) + message[1:]
}
