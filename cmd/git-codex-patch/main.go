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
	exitFailed = 1
	exitUsage  = 2
	exitSignal = 128 // plus its number
)

func main() { os.Exit(run(os.Args)) }

// program is one run of the command.
type program struct {
	*output
	signal     atomic.Int32
	repository func() (*gitfs.Repository, error)
}

func run(args []string) int {
	p := &program{output: newOutput()}
	p.repository = sync.OnceValues(openRepository)
	delayFirstCollection()
	var err error
	if name := strings.TrimSuffix(filepath.Base(args[0]), ".exe"); name == "apply_patch" || name == "applypatch" {
		err = p.applyPatch(args[1:])
	} else {
		err = p.dispatch(args[1:])
	}
	if err != nil {
		_, _ = p.open() // for the colours
	}
	status := p.finish(err)
	if received := int(p.signal.Load()); received != 0 && status != 0 {
		return exitSignal + received
	}
	return status
}

func (p *program) commands() []*cli.Command {
	return []*cli.Command{p.applyCommand(), p.diffCommand(), p.commitCommand(), p.undoCommand(), p.logCommand(), p.hookCommand()}
}

func (p *program) dispatch(args []string) error {
	app := &cli.App{
		Name:            "git codex-patch",
		HelpName:        "git codex-patch",
		Usage:           "apply a Codex patch, and stage or commit only its changes",
		Version:         buildVersion(),
		Commands:        p.commands(),
		HideHelpCommand: true,
		ExitErrHandler:  func(*cli.Context, error) {},
	}
	cli.FlagStringer = describeFlag
	cli.VersionPrinter = func(*cli.Context) { p.printf("git-codex-patch version %s\n", app.Version) }
	args, err := p.normalise(app, args)
	if err != nil {
		return err
	}
	return app.Run(append([]string{app.Name}, args...))
}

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
	if err == nil {
		repo.Freeze() // a run is one operation
	}
	return repo, err
}

func (p *program) open() (*gitfs.Repository, error) {
	repo, err := p.repository()
	if err == nil {
		p.configure(repo.Config)
	}
	return repo, err
}

// delayFirstCollection lets a small run end without collecting garbage. After
// the first collection the heap is kept close to what is live, which is mostly file contents.
func delayFirstCollection() {
	debug.SetGCPercent(200)
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, 25)
}
