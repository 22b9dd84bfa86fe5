//go:build unix

package main

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/hooks/codextest"
)

// TestInsideCodex runs the scripts in testdata/codex. Under make live they start the real Codex, and UPDATE=1
// then records its events beside each script. Otherwise those events are replayed, and must get the same answers.
//
//	codex [-in CONVERSATION] [-read-only] [-answer DECISION] FILE
//
// takes the turn in FILE, which codex_steps_test.go describes. Its standard output is the hook's answers. Its
// standard error, under the condition [live], is what the model was told. With -answer, Codex asks for approvals.
func TestInsideCodex(t *testing.T) {
	program := filepath.Join(gittest.Install(t), "git-codex-patch")
	executable := codextest.Executable(t)
	params := scriptParams()
	params.Dir = filepath.Join(gittest.Source(), "testdata", "codex")
	params.Condition = func(condition string) (bool, error) { return condition == "live" && executable != "", nil }
	if executable != "" {
		params.WorkdirRoot = codextest.Scratch(t)
	}
	params.Cmds["codex"] = func(ts *testscript.TestScript, _ bool, args []string) {
		call := readCodexCall(ts, args)
		recording := filepath.Join(params.Dir, "events", ts.Name()+"."+filepath.Base(call.file)+".jsonl")
		var moments []moment
		if executable == "" {
			moments = replay(ts, recording)
		} else {
			moments = call.runLive(ts, executable, program)
			if os.Getenv("UPDATE") != "" {
				saveMoments(ts, recording, moments)
			}
		}
		for _, m := range moments {
			_, _ = ts.Stdout().Write([]byte(m.Answer))
		}
	}
	testscript.Run(t, params)
}

// codexCall is the arguments of the script's command codex.
type codexCall struct {
	file, conversation, decision string
	isReadOnly                   bool
}

func readCodexCall(ts *testscript.TestScript, args []string) (call codexCall) {
	flags := flag.NewFlagSet("codex", flag.ContinueOnError)
	flags.StringVar(&call.conversation, "in", "first", "the conversation to start or to go on with")
	flags.StringVar(&call.decision, "answer", "", "what the user says when asked for approval")
	flags.BoolVar(&call.isReadOnly, "read-only", false, "let the sandbox allow no writing")
	ts.Check(flags.Parse(args))
	call.file = flags.Arg(0)
	return call
}

// runLive starts Codex in the script's current folder, with the hook tapped.
func (call codexCall) runLive(ts *testscript.TestScript, executable, program string) []moment {
	work := ts.Getenv("WORK")
	tap, err := os.MkdirTemp(work, "tap")
	ts.Check(err)
	ts.Check(os.Symlink(filepath.Join(gittest.Source(), "testdata", "bin", "tap-hook"), filepath.Join(tap, "git-codex-patch")))
	codex := codextest.Codex{
		Executable: executable, Dir: ts.MkAbs("."), Home: work,
		Env: append([]string{"PATH=" + tap + ":" + ts.Getenv("PATH"), "TAP=" + tap, "TAPPED=" + program}, gittest.Environment...),
	}
	start := filesIn(ts, codex.Dir)
	sessionVariable := "SESSION_" + strings.ToUpper(call.conversation)
	turn := readTurn(ts, call.file, codex, tap)
	turn.Resume = ts.Getenv(sessionVariable)
	turn.ReadOnly = call.isReadOnly

	var transcript codextest.Transcript
	if call.decision == "" {
		transcript, err = codex.Run(turn)
		ts.Setenv(sessionVariable, transcript.Session)
	} else {
		var asked int
		transcript, asked, err = codex.RunAsking(turn, call.decision)
		transcript.Outputs = append(transcript.Outputs, "the user was asked for "+plural(asked, "approval"))
	}
	ts.Check(err)
	for _, text := range append(transcript.Outputs, transcript.Context...) {
		// Codex's own instructions run to pages.
		if !strings.HasPrefix(text, "<") {
			_, _ = ts.Stderr().Write([]byte(text + "\n"))
		}
	}
	return tappedMoments(ts, tap, start)
}
