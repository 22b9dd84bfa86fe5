package main

import (
	"cmp"
	"fmt"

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
	inProject  func(*gitfs.Repository) (hooks.Installation, error)
	forUser    func() (hooks.Installation, error) // with --global; nil if that does not apply
	// What to say afterwards. Each is a format for the hook's name and its path.
	ifChanged, ifUnchanged string
}

var hookActions = []hookAction{
	{installVerb, guardHook, hooks.InstallGuard, nil, hookInstalled, hookAlreadyInstalled},
	{installVerb, codexHook, hooks.InstallCodex, hooks.InstallCodexForUser, hookInstalled, hookAlreadyInstalled},
	{uninstallVerb, guardHook, hooks.UninstallGuard, nil, hookRemoved, hookNotInstalled},
	{uninstallVerb, codexHook, hooks.UninstallCodex, hooks.UninstallCodexForUser, hookRemoved, hookNotInstalled},
}

const (
	installVerb   = "install"
	uninstallVerb = "uninstall"
)

// trustSteps follows the installation of the Codex hook.
const trustSteps = `Codex skips a hook until you trust it, and again whenever its entry changes:
  1. Start codex in the project, and trust the folder if it asks.
  2. Trust the five entries of this hook when it asks, or type /hooks.
After the next prompt, 'git codex-patch status' says when the hook last ran.`

const (
	hookInstalled        = "Installed the %s hook in %s."
	hookAlreadyInstalled = "The %s hook is already installed in %s."
	hookRemoved          = "Removed the %s hook from %s."
	hookNotInstalled     = "The %s hook is not installed in %s."
)

func (p *program) hookCommand() *cli.Command {
	return &cli.Command{
		Name:      "hook",
		Usage:     "install, uninstall or run the pre-commit guard and the Codex hook",
		UsageText: "git codex-patch hook install|uninstall [pre-commit | codex [--global]]\ngit codex-patch hook pre-commit|codex",
		Action:    p.hook,
		Flags:     append(reportFlags(), &cli.BoolFlag{Name: "global", Usage: "the Codex hook for all your projects"}),
	}
}

func (p *program) hook(c *cli.Context) error {
	// A hook that is run ignores any further arguments, since hook managers may pass it file names.
	switch c.Args().First() {
	case guardHook:
		return p.runGuard(c)
	case codexHook:
		p.out.json = false // standard output is for the answer alone
		runCodexHook()
		return nil
	default:
		return p.changeHook(c.Args(), c.Bool("global"))
	}
}

func (p *program) runGuard(c *cli.Context) error {
	repo, err := p.open()
	if err != nil {
		return err
	}
	return hooks.Guard(c.Context, repo)
}

// changeHook installs or uninstalls a hook.
func (p *program) changeHook(args cli.Args, isGlobal bool) error {
	action, err := findHookAction(args)
	if err != nil {
		return err
	}
	installation, err := p.runHookAction(action, isGlobal)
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
	if action.verb == installVerb && action.hook == codexHook {
		p.out.report.summary = append(p.out.report.summary, trustSteps)
	}
	return nil
}

func (p *program) runHookAction(action hookAction, isGlobal bool) (hooks.Installation, error) {
	if isGlobal && action.forUser == nil {
		return hooks.Installation{}, usageError("--global is only for the codex hook", "")
	}
	if isGlobal {
		return action.forUser()
	}
	repo, err := p.open()
	if err != nil {
		return hooks.Installation{}, err
	}
	return action.inProject(repo)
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
