//go:build unix

package main

import (
	"bufio"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/term"

	"git-codex-patch/gitfs/gittest"
)

const (
	ctrlC     = "\x03"
	ctrlD     = "\x04"
	ctrlU     = "\x15"
	ctrlV     = "\x16"
	ctrlW     = "\x17"
	backspace = "\x7f"
)

// typeInto runs a command on a terminal, sends keys once it has asked for them, and returns its exit status.
func typeInto(r *gittest.Repo, keys, program string, args ...string) int {
	keyboard, terminal, err := pty.Open()
	gittest.Must(r, err)
	defer func() { _ = terminal.Close() }()
	defer func() { _ = keyboard.Close() }()
	state := func() term.State {
		now, err := term.GetState(int(terminal.Fd()))
		gittest.Must(r, err)
		return *now
	}
	usual := state()
	cmd := r.Command(program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = terminal, terminal, terminal
	gittest.Must(r, cmd.Start())
	watchdog := time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() })
	defer watchdog.Stop()

	screen := bufio.NewReader(keyboard)
	prompt, err := screen.ReadString('\n')
	gittest.Must(r, err)
	gittest.Equal(r, prompt, strings.Contains(prompt, "Ctrl-D"), true)
	// Nothing reads the screen meanwhile, as when a terminal is slow.
	_, err = keyboard.WriteString(keys)
	gittest.Must(r, err)
	go func() { _, _ = io.Copy(io.Discard, screen) }()
	_ = cmd.Wait() // the status is returned
	gittest.Equal(r, "the terminal's settings afterwards", state(), usual)
	return cmd.ProcessState.ExitCode()
}

func TestAPasteIsReadWhole(t *testing.T) {
	gittest.Install(t)
	content := strings.Repeat("é", 100_000) + "\n\tsecond\n"
	text := gittest.Envelope(gittest.Add("f", content))
	const corrected = "wrong" + ctrlU + "+\tword " + ctrlW + ctrlV + "secé" + backspace + "ond"
	for name, keys := range map[string]string{
		"LF":                 text + ctrlD,
		"CR":                 strings.ReplaceAll(text, "\n", "\r") + ctrlD,
		"CRLF":               strings.ReplaceAll(text, "\n", "\r\n") + ctrlD,
		"no last line break": strings.TrimSuffix(text, "\n") + ctrlD + ctrlD,
		"corrected by hand":  strings.Replace(text, "+\tsecond", corrected, 1) + ctrlD,
	} {
		r := gittest.New(t, nil)
		gittest.Equal(t, "the exit status with "+name, typeInto(r, keys, "git-codex-patch", "apply"), 0)
		gittest.Same(t, name, gittest.Files{"f": r.Read("f")}, gittest.Files{"f": content})
	}
}

func TestAPasteIsReadWholeFromATerminalNamedByItsPath(t *testing.T) {
	gittest.Install(t)
	r := gittest.New(t, nil)
	content := strings.Repeat("x", 6000) + "\n"
	keys := gittest.Envelope(gittest.Add("f", content)) + ctrlD
	gittest.Equal(t, "the exit status", typeInto(r, keys, "git-codex-patch", "apply", "/dev/stdin"), 0)
	gittest.Equal(t, "the size", len(r.Read("f")), len(content))
}

func TestCtrlCDropsThePaste(t *testing.T) {
	gittest.Install(t)
	keys := gittest.Envelope(gittest.Add("f", "")) + ctrlC
	for _, command := range [][]string{{"git-codex-patch", "apply"}, {"apply_patch"}} {
		r := gittest.New(t, nil)
		gittest.Equal(t, "the exit status of "+command[0], typeInto(r, keys, command[0], command[1:]...), 130)
		gittest.Equal(t, "the status after "+command[0], r.Git("status", "--short"), "")
	}
}
