// Command git-codex-patch applies Codex apply_patch patches to a git worktree and
// stages only their changes. Under the name apply_patch it stands in for Codex's own tool.
package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/urfave/cli/v2"

	"git-codex-patch/gitfs"
)

// version is set by the Makefile.
var version string

const (
	exitOK     = 0
	exitFailed = 1
	exitUsage  = 2
	exitSignal = 128 // plus its number
)

func main() { os.Exit(run(os.Args)) }

// program is one run of the command. Each command is a method of it, in a file of the same name. A command
// leaves its outcome in out.report and returns its error; run then prints both and picks the exit status.
type program struct {
	out        *output
	signal     atomic.Int32                      // the signal that interrupted the run, or 0
	repository func() (*gitfs.Repository, error) // opens it on the first call only
}

// run carries out a whole command line and returns the exit status.
func run(args []string) int {
	delayFirstCollection()
	if isCodexHook(args) {
		return runCodexHook()
	}
	p := &program{out: newOutput(), repository: sync.OnceValues(openRepository)}

	var err error
	if isCalledAsApplyPatch(args[0]) {
		err = p.applyPatch(args[1:])
	} else {
		err = p.dispatch(args[1:])
	}
	if err != nil {
		// A command that failed early has not read color.ui, which decides how its error looks.
		_, _ = p.open()
	}

	status := p.out.finish(err)
	received := int(p.signal.Load())
	if received != 0 && status != exitOK {
		return exitSignal + received
	}
	return status
}

// isCalledAsApplyPatch reports whether the program runs under one of the two names of Codex's tool.
func isCalledAsApplyPatch(executable string) bool {
	name := strings.TrimSuffix(filepath.Base(executable), ".exe")
	return name == "apply_patch" || name == "applypatch"
}

// commands lists the commands in the order of the help.
func (p *program) commands() []*cli.Command {
	return []*cli.Command{
		p.applyCommand(),
		p.diffCommand(),
		p.statusCommand(),
		p.showCommand(),
		p.stageCommand(),
		p.commitCommand(),
		p.undoCommand(),
		p.forgetCommand(),
		p.logCommand(),
		p.hookCommand(),
	}
}

// dispatch runs the command that args name.
func (p *program) dispatch(args []string) error {
	app := &cli.App{
		Name:            "git codex-patch",
		HelpName:        "git codex-patch",
		Usage:           "apply a Codex patch, and stage or commit only its changes",
		Version:         buildVersion(),
		Commands:        p.commands(),
		HideHelpCommand: true,
		ExitErrHandler:  func(*cli.Context, error) {}, // urfave's own would print the error and exit
	}
	cli.FlagStringer = describeFlag
	cli.VersionPrinter = func(*cli.Context) { p.out.printf("git-codex-patch version %s\n", app.Version) }
	args, err := p.normalise(app, args)
	if err != nil {
		return err
	}
	return app.Run(append([]string{app.Name}, args...))
}

// buildVersion falls back on the module's version, which is all that go install records.
func buildVersion() string {
	if version != "" {
		return version
	}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "unknown"
	}
	return cmp.Or(info.Main.Version, "unknown")
}

func openRepository() (*gitfs.Repository, error) {
	repo, err := gitfs.Open(context.Background(), ".")
	if err != nil {
		return nil, err
	}
	repo.Freeze() // a run is one operation, so the configuration need not be read again
	return repo, nil
}

// open returns the repository of the current folder, and makes the output follow its colour settings.
func (p *program) open() (*gitfs.Repository, error) {
	repo, err := p.repository()
	if err != nil {
		return nil, err
	}
	p.out.chooseColours(repo.Config)
	return repo, nil
}

// openRecord is open for a command that goes by the record. That lacks an agent's last patch if the agent has been killed since.
func (p *program) openRecord() (*gitfs.Repository, error) {
	repo, err := p.open()
	if err == nil {
		settleAgents(repo)
	}
	return repo, err
}

// settleAgents may fail, as in a sandbox that cannot write to the git directory. The hook's next event then does its work.
func settleAgents(repo *gitfs.Repository) { _ = repo.SettleAgents(context.Background()) }

// delayFirstCollection lets a small run end without collecting garbage. After
// the first collection the heap is kept close to what is live, which is mostly file contents.
func delayFirstCollection() {
	const (
		percentAtFirst    = 200
		percentAfterwards = 25
	)
	debug.SetGCPercent(percentAtFirst)
	// Nothing refers to this, so the first collection frees it and runs its cleanup.
	// It is too large to share an allocation with other values, which could keep it alive.
	garbage := new([32]byte)
	runtime.AddCleanup(garbage, func(percent int) { debug.SetGCPercent(percent) }, percentAfterwards)
}
