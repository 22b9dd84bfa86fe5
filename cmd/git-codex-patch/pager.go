package main

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"syscall"

	"git-codex-patch/gitfs"
)

const (
	pagerSetting = "pager.codex-patch"
	defaultPager = "less"

	// pagerInUseVariable is how git tells the commands that it starts that their output is paged already.
	pagerInUseVariable = "GIT_PAGER_IN_USE"

	// A shell exits with these when it cannot run a command.
	exitNotExecutable = 126
	exitNotFound      = 127
)

// pager holds standard output back until the command has ended, and then shows it.
type pager struct {
	command string // for the shell
	text    bytes.Buffer
}

// page sends what is printed from now on through git's pager, if git would use one.
func (o *output) page(config gitfs.Config) {
	if o.json || !o.stdout.terminal {
		return
	}
	command := pagerCommand(config)
	if command == "" || command == "cat" {
		return
	}
	o.pager = &pager{command: command}
	o.stdout.buffer.Reset(&o.pager.text)
	o.stdout.paged = true
	o.stdout.chooseColour(config)
}

// pagerCommand looks where git looks, in git's order. git --no-pager arrives as GIT_PAGER=cat.
func pagerCommand(config gitfs.Config) string {
	wanted, isBoolean := config.Bool(pagerSetting, true)
	if !wanted {
		return ""
	}
	if command, set := os.LookupEnv("GIT_PAGER"); set {
		return command
	}
	if !isBoolean {
		return config.String(pagerSetting)
	}
	// An empty core.pager, which reads as false, turns paging off.
	wanted, _ = config.Bool("core.pager", true)
	if !wanted {
		return ""
	}
	fallback, set := os.LookupEnv("PAGER")
	if !set {
		fallback = defaultPager
	}
	return cmp.Or(config.String("core.pager"), fallback)
}

// isPagedByGit reports whether standard output leads to a pager that git has started, as under git -p.
func isPagedByGit() bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, os.Getenv(pagerInUseVariable))
}

// show runs the pager and waits until the user leaves it, however early. If it cannot be started, the text is printed.
func (p *pager) show() error {
	if p.text.Len() == 0 {
		return nil
	}
	// Ctrl-C in less only ends a search. If it ended this process, the shell and less would share the terminal.
	keys := make(chan os.Signal, 1)
	signal.Notify(keys, os.Interrupt, syscall.SIGQUIT)
	defer signal.Stop(keys)

	cmd := exec.Command("sh", "-c", p.command)
	// The last value of a variable counts, so the user's own LESS and LV win.
	cmd.Env = slices.Concat([]string{"LESS=FRX", "LV=-c"}, os.Environ())
	cmd.Stdin = bytes.NewReader(p.text.Bytes())
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	if hasRun(cmd.Run()) {
		return nil
	}
	_, err := p.text.WriteTo(os.Stdout)
	return err
}

// hasRun reports whether a shell that ended with err got as far as starting its command.
func hasRun(err error) bool {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode() != exitNotFound && exit.ExitCode() != exitNotExecutable
	}
	return err == nil
}
