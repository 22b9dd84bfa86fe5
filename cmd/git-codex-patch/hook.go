package main

import (
	"cmp"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"git-codex-patch/gitfs"
	"git-codex-patch/hooks"
)

// The two hooks, as the command line names them.
const (
	guardHook = "pre-commit"
	codexHook = "codex"
)

// hookAction is one way to change which hooks are installed.
type hookAction struct {
	verb, hook string
	run        func(*gitfs.Repository) (hooks.Installation, error)
	// What to say afterwards. Each is a format for the hook's name and its path.
	ifChanged, ifUnchanged string
}

const (
	hookInstalled        = "Installed the %s hook in %s."
	hookAlreadyInstalled = "The %s hook is already installed in %s."
	hookRemoved          = "Removed the %s hook from %s."
	hookNotInstalled     = "The %s hook is not installed in %s."
)

var hookActions = []hookAction{
	{"install", guardHook, hooks.InstallGuard, hookInstalled, hookAlreadyInstalled},
	{"install", codexHook, hooks.InstallCodex, hookInstalled, hookAlreadyInstalled},
	{"uninstall", guardHook, hooks.UninstallGuard, hookRemoved, hookNotInstalled},
	{"uninstall", codexHook, hooks.UninstallCodex, hookRemoved, hookNotInstalled},
}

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
	// A hook that is run ignores any further arguments, since hook managers may pass it file names.
	switch c.Args().First() {
	case guardHook:
		return p.runGuard(c)
	case codexHook:
		p.runCodexHook()
		return nil
	default:
		return p.changeHook(c.Args())
	}
}

func (p *program) runGuard(c *cli.Context) error {
	repo, err := p.open()
	if err != nil {
		return err
	}
	return hooks.Guard(c.Context, repo)
}

// runCodexHook never fails and prints nothing on standard output, since Codex would
// take either as a verdict on its tool call.
func (p *program) runCodexHook() {
	p.out.json = false
	result, err := hooks.Codex(p.interruptible(), os.Stdin)
	for _, failure := range gitfs.Failures(err) {
		p.out.say(labelWarning, "git codex-patch staged nothing: "+failure.Error())
	}
	if err == nil && result != nil {
		p.out.warnUnstaged(newReport(result, nil))
	}
}

// changeHook installs or uninstalls a hook.
func (p *program) changeHook(args cli.Args) error {
	action, err := findHookAction(args)
	if err != nil {
		return err
	}
	repo, err := p.open()
	if err != nil {
		return err
	}
	installation, err := action.run(repo)
	if err != nil {
		return err
	}

	format := action.ifUnchanged
	if installation.Changed {
		format = action.ifChanged
	}
	p.out.report = emptyReport()
	p.out.report.Hook = &installation
	p.out.report.summary = []string{fmt.Sprintf(format, action.hook, installation.Path)}
	return nil
}

// findHookAction reads a verb and a hook. With no hook named, the guard is meant.
func findHookAction(args cli.Args) (hookAction, error) {
	const mostArguments = 2
	verb := args.First()
	hook := cmp.Or(args.Get(1), guardHook)
	for _, action := range hookActions {
		if action.verb == verb && action.hook == hook && args.Len() <= mostArguments {
			return action, nil
		}
	}
	const usage = "hook takes install or uninstall, with pre-commit or codex, or one of those two alone"
	return hookAction{}, usageError(usage, "")
}
