package hooks

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/quote"
)

// CodexAnswer is what the hook says to one event. Its JSON is what Codex reads. The zero value lets a call pass in silence.
type CodexAnswer struct {
	// SystemMessage is shown to the user.
	SystemMessage string `json:"systemMessage,omitempty"`
	// ForModel is nil unless the model is told something, or its call is changed.
	ForModel *CodexDecision `json:"hookSpecificOutput,omitempty"`
}

// CodexDecision is the part of an answer that reaches the model.
type CodexDecision struct {
	// Event names the one that is answered.
	Event string `json:"hookEventName"`
	// Permission is "deny", with a Reason; "allow", with another Input; or empty. Allowing
	// grants nothing: Codex goes on to its approvals and its sandbox with the new input.
	Permission string      `json:"permissionDecision,omitempty"`
	Reason     string      `json:"permissionDecisionReason,omitempty"`
	Input      *CodexInput `json:"updatedInput,omitempty"`
	// Context is added to what the model reads next.
	Context string `json:"additionalContext,omitempty"`
}

// CodexInput is the input of a tool.
type CodexInput struct {
	// Command is a patch, or a script.
	Command string `json:"command"`
}

// speaker starts every message, since Codex does not say which hook it comes from.
const speaker = "git codex-patch: "

// tellUser adds a line to the message.
func (a *CodexAnswer) tellUser(message string) {
	line := speaker + quote.Text(message)
	a.SystemMessage = strings.TrimPrefix(a.SystemMessage+"\n"+line, "\n")
}

// tellFailure says what has not been done, and why. It says nothing if err is nil.
func (a *CodexAnswer) tellFailure(consequence string, err error) {
	if failures := gitfs.Failures(err); len(failures) > 0 {
		headline, _ := quote.Failure(failures[0])
		a.tellUser(consequence + ": " + headline)
	}
}

// How long the hook may take before it lets Codex go on.
const (
	// usualLimit holds until the event has been read, and before a tool runs.
	usualLimit = 2 * time.Second
	// Recording and staging take as long as the agent's changes are large, so they get so many times as long.
	recordingFactor = 5
	// Codex kills the hook a second after an interruption.
	interruptLimit = 700 * time.Millisecond
	// timeToStop is for work that has been cancelled to give back its locks.
	timeToStop = 200 * time.Millisecond
)

var errTooSlow = errors.New("the time is up")

// AnswerCodex reads one event from Codex and handles it: it guards and records patches, records what shell commands
// change, and stages a turn when it ends. It cannot fail and does not hang. Whatever goes wrong, the answer lets the call
// pass and tells the user. After a timeout, some of its work may still be running.
func AnswerCodex(ctx context.Context, input io.Reader) CodexAnswer {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timer := time.AfterFunc(usualLimit, func() { cancel(errTooSlow) })
	defer timer.Stop()

	answers := make(chan CodexAnswer, 1)
	go func() { answers <- handleSafely(ctx, input, timer) }()
	var answer CodexAnswer
	select {
	case answer = <-answers:
		if ctx.Err() == nil {
			return answer
		}
	case <-ctx.Done():
		select {
		case answer = <-answers:
		case <-time.After(timeToStop):
		}
	}
	if errors.Is(context.Cause(ctx), errTooSlow) {
		answer.SystemMessage = "" // it could only say that it was interrupted
		answer.tellUser("this step took too long, and may not be recorded; in a large repository, raise " + timeoutSetting)
	}
	return answer
}

func handleSafely(ctx context.Context, input io.Reader, timer *time.Timer) (answer CodexAnswer) {
	defer func() {
		if cause := recover(); cause != nil {
			answer = CodexAnswer{}
			answer.tellUser(fmt.Sprint("the hook has crashed, so this step may not be recorded: ", cause))
		}
	}()
	answer.tellFailure("this step was not checked or recorded", handle(ctx, input, timer, &answer))
	return answer
}
