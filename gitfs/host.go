package gitfs

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/recording"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/gitfs/quote"
	"git-codex-patch/patch"
	"git-codex-patch/patch/folders"
)

// Package patch knows nothing of git. This file answers, for a plan, the questions that only the repository can.

// inWorktree returns opts for planning on the worktree, whose root is its top and not the folder that was opened.
func (r *Repository) inWorktree(opts patch.Options) patch.Options {
	dir := filepath.ToSlash(opts.Dir)
	if !filepath.IsAbs(opts.Dir) {
		dir = filepath.ToSlash(r.dir) + "/" + dir
	}
	if inside, ok := r.worktree.Locate(dir); ok {
		dir = inside
	}
	opts.Dir = dir
	opts.Protected = slices.Concat(opts.Protected, r.worktree.Protected())
	if opts.Workers == 0 {
		opts.Workers = runtime.GOMAXPROCS(0)
	}
	return opts
}

// withGitsKnowledge returns opts for a plan that resumes stopped, which may be none.
func withGitsKnowledge(ctx context.Context, ws *workspace, opts patch.Options, stopped recording.Stopped) patch.Options {
	opts.Recoverable = func(files map[string]*patch.File) (map[string]bool, error) {
		return safeInGit(ctx, ws, files, stopped)
	}
	opts.Host = gitsSpelling(ctx, ws)
	if stopped.Found() {
		opts.Host.Resume = stopped.Output
		opts.Host.ResumeFolders = recording.FoldersOf(stopped.Record)
	}
	opts.Host.ExplainMissing = func(path string) (patch.Cause, string) { return explainMissing(ctx, ws, path) }
	opts.Host.FindElsewhere = fileFinder(ctx, ws.git)
	opts.Host.Veto = func(file *patch.File, from, to string, edits bool) *patch.Error {
		return ws.rules.RefusePlaceholder(ctx, file, from, to, edits)
	}
	return opts
}

// look reads the index for transitions, as it was before the run that they resume.
func look(
	ctx context.Context, ws *workspace, transitions []patch.Transition, opts StageOptions, stopped recording.Stopped,
) (stage.Basis, error) {
	basis, err := ws.stager.Look(ctx, transitions, stage.Options(opts))
	if err != nil {
		return stage.Basis{}, err
	}
	return ws.recorder.Rewind(ctx, basis, stopped)
}

// safeInGit picks the files whose bytes git holds: those that are tracked and unmodified.
func safeInGit(ctx context.Context, ws *workspace, files map[string]*patch.File, stopped recording.Stopped) (map[string]bool, error) {
	var removals []patch.Transition
	for name, file := range files {
		removals = append(removals, patch.Transition{Path: name, Before: file})
	}
	basis, err := look(ctx, ws, removals, StageOptions{}, stopped)
	if err != nil {
		return nil, err
	}

	safe := map[string]bool{}
	for name, file := range files {
		entry := basis.Base[name]
		if entry == nil || entry.Unmerged || entry.IntentToAdd {
			continue
		}
		safe[name], err = basis.Forms.Now.IsStagedAs(ctx, name, file, entry)
		if err != nil {
			return nil, err
		}
	}
	return safe, nil
}

// explainMissing knows the two ways in which git leaves a file out of the worktree on purpose.
func explainMissing(ctx context.Context, ws *workspace, name string) (patch.Cause, string) {
	entries, _ := ws.index.Entries(ctx, []string{name}) // it is only a hint
	if entry := entries[name]; entry != nil && entry.SkipWorktree {
		if !ws.config.Enabled("core.sparseCheckout", false) {
			return CauseSparse, "git has the file, but it is marked skip-worktree; to get it: git restore --ignore-skip-worktree-bits -- " + quote.Word(name)
		}
		return CauseSparse, "git has the file, but it is outside the sparse checkout; to get it: git sparse-checkout add " + quote.Word(path.Dir(name))
	}
	for dir := range folders.Above(name) {
		if entry := entries[dir]; entry == nil || entry.Mode != filemode.Submodule {
			continue
		}
		if inside, _ := os.ReadDir(ws.worktree.SystemPath(dir)); len(inside) == 0 {
			return CauseEmptySubmodule, "it lies in a submodule that is not checked out; to get that: git submodule update --init -- " + quote.Word(dir)
		}
	}
	return "", ""
}

// fileFinder looks for a missing file's name elsewhere in the repository.
func fileFinder(ctx context.Context, client git.Client) func(written, resolved string) string {
	const mostSearches, mostNames = 5, 3
	searches := 0
	return func(written, resolved string) string {
		name := path.Base(written)
		searches++
		if searches > mostSearches || strings.ContainsAny(name, `*?[\`) {
			return ""
		}
		found, _ := client.TrackedFilesNamed(ctx, name) // it is only a hint
		if len(found) == 0 || found[0] == resolved {
			return ""
		}
		return "the repository has " + strings.Join(found[:min(mostNames, len(found))], ", ")
	}
}

// gitsSpelling makes a plan name each path as git add would. Where the disk
// ignores case or Unicode form, git keeps the spelling that the index has,
// whatever the disk or the user calls the file or its folders.
func gitsSpelling(ctx context.Context, ws *workspace) patch.Host {
	host := patch.Host{Precompose: ws.config.Enabled("core.precomposeUnicode", false)}
	if !host.Precompose && !ws.config.Enabled("core.ignoreCase", false) {
		return host
	}
	listed := map[string]map[string][]string{} // by folder, then by folded name
	host.Spelling = func(dir, name string) string {
		if listed[dir] == nil {
			names, _ := ws.index.Names(ctx, dir) // an index that cannot be read fails the staging, before anything is written
			listed[dir] = byFoldedName(names)
		}
		spellings := listed[dir][folders.Fold(name)]
		if len(spellings) == 0 || slices.Contains(spellings, name) {
			return name
		}
		return spellings[0]
	}
	return host
}

func byFoldedName(names []string) map[string][]string {
	spellings := make(map[string][]string, len(names))
	for _, name := range names {
		folded := folders.Fold(name)
		spellings[folded] = append(spellings[folded], name)
	}
	return spellings
}
