package main

import (
	"cmp"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"git-codex-patch/gitfs"
	"git-codex-patch/hooks"
)

func (p *program) hookCommand() *cli.Command {
	return &cli.Command{
		Name:      "hook",
		Usage:     "install, uninstall or run the pre-commit guard and the Codex hook",
		UsageText: "git codex-patch hook install|uninstall [pre-commit|codex]\ngit codex-patch hook pre-commit|codex",
		Action:    p.hook,
		Flags:     reportFlags(),
	}
}

func (p *program) hook(c *cli.Context) error {
	verb := c.Args().First()
	if verb == "codex" {
		p.codexHook()
		return nil
	}
	change := map[[2]string]func(*gitfs.Repository) (hooks.Installation, error){
		{"install", "pre-commit"}: hooks.InstallGuard, {"uninstall", "pre-commit"}: hooks.UninstallGuard,
		{"install", "codex"}: hooks.InstallCodex, {"uninstall", "codex"}: hooks.UninstallCodex,
	}
	name := cmp.Or(c.Args().Get(1), "pre-commit")
	// Hook managers may pass file names to the guard.
	if verb != "pre-commit" && (change[[2]string{verb, name}] == nil || c.NArg() > 2) {
		return usageError("hook takes install or uninstall, with pre-commit or codex, or one of those two alone", "")
	}
	repo, err := p.open()
	if err != nil {
		return err
	}
	if verb == "pre-commit" {
		return hooks.Guard(c.Context, repo)
	}
	done, err := change[[2]string{verb, name}](repo)
	if err != nil {
		return err
	}
	p.report = newReport(nil, nil)
	p.report.Hook = &done
	outcome := map[bool]string{true: "Installed the %s hook in %s.", false: "The %s hook is already installed in %s."}
	if verb == "uninstall" {
		outcome = map[bool]string{true: "Removed the %s hook from %s.", false: "The %s hook is not installed in %s."}
	}
	p.report.summary = []string{fmt.Sprintf(outcome[done.Changed], name, done.Path)}
	return nil
}

// codexHook never fails and prints nothing on standard output, since Codex would
// take either as a verdict on its tool call.
func (p *program) codexHook() {
	p.json = false
	result, err := hooks.Codex(p.interruptible(), os.Stdin)
	for _, failure := range gitfs.Failures(err) {
		p.say("warning", "git codex-patch staged nothing: "+failure.Error())
	}
	if err == nil && result != nil {
		p.warnUnstaged(newReport(result, nil))
	}
}
