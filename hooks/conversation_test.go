package hooks_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/hooks"
	"git-codex-patch/hooks/codextest"
)

// conversation stands in for Codex, in situations that the real one cannot be brought into at will.
type conversation struct {
	*gittest.Repo
	origin codextest.Event
	calls  int
}

const nineLines = "1\n2\n3\n4\n5\n6\n7\n8\n9\n"

// newConversation starts in a repository that has f, g and d/h, and ignores .env and build.
func newConversation(t *testing.T) *conversation {
	gittest.Install(t)
	r := gittest.New(t, gittest.Files{"f": nineLines, "g": "g\n", "d/h": "h\n", ".gitignore": ".env\nbuild/\n"})
	return joinConversation(r, "first")
}

func joinConversation(r *gittest.Repo, session string) *conversation {
	return &conversation{Repo: r, origin: codextest.Event{Dir: r.Dir, Session: session, Turn: "1", Model: "m"}}
}

func (c *conversation) send(event codextest.Event) hooks.CodexAnswer {
	return hooks.AnswerCodex(context.Background(), strings.NewReader(event.JSON()))
}

// quietly sends an event that must get no answer.
func (c *conversation) quietly(event codextest.Event) {
	c.Helper()
	gittest.Equal(c, "the answer to "+event.Name, c.send(event), hooks.CodexAnswer{})
}

// prompt starts the next turn.
func (c *conversation) prompt(text string) hooks.CodexAnswer {
	c.origin.Turn += "+"
	event := c.origin.As("UserPromptSubmit")
	event.Prompt = text
	return c.send(event)
}

func (c *conversation) stop() hooks.CodexAnswer { return c.send(c.origin.As("Stop")) }

// call returns the first event of a new call.
func (c *conversation) call(tool, command string) codextest.Event {
	c.calls++
	event := c.origin.As("PreToolUse")
	event.Tool = tool
	event.Call = fmt.Sprint(c.calls)
	event.Input.Command = command
	return event
}

// begins sends the first event of a call, and returns the second.
func (c *conversation) begins(tool, command string) codextest.Event {
	c.Helper()
	event := c.call(tool, command)
	c.quietly(event)
	if tool == "apply_patch" {
		event.Response = codextest.PatchSucceeded
	}
	return event.As("PostToolUse")
}

// runs a command, during which the user runs meanwhile.
func (c *conversation) runs(command, meanwhile string) hooks.CodexAnswer {
	c.Helper()
	end := c.begins("Bash", command)
	c.Run(c.Command("bash", "-c", command))
	c.Shell(meanwhile)
	return c.send(end)
}

func (c *conversation) patches(hunks string) {
	c.Helper()
	end := c.begins("apply_patch", gittest.Envelope(hunks))
	codexApplies(c.Repo, gittest.Envelope(hunks))
	c.quietly(end)
}

func heredoc(hunks string) string {
	return "apply_patch <<'EOF'\n" + strings.TrimSpace(gittest.Envelope(hunks)) + "\nEOF"
}

// recorded describes the applications, oldest first, such as "patch: update f; unsure: add n, move a b".
func (c *conversation) recorded() string {
	repo, err := gitfs.Open(context.Background(), c.Dir)
	gittest.Must(c, err)
	defer func() { _ = repo.Close() }()
	log, err := repo.Log(context.Background())
	gittest.Must(c, err)

	var applications []string
	for _, application := range log {
		kind := string(application.Source)
		if application.Unsure {
			kind = "unsure"
		}
		var changes []string
		for _, change := range application.Changes {
			changes = append(changes, strings.Join(strings.Fields(string(change.Op)+" "+change.From+" "+change.Path), " "))
		}
		applications = append([]string{kind + ": " + strings.Join(changes, ", ")}, applications...)
	}
	return strings.Join(applications, "; ")
}

// committed commits with flags, and returns the changed lines of that commit.
func (c *conversation) committed(flags ...string) string {
	c.Git(append([]string{"codex-patch", "commit", "-m", "Agent"}, flags...)...)
	return c.Shell(`git show --format= -U0 | grep -v '^\(---\|+++\)' | grep '^[-+]' | tr '\n' ' '`)
}

func contains(t testing.TB, what, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Fatalf("%s lacks %q:\n%s", what, part, text)
	}
}
