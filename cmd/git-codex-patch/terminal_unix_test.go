//go:build unix

package main

import (
	"bufio"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"git-codex-patch/gitfs/gittest"
)

// onTerminal runs a script on a terminal of its own. Each time that the screen shows the
// next of cues, which alternate with keys, it presses those keys. It returns the whole screen.
func onTerminal(r *gittest.Repo, script string, cuesAndKeys ...string) string {
	cmd := r.Command("sh", "-c", "unset PAGER LESS LV COLUMNS; export TERM=xterm; "+script)
	terminal, err := pty.Start(cmd)
	gittest.Must(r, err)
	defer func() { _ = terminal.Close() }()
	watchdog := time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() })
	defer watchdog.Stop()

	var screen strings.Builder
	output := bufio.NewReader(terminal)
	for ; len(cuesAndKeys) > 0; cuesAndKeys = cuesAndKeys[2:] {
		for !strings.HasSuffix(screen.String(), cuesAndKeys[0]) {
			next, err := output.ReadByte()
			if err != nil {
				r.Fatalf("the screen never showed %q:\n%s", cuesAndKeys[0], screen.String())
			}
			screen.WriteByte(next)
		}
		_, err = terminal.WriteString(cuesAndKeys[1])
		gittest.Must(r, err)
	}
	_, _ = io.Copy(&screen, output) // a terminal that is closed reads as an error
	_ = cmd.Wait()                  // the scripts print the statuses that matter
	return strings.ReplaceAll(screen.String(), "\r\n", "\n")
}

// withPagers returns a repository with a patch beside it, and with pagers in ../bin that print their names.
func withPagers(t *testing.T) *gittest.Repo {
	gittest.Install(t)
	r := gittest.New(t, gittest.Files{"f": "one\n", "../change.patch": gittest.Envelope(gittest.Replace("f", "one", "\x1b[2J"))})
	for _, name := range []string{"less", "first", "second"} {
		r.Write(gittest.Files{"../bin/" + name: "#!/bin/sh\necho \"[" + name + " $LESS $LV]\"; cat\n"})
	}
	r.Shell("chmod +x ../bin/*; ln -s less ../bin/pager") // Debian's git calls less by that name
	return r
}

func TestThePagerIsTheOneThatGitPicks(t *testing.T) {
	r := withPagers(t)
	for _, start := range []string{
		"git",
		"git --no-pager",
		"git -p",
		"LESS=S LV= git",
		"PAGER=first git",
		"PAGER= git",
		"PAGER=cat git",
		"PAGER=first git -c core.pager=second",
		"PAGER=first git -c core.pager=",
		"GIT_PAGER=first git -c core.pager=second",
		"GIT_PAGER= git -c core.pager=second",
		"GIT_PAGER='first | second' git",
		"git -c pager.log=false -c pager.codex-patch=false",
		"git -c core.pager=first -c pager.log=second -c pager.codex-patch=second",
	} {
		pagerOf := func(command string) string {
			screen := onTerminal(r, `PATH=$PWD/../bin:$PATH; `+start+command)
			if !strings.HasPrefix(screen, "[") {
				return "none"
			}
			line, _, _ := strings.Cut(screen, "\n")
			return line
		}
		gittest.Equal(t, start, pagerOf(" codex-patch diff ../change.patch"), pagerOf(" log"))
	}
}

func TestThePagerSettingHoldsWithoutGit(t *testing.T) {
	r := withPagers(t)
	for value, paged := range map[string]bool{"false": false, "../bin/first": true} {
		r.Git("config", "pager.codex-patch", value)
		screen := onTerminal(r, "PAGER=../bin/second git-codex-patch diff ../change.patch")
		gittest.Equal(t, "whether it is used:\n"+screen, strings.HasPrefix(screen, "[first"), paged)
		gittest.Equal(t, "whether PAGER is used:\n"+screen, strings.Contains(screen, "[second"), false)
	}
}

func TestWhatIsPaged(t *testing.T) {
	r := withPagers(t)
	r.Shell("git codex-patch apply -q ../change.patch; printf '%s' '" + gittest.Envelope(gittest.Add("g", "new\n")) + "' >../add.patch")
	for command, paged := range map[string]bool{
		"status": true, "show": true, "log": true, "diff ../add.patch": true, "commit --dry-run": true,
		"status --json": false, "show --json": false, "show | cat": false, "show -- nothing": false,
		"apply --check ../add.patch": false, "undo --dry-run": false,
	} {
		screen := onTerminal(r, "GIT_PAGER=../bin/first git codex-patch "+command)
		gittest.Equal(t, command+":\n"+screen, strings.Contains(screen, "[first"), paged)
	}
}

