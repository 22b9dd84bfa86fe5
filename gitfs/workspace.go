package gitfs

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"sync"

	"git-codex-patch/gitfs/internal/blobs"
	"git-codex-patch/gitfs/internal/commit"
	"git-codex-patch/gitfs/internal/commithooks"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/githook"
	"git-codex-patch/gitfs/internal/home"
	"git-codex-patch/gitfs/internal/index"
	"git-codex-patch/gitfs/internal/merge"
	"git-codex-patch/gitfs/internal/odb"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/recording"
	"git-codex-patch/gitfs/internal/refs"
	"git-codex-patch/gitfs/internal/rootfs"
	"git-codex-patch/gitfs/internal/rules"
	"git-codex-patch/gitfs/internal/scratch"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/gitfs/internal/survey"
	"git-codex-patch/gitfs/internal/turn"
	"git-codex-patch/gitfs/internal/watch"
)

// workspace holds the parts that one operation works with. This file only
// puts them together and takes them down; what they do is in their packages.
type workspace struct {
	location git.Location
	config   git.Config
	prefix   func() string // the way from the top to the folder that was opened
	turn     *turn.Turn    // nil if the operation only reads
	progress func(step string)

	git      git.Client
	worktree *rootfs.FS
	scratch  *scratch.Space
	refs     refs.Reader
	index    *index.File
	objects  odb.Objects
	blobs    *blobs.Store
	merger   merge.Merger
	rules    *rules.Rules
	hooks    githook.Runner
	stager   *stage.Stager
	recorder *recording.Recorder
	surveyor *survey.Surveyor
	scan     *changeScan // nil until it is started
}

// openToRead is for an operation that leaves the repository as it is, and so need not queue.
func (r *Repository) openToRead() *workspace {
	return r.assemble(home.Find(r.location.GitDir), nil, Feedback{})
}

// openToWrite waits for the operation's turn in the worktree.
func (r *Repository) openToWrite(ctx context.Context, feedback Feedback) (*workspace, error) {
	userHome := home.Find(r.location.GitDir)
	feedback.tell("Waiting for another run")
	ours, err := turn.Wait(ctx, r.location, userHome)
	if err != nil {
		return nil, err
	}
	return r.assemble(userHome, ours, feedback), nil
}

// openUnlessDry is [Repository.openToWrite], except for a dry run.
func (r *Repository) openUnlessDry(ctx context.Context, dryRun bool, feedback Feedback) (*workspace, error) {
	if dryRun {
		return r.openToRead(), nil
	}
	return r.openToWrite(ctx, feedback)
}

// assemble reads and starts nothing; each part does that when it is first used.
func (r *Repository) assemble(userHome string, ours *turn.Turn, feedback Feedback) *workspace {
	location, config, client := r.location, r.Config.settings, r.plumbingGit()
	ws := &workspace{
		location: location,
		config:   config,
		prefix:   r.prefix,
		turn:     ours,
		progress: feedback.tell,
		git:      client,
		worktree: r.worktree,
		scratch:  scratch.Temporary(),
		refs:     refs.Reader{Git: client, Location: location, Config: config},
	}
	if ours != nil {
		ws.scratch = ours.Scratch
	}

	ws.index = index.Open(ws.indexOptions())
	ws.objects = odb.Open(odb.Options{
		Git: client, Location: location, Config: config, Scratch: ws.scratch.NewFolder,
		MayReplace: sync.OnceValue(ws.refs.MayReplaceObjects),
	})
	ws.blobs = &blobs.Store{Objects: ws.objects, Format: location.Format, ReadOnly: ours == nil}
	ws.merger = merge.Merger{Git: client, Scratch: ws.scratch}
	ws.rules = &rules.Rules{
		Git: client, Location: location, Config: config,
		Worktree: ws.worktree, Index: ws.index, Blobs: ws.blobs, Scratch: ws.scratch,
	}
	ws.hooks = githook.Runner{
		Git: r.usersGit(), Dir: location.HooksDir, Config: config, Turn: ours,
		Output: feedback.HookOutput, YieldTerminal: feedback.yieldTerminal,
	}
	ws.stager = &stage.Stager{
		Config: config, Worktree: ws.worktree, Index: ws.index, Blobs: ws.blobs,
		Rules: ws.rules, Merger: ws.merger, Hooks: ws.hooks,
	}
	ws.recorder = &recording.Recorder{Journal: record.Journal(userHome), Worktree: ws.worktree, Refs: ws.refs, Blobs: ws.blobs}
	ws.surveyor = &survey.Surveyor{
		Journal: ws.recorder.Journal, Worktree: ws.worktree, Index: ws.index, Refs: ws.refs,
		Blobs: ws.blobs, Rules: ws.rules, Config: config, Git: client,
	}
	return ws
}

