//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/hooks/codextest"
)

// readTurn reads a prompt, and then steps. Each starts with one of these lines, and the lines after it are its text:
//
//	> patch               the hunks of a patch for the tool
//	> shell [WORKDIR]     a command
//	> code                JavaScript for code mode
//	> user                a script that the user runs between two calls
//	> meanwhile           a script that the user runs during the command before, which waits for that by running ../wait
//	> interrupt           Ctrl-C between two calls
//	> interrupt meanwhile Ctrl-C during the command before, once that has made the file ready.tmp
func readTurn(ts *testscript.TestScript, file string, codex codextest.Codex, tap string) codextest.Turn {
	gate := filepath.Join(tap, "typed")
	wait := fmt.Sprintf("#!/bin/sh\nuntil [ -e '%s' ]; do sleep 0.02; done\n", gate)
	ts.Check(os.WriteFile(filepath.Join(ts.Getenv("WORK"), "wait"), []byte(wait), 0o755))
	asUser := func(script string) error {
		cmd := exec.Command("sh", "-ec", script)
		cmd.Dir = codex.Dir
		return cmd.Run()
	}

	blocks := strings.Split(strings.ReplaceAll(ts.ReadFile(file), "$WORK", ts.Getenv("WORK")), "\n> ")
	turn := codextest.Turn{Prompt: blocks[0]}
	for _, block := range blocks[1:] {
		header, text, _ := strings.Cut(strings.TrimSuffix(block, "\n"), "\n")
		kind, detail, _ := strings.Cut(header, " ")
		var step codextest.Step
		switch {
		case kind == "patch":
			step.Patch = gittest.Envelope(text + "\n")
		case kind == "shell":
			step = codextest.Step{Shell: text, Workdir: detail}
		case kind == "code":
			step.Code = text
		case kind == "user":
			step.User = func(func()) error { return asUser(text) }
		case header == "interrupt":
			step.User = func(interrupt func()) error {
				interrupt()
				return nil
			}
		case kind == "meanwhile":
			turn.Steps[len(turn.Steps)-1].Meanwhile = func(func()) error {
				return errors.Join(waitUntil(func() bool { return hasAnswered(tap, "../wait") }), asUser(text), os.WriteFile(gate, nil, 0o644))
			}
			continue
		case header == "interrupt meanwhile":
			turn.Steps[len(turn.Steps)-1].Meanwhile = func(interrupt func()) error {
				defer interrupt()
				return waitUntil(func() bool { return os.Remove(filepath.Join(codex.Dir, "ready.tmp")) == nil })
			}
			continue
		default:
			ts.Fatalf("unknown step %q", header)
		}
		turn.Steps = append(turn.Steps, step)
	}
	return turn
}

// hasAnswered reports whether the hook is done with an event that holds text.
func hasAnswered(tap, text string) bool {
	answers, _ := filepath.Glob(filepath.Join(tap, "*", "answer"))
	for _, answer := range answers {
		if event, _ := os.ReadFile(filepath.Join(filepath.Dir(answer), "event")); strings.Contains(string(event), text) {
			return true
		}
	}
	return false
}

func waitUntil(isDone func() bool) error {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if isDone() {
			return nil
		}
	}
	return errors.New("the command never started")
}