func TestThePagerGetsColourAndNoOtherEscapes(t *testing.T) {
	r := withPagers(t)
	for options, want := range map[string]string{
		"":                        "\x1b[32m+\\x1b[2J\x1b[m\n",
		"-p":                      "\x1b[32m+\\x1b[2J\x1b[m\n",
		"-c color.pager=false":    "\n+\\x1b[2J\n",
		"-p -c color.pager=false": "\n+\\x1b[2J\n",
	} {
		screen := onTerminal(r, "GIT_PAGER=../bin/first git "+options+" codex-patch diff ../change.patch")
		gittest.Equal(t, "git "+options+":\n"+screen, strings.HasSuffix(screen, want), true)
	}
}

func TestLeavingThePagerEarlyIsNoError(t *testing.T) {
	r := withPagers(t)
	r.Write(gittest.Files{"../long.patch": gittest.Envelope(gittest.Add("long", strings.Repeat("line\n", 100_000)))})
	screen := onTerminal(r, "GIT_PAGER='exit 1' git codex-patch diff ../long.patch; echo status $?")
	gittest.Equal(t, "the screen", screen, "status 0\n")
}

func TestOutputSurvivesAMissingPager(t *testing.T) {
	r := withPagers(t)
	screen := onTerminal(r, "GIT_PAGER=../bin/missing git codex-patch diff ../change.patch")
	gittest.Equal(t, "whether the diff is in:\n"+screen, strings.Contains(screen, "diff --git"), true)
}

func TestErrorsComeAfterThePager(t *testing.T) {
	r := withPagers(t)
	r.Write(gittest.Files{"../half.patch": gittest.Envelope(gittest.Add("g", "new\n"), gittest.Delete("missing"))})
	screen := onTerminal(r, "NO_COLOR=1 GIT_PAGER='cat >/dev/null; echo left' git codex-patch diff ../half.patch")
	gittest.Equal(t, "whether they do:\n"+screen, strings.HasPrefix(screen, "left\nerror: "), true)
}

func TestCtrlCInThePagerLeavesItRunning(t *testing.T) {
	r := withPagers(t)
	r.Git("config", "core.pager", `trap "" INT; echo ready; read key </dev/tty`)
	screen := onTerminal(r, "trap : INT; git-codex-patch diff ../change.patch; echo status $?", "ready", ctrlC, "^C", "\n")
	gittest.Equal(t, "whether it ended well:\n"+screen, strings.HasSuffix(screen, "status 0\n"), true)
}

func TestFindingThePagerStartsNoGit(t *testing.T) {
	r := withPagers(t)
	trace := func(redirect string) int {
		onTerminal(r, ": >../trace; GIT_TRACE=$PWD/../trace PAGER=../bin/first git-codex-patch diff ../change.patch"+redirect)
		return strings.Count(r.Read("../trace"), "\n")
	}
	gittest.Equal(t, "the lines of the trace", trace(""), trace(" >/dev/null"))
}

func TestCtrlCAtAQuestionChangesNothing(t *testing.T) {
	gittest.Install(t)
	r := gittest.New(t, gittest.Files{"../add.patch": gittest.Envelope(gittest.Add("f", "1\n"), gittest.Add("g", "2\n"))})
	r.Git("codex-patch", "apply", "--no-stage", "../add.patch")
	before := r.State()
	for _, command := range []string{"stage", "commit", "undo"} {
		screen := onTerminal(r, "trap : INT; git codex-patch "+command+" -p; echo status $?", "(1/2)", "y\n", "(2/2)", ctrlC)
		gittest.Equal(t, "whether it was interrupted:\n"+screen, strings.HasSuffix(screen, "status 130\n"), true)
		gittest.Same(t, command, r.State(), before)
	}
}

func TestOnATerminalUnsureChangesAreShownAndAskedAbout(t *testing.T) {
	gittest.Install(t)
	for key, status := range map[string]string{"y": "M  f\nM  g\n", "n": "M  f\n M g\n", "q": " M f\n M g\n"} {
		r := gittest.New(t, gittest.Files{"f": "f\n", "g": "g\n"})
		r.Shell(gittest.Source() + "/testdata/bin/during-command 1 'echo agent >>f' 'echo mine >>g'")
		screen := onTerminal(r, "NO_COLOR=1 git codex-patch stage", "Stage them too [y,n,q,?]? ", key+"\n")
		gittest.Equal(t, "whether the edit is shown:\n"+screen, strings.Contains(screen, "during: echo agent >>f\n g\n+mine\n"), true)
		gittest.Equal(t, "the status after "+key, r.Git("status", "--short"), status)
	}
}