func (ws *workspace) indexOptions() index.Options {
	return index.Options{Git: ws.git, Location: ws.location, Config: ws.config, Scratch: ws.scratch.NewFolder}
}

func (ws *workspace) watcher() *watch.Watcher {
	return &watch.Watcher{
		Journal: ws.recorder.Journal, Index: ws.indexOptions(), Worktree: ws.worktree,
		Refs: ws.refs, Blobs: ws.blobs, Rules: ws.rules,
	}
}

// remember is for an operation that only reads.
func (ws *workspace) remember(found *survey.Survey) {
	if mayWriteOnTheSide() {
		found.Remember()
	}
}

// mayWriteOnTheSide is false if, like git status, an operation is told to leave the git directory alone where it can.
func mayWriteOnTheSide() bool { return os.Getenv("GIT_OPTIONAL_LOCKS") != "0" }

// prefix is empty outside the worktree too, as in the git directory, since git starts pathspecs at the top there.
func (r *Repository) prefix() string {
	inside, ok := r.worktree.Locate(filepath.ToSlash(r.dir))
	if !ok || path.Clean(inside) == "." {
		return ""
	}
	return path.Clean(inside)
}

// commitMaker also starts finding out who is committing. hooks is ws.hooks, or a variant of it.
func (ws *workspace) commitMaker(ctx context.Context, opts CommitOptions, hooks githook.Runner) *commit.Maker {
	return &commit.Maker{
		Options: commit.Options(opts),
		People:  commit.FindPeople(ctx, ws.git, ws.config, opts.Author),
		Git:     ws.git,
		Config:  ws.config,
		Objects: ws.objects,
		Stager:  ws.stager,
		Hooks: commithooks.Hooks{
			Runner: hooks, Git: ws.git, Location: ws.location, Journal: ws.recorder.Journal, Stager: ws.stager,
			ChangedPaths: ws.changedPaths,
		},
		Mover:         refs.Mover{Refs: ws.refs, Hooks: hooks},
		YieldTerminal: hooks.YieldTerminal,
	}
}

// close ends the operation's turn, if it has one.
func (ws *workspace) close() {
	ws.stopScan()
	ws.objects.Close()
	ws.index.Close()
	ws.scratch.Remove()
	if ws.turn == nil {
		return
	}
	// The run that is waiting for a nested one may yet save records that are old enough to go.
	if !ws.turn.IsNested() {
		ws.recorder.ExpireOld()
	}
	ws.turn.End()
}

// usersGit runs at the top of the worktree, in the user's environment. It is for whatever may start a hook.
func (r *Repository) usersGit() git.Client {
	client := git.Client{Dir: r.location.Top}
	// These two may be relative to the folder that the user was in.
	if os.Getenv("GIT_DIR") != "" || os.Getenv("GIT_WORK_TREE") != "" {
		return client.With("GIT_DIR="+r.location.GitDir, "GIT_WORK_TREE="+r.location.Top)
	}
	return client
}

// plumbingGit reads each pathspec as it is written, and never refreshes the index on the side.
func (r *Repository) plumbingGit() git.Client {
	return r.usersGit().With(
		"GIT_LITERAL_PATHSPECS=0", "GIT_GLOB_PATHSPECS=0", "GIT_NOGLOB_PATHSPECS=0", "GIT_ICASE_PATHSPECS=0",
		"GIT_OPTIONAL_LOCKS=0")
}
