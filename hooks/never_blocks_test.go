//go:build unix

package hooks_test

import (
	"encoding/json"
	"os"
	"strings"
	"syscall"
	"testing"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/hooks"
)

// passesWithMessage runs the hook as Codex does. It must exit with 0, decide nothing, and tell the user.
func passesWithMessage(r *gittest.Repo, event, part string, args ...string) {
	r.Helper()
	cmd := r.Command("git", append([]string{"codex-patch", "hook", "codex"}, args...)...)
	cmd.Stdin = strings.NewReader(event)
	var answer hooks.CodexAnswer
	gittest.Must(r, json.Unmarshal([]byte(r.Run(cmd)), &answer))
	gittest.Equal(r, "whether it decides nothing", answer.ForModel == nil, true)
	contains(r, "the message", answer.SystemMessage, part)
}

func TestBadInputPasses(t *testing.T) {
	c := newConversation(t)
	missingFolder := c.call("apply_patch", gittest.Envelope(editOfTop))
	missingFolder.Dir += "/absent"
	for event, part := range map[string]string{
		"":         "cannot read the event",
		"not JSON": "cannot read the event",
		"[1]":      "cannot read the event",
		"null":     "no hook_event_name",
		`{"hook_event_name": "PreToolUse", "tool_name": "Bash"}`:                                "has no command",
		`{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": []}}`: "has no command",
		c.call("apply_patch", "no patch").JSON():                                                "this patch was not checked",
		c.call("apply_patch", gittest.Envelope(gittest.Add(".git/\x1b[2J", ""))).JSON():         `.git/\x1b[2J`,
		missingFolder.JSON(): "not checked or recorded",
	} {
		passesWithMessage(c.Repo, event, part)
	}
	passesWithMessage(c.Repo, "", "cannot read the event", "--no-such-flag")
	gittest.Equal(t, "the status", c.Git("status", "--short"), "")
}

func TestABadSettingPasses(t *testing.T) {
	for _, key := range []string{"guardCodex", "stage", "unsure", "hookTimeout"} {
		c := newConversation(t)
		c.Git("config", "codexPatch."+key, "banana")
		passesWithMessage(c.Repo, c.origin.As("Stop").JSON(), key+" is 'banana'")
	}
}

func TestOutsideARepositoryTheHookIsSilent(t *testing.T) {
	c := joinConversation(gittest.Folder(t), "first")
	c.quietly(c.origin.As("UserPromptSubmit"))
	c.quietly(c.begins("apply_patch", gittest.Envelope(editOfTop)))
	c.quietly(c.begins("Bash", "make"))
	c.quietly(c.origin.As("Stop"))
	gittest.Same(t, "the folder", c.Tree(), gittest.Folder(t).Tree())
}

func TestAHeldLockPassesAndLosesNothingThatWasNoted(t *testing.T) {
	t.Parallel()
	c := newConversation(t)
	end := c.begins("apply_patch", gittest.Envelope(editOfTop))
	codexApplies(c.Repo, gittest.Envelope(editOfTop))

	lock, err := os.Open(c.Path(".git/codex-patch/lock0"))
	gittest.Must(t, err)
	gittest.Must(t, syscall.Flock(int(lock.Fd()), syscall.LOCK_EX))
	passesWithMessage(c.Repo, end.JSON(), "another git codex-patch is at work")
	passesWithMessage(c.Repo, c.call("apply_patch", gittest.Envelope(editOfEnd)).JSON(), "this patch will not be recorded")
	gittest.Must(t, lock.Close())

	c.Shell("touch .git/index.lock")
	passesWithMessage(c.Repo, c.origin.As("Stop").JSON(), "holds index.lock")
	gittest.Equal(t, "the record", c.recorded(), "patch: update f")
}

func TestAGitThatHangsPasses(t *testing.T) {
	t.Parallel()
	c := newConversation(t)
	c.Shell(`git config codexPatch.hookTimeout 1; git config filter.slow.clean 'sleep 5; cat'; echo 'g filter=slow' >.gitattributes; echo G >g`)
	passesWithMessage(c.Repo, c.call("Bash", "make").JSON(), "took too long")
}

func TestAnEventThatNeverEndsPasses(t *testing.T) {
	t.Parallel()
	input, unfinished, err := os.Pipe()
	gittest.Must(t, err)
	defer func() { _ = unfinished.Close() }()
	contains(t, "the message", hooks.AnswerCodex(t.Context(), input).SystemMessage, "took too long")
}

func TestARecordThatCannotBeWrittenPasses(t *testing.T) {
	c := newConversation(t)
	c.Shell("touch .git/codex-patch")
	passesWithMessage(c.Repo, c.call("apply_patch", gittest.Envelope(editOfTop)).JSON(), "will not be recorded")
	passesWithMessage(c.Repo, c.call("Bash", "make").JSON(), "will not be recorded")
	c.reads()
}
